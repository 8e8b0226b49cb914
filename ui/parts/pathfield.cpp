#include "ui/parts/pathfield.h"

#include "core/base/text.h"
#include "ui/parts/plaintext.h"
#include "ui/parts/widgets.h"

#include <QFileDialog>
#include <QLineEdit>
#include <QMenu>
#include <QRegularExpression>
#include <QToolButton>

namespace mpilens
{
namespace
{

/// As a shell does it: ~ is the home folder, and a pattern that matches no file name stays as it is.
QStringList expandedPaths(QString path)
{
    if (path == "~" || path.startsWith("~/"))
        path.replace(0, 1, QDir::homePath());
    const QFileInfo pattern(path);
    if (pattern.exists() || !pattern.fileName().contains(QRegularExpression(R"([*?\[])")))
        return {path};
    QStringList matches = pattern.dir().entryList(
        {pattern.fileName()}, QDir::AllEntries | QDir::NoDotAndDotDot | QDir::CaseSensitive, QDir::Name);
    for (QString& match : matches)
        match.prepend(path.chopped(pattern.fileName().size()));
    return matches.isEmpty() ? QStringList(path) : matches;
}

} // namespace

PathField::PathField(const QString& name, const QString& caption, const QString& placeholder, Kind kind)
    : m_line(named(new QLineEdit, name, caption))
{
    m_line->setPlaceholderText(placeholder);
    auto* browse = named(new QToolButton, name + "Browse", "Choose: " + caption);
    browse->setText("…");
    newRow(this, {{m_line, 1}, browse}, {}, 2);
    setFocusProxy(m_line);
    connect(m_line, &QLineEdit::textChanged, this, &PathField::edited);
    connect(m_line, &QLineEdit::returnPressed, this, &PathField::chosen);

    const auto take = [this](const QStringList& paths) {
        if (paths.value(0).isEmpty())
            return;
        setPaths(transformed(paths, &QString::toStdString));
        emit chosen();
    };
    if (kind != FilesOrFolder) {
        connect(browse, &QToolButton::clicked, this, [=, this] {
            take({kind == OneFile ? QFileDialog::getOpenFileName(this, caption)
                                  : QFileDialog::getExistingDirectory(this, caption)});
        });
        return;
    }
    auto* menu = new QMenu(this);
    menu->addAction("A F&older…", this, [=, this] { take({QFileDialog::getExistingDirectory(this, caption)}); });
    menu->addAction("&Files…", this, [=, this] { take(QFileDialog::getOpenFileNames(this, caption)); });
    browse->setMenu(menu);
    browse->setPopupMode(QToolButton::InstantPopup);
}

std::vector<std::string> PathField::paths() const
{
    const QString text = m_line->text().trimmed();
    if (QFileInfo::exists(text))
        return {text.toStdString()};
    std::vector<std::string> paths;
    for (const std::string& word : shellWords(text.toStdString()))
        for (const QString& path : expandedPaths(qt(word)))
            paths.push_back(path.toStdString());
    return paths;
}

void PathField::setPaths(const std::vector<std::string>& paths)
{
    m_line->setMaxLength(std::numeric_limits<int>::max());
    m_line->setText(qt(paths.size() == 1 ? paths.front() : shellCommand(paths)));
}

void PathField::setPlaceholder(const QString& text)
{
    m_line->setPlaceholderText(text);
}

} // namespace mpilens
