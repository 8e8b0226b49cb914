// Qt guesses whether a label or tooltip is markup. These keep the user's text as text.
#pragma once

#include <QLabel>

namespace mpilens
{

inline QString qt(const std::string& text)
{
    return QString::fromStdString(text);
}

/// `role` picks a style: "muted", "heading", "headline". See theme.cpp.
QLabel* plainLabel(const QString& text = {}, const char* role = nullptr);
/// Its text is broken into lines.
QLabel* wrappedLabel(const QString& text = {}, const char* role = nullptr);
/// Its text is cut off, so that it never widens its row.
QLabel* clippedLabel(const char* role = nullptr);
/// Fills a page that has nothing to show yet.
QWidget* newIntroduction(const QString& title, const QString& text, QLayout* buttons = nullptr);
QString plainTip(const QString& text);
/// For menus and buttons, where & marks a shortcut.
QString plainCaption(QString text);
/// Messages from core begin in lower case, to follow "mpilens: ".
QString sentence(const std::string& message);

} // namespace mpilens
