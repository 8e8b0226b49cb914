#include "core/base/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <filesystem>
#include <numeric>
#include <utility>

namespace mpilens
{

std::string_view trimmed(std::string_view text)
{
    const auto isSpace = [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; };
    while (!text.empty() && isSpace(text.front()))
        text.remove_prefix(1);
    while (!text.empty() && isSpace(text.back()))
        text.remove_suffix(1);
    return text;
}

std::string lowerCase(std::string_view text)
{
    std::string lower(text);
    for (char& c : lower)
        if (c >= 'A' && c <= 'Z')
            c += 'a' - 'A';
    return lower;
}

std::string extensionOf(const std::string& path)
{
    return lowerCase(std::filesystem::path(path).extension().string());
}

std::vector<std::string> split(std::string_view text, char separator)
{
    std::vector<std::string> parts;
    for (std::size_t start = 0; start <= text.size();) {
        const auto end = std::min(text.find(separator, start), text.size());
        parts.emplace_back(trimmed(text.substr(start, end - start)));
        start = end + 1;
    }
    return parts;
}

std::string joined(std::span<const std::string> parts, std::string_view separator)
{
    return fmt::to_string(fmt::join(parts, separator));
}

std::optional<double> parseNumber(std::string_view text)
{
    double value = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
    if (error != std::errc() || end != text.end() || !std::isfinite(value))
        return std::nullopt;
    return value;
}

std::string shellCommand(std::span<const std::string> words)
{
    constexpr std::string_view plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=:,./@%";
    return joined(words, " ", [&](const std::string& word) {
        const bool isPlain = !word.empty() && word.find_first_not_of(plain) == std::string::npos;
        return isPlain ? word : '\'' + replaced(word, "'", R"('\'')") + '\'';
    });
}

std::vector<std::string> shellWords(std::string_view command)
{
    std::vector<std::string> words;
    bool inWord = false;
    char quote = 0;
    for (std::size_t at = 0; at < command.size(); ++at) {
        const char c = command[at];
        if (quote == 0 && (c == ' ' || c == '\t' || c == '\n')) {
            inWord = false;
            continue;
        }
        if (!std::exchange(inWord, true))
            words.emplace_back();
        const char next = at + 1 < command.size() ? command[at + 1] : '\0';
        if (c == '\\' && next != 0 &&
            (quote == 0 || (quote == '"' && std::string_view("\"\\$`").find(next) != std::string_view::npos)))
            words.back() += command[++at];
        else if (quote != 0 && c == quote)
            quote = 0;
        else if (quote == 0 && (c == '\'' || c == '"') && command.find(c, at + 1) != std::string_view::npos)
            quote = c;
        else
            words.back() += c;
    }
    return words;
}

std::size_t editDistance(std::string_view from, std::string_view to)
{
    // Three rows of the table, since a swap looks back two.
    std::vector<std::size_t> row(to.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    std::vector<std::size_t> last;
    for (std::size_t i = 1; i <= from.size(); ++i) {
        const auto beforeLast = std::exchange(last, row);
        row[0] = i;
        for (std::size_t j = 1; j <= to.size(); ++j) {
            row[j] = std::min({last[j] + 1, row[j - 1] + 1, last[j - 1] + (from[i - 1] == to[j - 1] ? 0 : 1)});
            if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1])
                row[j] = std::min(row[j], beforeLast[j - 2] + 1);
        }
    }
    return row.back();
}

std::string printable(std::string_view text)
{
    std::string safe(text);
    std::ranges::replace_if(
        safe, [](unsigned char c) { return (c < ' ' && c != '\n' && c != '\t') || c == 0x7f; }, '?');
    return safe;
}

std::string csvLabel(std::string_view label)
{
    std::string text = printable(label);
    if (text.find_first_of("=+-@\t'") == 0)
        text.insert(text.begin(), '\'');
    return text.find_first_of(",;\"\t\n") == std::string::npos ? text : '"' + replaced(text, "\"", "\"\"") + '"';
}

std::string alignedTable(const TextTable& rows, std::size_t leftColumns)
{
    const auto characters = [](const std::string& cell) -> std::size_t {
        return std::ranges::count_if(cell, [](unsigned char c) { return (c & 0xc0) != 0x80; });
    };
    std::vector<std::size_t> widths;
    for (const auto& row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (std::size_t i = 0; i < row.size(); ++i)
            widths[i] = std::max(widths[i], characters(row[i]));
    }
    std::string table;
    for (const auto& row : rows) {
        std::string line;
        for (std::size_t i = 0; i < row.size(); ++i) {
            const std::string padding(widths[i] - characters(row[i]), ' ');
            line += "  " + (i < leftColumns ? row[i] + padding : padding + row[i]);
        }
        line.erase(line.find_last_not_of(' ') + 1);
        table += printable(line) + '\n';
    }
    return table;
}

std::string counted(std::size_t count, std::string_view one, std::string_view several)
{
    return fmt::format("{} {}", count, count == 1 ? one : several);
}

std::string upperCase(std::string_view text)
{
    std::string result(text);
    std::ranges::transform(result, result.begin(),
                           [](char c) { return c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c; });
    return result;
}

std::string capitalised(std::string message)
{
    const std::size_t end = message.find_first_not_of("abcdefghijklmnopqrstuvwxyz");
    if (end > 0 && end < message.size() && message[end] == ' ' && !message.starts_with("mpi"))
        message.front() += 'A' - 'a';
    return message;
}

std::string replaced(std::string_view text, std::string_view from, std::string_view to)
{
    std::string result;
    for (std::size_t at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
        result.append(text.substr(0, at)).append(to);
        text.remove_prefix(at + from.size());
    }
    return result.append(text);
}

} // namespace mpilens
