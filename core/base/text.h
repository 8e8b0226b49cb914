// Splitting, trimming and quoting text. Nothing here depends on the locale.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace mpilens
{

std::string_view trimmed(std::string_view text);
std::string lowerCase(std::string_view text);

/// The trimmed parts between separators, empty ones included.
std::vector<std::string> split(std::string_view text, char separator);
std::string joined(std::span<const std::string> parts, std::string_view separator);

/// The whole text as a finite number.
std::optional<double> parseNumber(std::string_view text);

/// A command line that a POSIX shell splits back into exactly these words.
std::string shellCommand(std::span<const std::string> words);

/// Text from a file with control characters replaced, so that it cannot steer a terminal.
std::string printable(std::string_view text);

/// Rows as aligned columns for a terminal. The first `leftColumns` are flush left, the others flush right.
std::string alignedTable(const std::vector<std::vector<std::string>>& rows, std::size_t leftColumns = 0);

} // namespace mpilens
