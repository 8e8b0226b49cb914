#include "ui/parts/plaintext.h"

#include "core/base/text.h"
#include "ui/parts/widgets.h"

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

QWidget* newIntroduction(const QString& title, const QString& text, QLayout* buttons)
{
    auto* page = new QWidget;
    page->setBackgroundRole(QPalette::Base);
    page->setAutoFillBackground(true);
    auto* column = newColumn(page, {}, styleMargins, 16);
    column->addStretch(2);
    for (QLabel* label : {plainLabel(title, "title"), wrappedLabel(text, "muted")}) {
        label->setAlignment(Qt::AlignHCenter);
        column->addWidget(label);
    }
    if (buttons != nullptr)
        column->addLayout(buttons);
    column->addStretch(3);
    return page;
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
