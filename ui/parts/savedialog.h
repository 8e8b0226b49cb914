// Asks for the name of a file to write.
#pragma once

#include <QString>

class QWidget;

namespace mpilens
{

/// A name without an extension gets that of the chosen filter. Empty if the user cancels.
std::string askWhereToSave(QWidget* parent, const QString& title, const QString& filters,
                           const QString& suggestion = {});

} // namespace mpilens
