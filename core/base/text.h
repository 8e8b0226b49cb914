// Splitting, trimming and quoting text. Nothing here depends on the locale.
#pragma once

#include "core/base/lists.h"

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace mpilens
{

constexpr bool isDigit(char c)
{
    return c >= '0' && c <= '9';
}

std::string_view trimmed(std::string_view text);
std::string lowerCase(std::string_view text);
std::string upperCase(std::string_view text);
/// Messages begin in lower case, to follow "mpilens: ". A file, option or program name keeps its spelling.
std::string capitalised(std::string message);
/// Replaces every occurrence of `from`, which must not be empty.
std::string replaced(std::string_view text, std::string_view from, std::string_view to);
/// "1 size", "3 sizes".
std::string counted(std::size_t count, std::string_view one, std::string_view several);

/// In lower case and with its dot: ".svg". Empty if the name has none.
std::string extensionOf(const std::string& path);

/// The trimmed parts between separators, empty ones included.
std::vector<std::string> split(std::string_view text, char separator);
std::string joined(std::span<const std::string> parts, std::string_view separator);

/// Joins the text that `textOf` gives for each item.
std::string joined(const auto& items, std::string_view separator, const auto& textOf)
{
    return joined(transformed(items, [&](const auto& item) { return std::string(std::invoke(textOf, item)); }),
                  separator);
}

/// The whole text as a finite number.
std::optional<double> parseNumber(std::string_view text);

/// A command line that a POSIX shell splits back into exactly these words.
std::string shellCommand(std::span<const std::string> words);

/// The words that a POSIX shell would split this into, with nothing expanded. A quote that is not closed is kept as
/// text.
std::vector<std::string> shellWords(std::string_view command);

/// The number of characters to insert, remove, replace or swap to turn one text into the other.
std::size_t editDistance(std::string_view from, std::string_view to);

/// Replaces control characters, so that text from a file cannot send commands to a terminal.
std::string printable(std::string_view text);

/// Rows of cells, headings first. Empty when there is nothing to show.
using TextTable = std::vector<std::vector<std::string>>;

/// Text as a CSV cell. An apostrophe keeps a spreadsheet from taking it for a formula; the reader removes that.
std::string csvLabel(std::string_view label);

/// Rows as aligned columns for a terminal. The first `leftColumns` are flush left, the others flush right.
std::string alignedTable(const TextTable& rows, std::size_t leftColumns = 0);

} // namespace mpilens
