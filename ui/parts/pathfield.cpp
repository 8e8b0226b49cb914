#include "ui/parts/pathfield.h"

#include "core/base/text.h"
#include "ui/parts/plaintext.h"
#include "ui/parts/widgets.h"

#include <QFileDialog>
#include <QLineEdit>
#include <QMenu>
#include <QToolButton>

namespace mpilens
{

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
    return QFileInfo::exists(text) ? std::vector{text.toStdString()} : shellWords(text.toStdString());
}

void PathField::setPaths(const std::vector<std::string>& paths)
{
    m_line->setMaxLength(std::numeric_limits<int>::max());
    m_line->setText(qt(paths.size() == 1 ? paths.front() : shellCommand(paths)));
}

} // namespace mpilens
