// Pieces of rich text, with all the user's text escaped.
#pragma once

#include "core/base/text.h"

namespace mpilens
{

std::string htmlText(const std::string& text);
/// The first row is the heading. The first `leftColumns` are flush left, and the others flush right.
std::string htmlTable(const TextTable& table, std::size_t leftColumns = 1);
std::string htmlLines(const std::vector<std::string>& lines);

} // namespace mpilens
