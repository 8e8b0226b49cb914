#include "ui/learn/prose.h"

#include "core/view/text/html.h"
#include "ui/parts/plaintext.h"
#include "ui/parts/widgets.h"

#include <QLineEdit>

namespace mpilens::learn
{

QString htmlWithValues(const lessons::FilledText& filled)
{
    QString html;
    for (std::size_t part = 0; part < filled.size(); ++part)
        html += part % 2 == 0
                    ? qt(htmlText(filled[part]))
                    : "<b>" + qt(htmlText(filled[part])).replace(' ', "&nbsp;").replace('/', "/&#x2060;") + "</b>";
    return html;
}

QString htmlParagraph(const QString& html)
{
    return "<p style='margin:8px 0; line-height:112%'>" + html + "</p>";
}

QLabel* proseLabel(const char* name, const QString& html, const char* role)
{
    QLabel* label = named(wrappedLabel({}, role), name);
    label->setTextFormat(Qt::RichText);
    label->setText(html);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    return label;
}

void showUnitHint(QLineEdit& field, const lessons::Amount& like)
{
    const QString hint = qt(lessons::unitHint(like));
    field.setPlaceholderText(hint.isEmpty() ? "a number" : "in " + hint);
    field.setToolTip(hint.isEmpty() ? "A number" : "A number and its unit, such as " + hint);
}

} // namespace mpilens::learn
