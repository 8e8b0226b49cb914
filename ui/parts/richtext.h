// Shows HTML in a text browser.
#pragma once

#include <QTextBrowser>

#include <string>

namespace mpilens
{

/// Without a frame.
QTextBrowser* newBrowser(const QString& accessibleName);

/// Replaces the text without moving the view, so that it can be read while a run streams in.
void showHtml(QTextBrowser& browser, const std::string& html, bool wrapsCells = false);

} // namespace mpilens
