// Asks for the name of a file to write.
#pragma once

#include <QString>

#include <vector>

class QWidget;

namespace mpilens
{

/// A window that shows what it read from files, which no save dialog above it may replace.
class OpenFiles
{
public:
    virtual ~OpenFiles() = default;
    virtual std::vector<std::string> openFiles() const = 0;
};

/// A name without an extension gets that of the chosen filter. Empty if the user cancels, or names an open file other
/// than the suggested one; a message then says so.
std::string askWhereToSave(QWidget* parent, const QString& title, const QString& filters,
                           const QString& suggestion = {}, QString* chosenFilter = nullptr);

} // namespace mpilens
