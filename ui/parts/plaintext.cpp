#include "ui/parts/plaintext.h"

#include "core/base/text.h"

namespace mpilens
{

QLabel* plainLabel(const QString& text, const char* role)
{
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    label->setProperty("role", role);
    return label;
}

QLabel* wrappedLabel(const QString& text, const char* role)
{
    QLabel* label = plainLabel(text, role);
    label->setWordWrap(true);
    return label;
}

QLabel* clippedLabel(const char* role)
{
    QLabel* label = plainLabel({}, role);
    label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    return label;
}

QString plainTip(const QString& text)
{
    return text.isEmpty() ? text : "<p style='white-space:pre-wrap'>" + text.toHtmlEscaped() + "</p>";
}

QString plainCaption(QString text)
{
    return text.replace('&', "&&");
}

QString sentence(const std::string& message)
{
    return qt(capitalised(message));
}

} // namespace mpilens
