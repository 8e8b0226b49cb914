// A line for the names of files or folders, with a button that asks for them.
#pragma once

#include <QWidget>

class QLineEdit;

namespace mpilens
{

class PathField : public QWidget
{
    Q_OBJECT

public:
    enum Kind { OneFile, OneFolder, FilesOrFolder };

    /// The line is named `name`. `caption` is for screen readers and the dialogs.
    PathField(const QString& name, const QString& caption, const QString& placeholder, Kind kind);

    /// Several are separated and quoted as in a shell, but one that exists may hold spaces.
    std::vector<std::string> paths() const;
    void setPaths(const std::vector<std::string>& paths);
    void setPlaceholder(const QString& text);

signals:
    void edited();
    /// By the dialog, or by pressing Enter.
    void chosen();

private:
    QLineEdit* m_line;
};

} // namespace mpilens
