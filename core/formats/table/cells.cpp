#include "core/formats/table/cells.h"

#include "core/base/text.h"
#include "core/formats/lines.h"

#include <algorithm>

namespace mpilens::formats
{
namespace
{

/// Marks that only ever group digits: an apostrophe, a no-break space and a narrow one.
std::size_t groupMarkLength(std::string_view text)
{
    for (const std::string_view mark : {"'", "\u00a0", "\u202f"})
        if (text.starts_with(mark.front()) && text.starts_with(mark))
            return mark.size();
    return 0;
}

} // namespace

void splitCells(std::string_view line, char separator, Cells& cells)
{
    cells.clear();
    const bool spaced = separator == ' ';
    const auto separates = [&](char c) { return spaced ? isBlank(c) : c == separator; };
    for (std::size_t at = 0; at <= line.size(); ++at) {
        while (at < line.size() && isBlank(line[at]) && (spaced || line[at] != separator))
            ++at;
        if (spaced && at == line.size())
            break;
        std::string& cell = cells.emplace_back();
        if (at < line.size() && line[at] == '"') {
            for (++at; at < line.size(); ++at) {
                const bool quote = line[at] == '"';
                at += quote ? 1 : 0;
                if (quote && !line.substr(at).starts_with('"'))
                    break;
                cell += line[at];
            }
        }
        const std::size_t start = at;
        while (at < line.size() && !separates(line[at]))
            ++at;
        auto rest = line.substr(start, at - start);
        while (!rest.empty() && isBlank(rest.back()))
            rest.remove_suffix(1);
        cell += rest;
    }
}

std::optional<NamedUnit> unitNamed(std::string_view name)
{
    if (name.empty() || name.size() > 24)
        return std::nullopt;
    std::string compact(name);
    std::erase(compact, ' ');
    return parseUnit(compact, UnitSource::Table);
}

std::size_t numberLength(std::string_view text)
{
    const auto digitAt = [&](std::size_t i) { return i < text.size() && isDigit(text[i]); };
    const auto signAt = [&](std::size_t i) { return i < text.size() && (text[i] == '-' || text[i] == '+'); };
    const std::size_t first = signAt(0) ? 1 : 0;
    std::size_t at = first;
    while (at < text.size()) {
        if (digitAt(at) || (text[at] == '.' && digitAt(at + 1)) || (text[at] == ',' && at > first && digitAt(at + 1)))
            ++at;
        else if (const auto mark = groupMarkLength(text.substr(at)); mark > 0 && at > first && digitAt(at + mark))
            at += mark;
        else
            break;
    }
    if (at == first)
        return 0;
    if (text.substr(at) == ".")
        return text.size();
    if (at < text.size() && (text[at] == 'e' || text[at] == 'E')) {
        for (std::size_t end = at + (signAt(at + 1) ? 2 : 1); digitAt(end); ++end)
            at = end + 1;
    }
    return at;
}

std::optional<Quantity> quantityIn(std::string_view cell)
{
    cell = trimmed(cell);
    const auto length = numberLength(cell);
    if (length == 0)
        return std::nullopt;
    auto unit = cell.substr(length);
    if (unit.starts_with("\u00a0"))
        unit.remove_prefix(2);
    unit = trimmed(unit);
    if (!unit.empty() && !unitNamed(unit))
        return std::nullopt;
    return Quantity{cell.substr(0, length), unit};
}

char decimalMarkShown(std::string_view number)
{
    const auto last = number.find_last_of(".,");
    if (last == std::string_view::npos)
        return 0;
    const char mark = number[last];
    if (number.find(mark) != last)
        return mark == '.' ? ',' : '.';
    const auto first = number.find_first_not_of("+-");
    const bool couldGroup = number.size() - last == 4 && std::ranges::all_of(number.substr(last + 1), isDigit) &&
                            last > first && last - first <= 3 && number[first] != '0';
    return couldGroup ? '\0' : mark;
}

std::optional<double> valueOf(std::string_view number, char decimalMark, UnitScale scale)
{
    if (decimalMark == '.')
        if (const auto plain = scaled(number, scale))
            return plain;
    if (const char shown = decimalMarkShown(number))
        decimalMark = shown;
    std::string plain;
    for (std::size_t at = 0; at < number.size(); ++at) {
        const char c = number[at];
        const std::size_t grouping =
            (c == '.' || c == ',') && c != decimalMark ? 1 : groupMarkLength(number.substr(at));
        if (grouping == 0) {
            plain += c == decimalMark ? '.' : c;
            continue;
        }
        at += grouping - 1;
        const auto group = number.substr(at + 1);
        if (std::ranges::find_if_not(group, isDigit) - group.begin() != 3)
            return std::nullopt;
    }
    return scaled(plain, scale);
}

} // namespace mpilens::formats
