#include "ui/parts/commandview.h"

#include "ui/parts/plaintext.h"
#include "ui/parts/widgets.h"

#include <QClipboard>
#include <QFontDatabase>
#include <QGuiApplication>
#include <QToolButton>

namespace mpilens
{

CommandView::CommandView(const QString& name) : m_label(wrappedLabel({}, "muted"))
{
    setObjectName(name);
    QFont fixed = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    fixed.setPointSizeF(m_label->font().pointSizeF() * 0.9);
    m_label->setFont(fixed);
    m_label->setMinimumWidth(50);
    auto* copy = named(new QToolButton, name + "Copy", "Copy the command");
    copy->setText("Copy");
    newRow(this, {{m_label, 1}}, {})->addWidget(copy, 0, Qt::AlignTop);
    connect(copy, &QToolButton::clicked, this, [this] { QGuiApplication::clipboard()->setText(m_command); });
}

void CommandView::setCommand(const QString& command)
{
    constexpr int longestShown = 600;
    m_command = command;
    QString shown = command.size() > longestShown ? command.left(longestShown) + "…" : command;
    // A line that ends in a hyphen or a lone "/" reads as another command, so word joiners forbid those breaks. A shell
    // would not accept the joiners, which is why the label's text cannot be selected.
    m_label->setText(shown.replace("-", "-\u2060").replace(" /", " /\u2060"));
}

} // namespace mpilens
