// Pieces of rich text, with all the user's text escaped.
#pragma once

#include "core/analysis/wording.h"

#include <QString>

class QTextBrowser;

namespace mpilens
{

QString htmlText(const std::string& text);
/// The first row is the heading. The first `leftColumns` are flush left, and the others flush right.
QString htmlTable(const TextTable& table, std::size_t leftColumns = 1);
QString htmlLines(const std::vector<std::string>& lines);

/// Replaces the text without moving the view, so that it can be read while a run streams in.
void showHtml(QTextBrowser& browser, const QString& html, bool wrapsCells = false);

} // namespace mpilens
