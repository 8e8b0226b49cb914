#include "ui/parts/plaintext.h"

#include <QRegularExpression>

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
    // A file, option or program name keeps its spelling.
    static const QRegularExpression plainWord("^(?!mpi)[a-z]+ ");
    QString text = qt(message);
    if (plainWord.match(text).hasMatch())
        text[0] = text[0].toUpper();
    return text;
}

} // namespace mpilens
