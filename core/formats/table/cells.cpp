#include "core/formats/table/cells.h"

#include "core/base/text.h"
#include "core/formats/lines.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace mpilens::formats
{
namespace
{

/// Marks that only ever group digits: an apostrophe, a no-break space and a narrow one.
std::size_t groupMarkLength(std::string_view text)
{
    for (const std::string_view mark : {"'", "\u00a0", "\u202f"})
        if (text.starts_with(mark))
            return mark.size();
    return 0;
}

std::optional<TableUnit> rateUnitNamed(std::string_view name, std::string_view lower)
{
    const auto per = lower.ends_with("ps") ? lower.size() - 2 : lower.find('/');
    if (per == std::string_view::npos || per == 0)
        return std::nullopt;
    if (const auto time = lower.substr(per); time != "ps" && time != "/s" && time != "/sec" && time != "/second")
        return std::nullopt;
    auto amount = lower.substr(0, per);
    int power = 0;
    bool binary = false;
    static constexpr std::string_view prefixes[][2] = {
        {"kilo", "kibi"}, {"mega", "mebi"}, {"giga", "gibi"}, {"tera", "tebi"}};
    for (int i = 0; i < 4 && power == 0; ++i) {
        if (amount[0] != prefixes[i][0][0])
            continue;
        power = i + 1;
        const bool spelt = amount.starts_with(prefixes[i][0]) || amount.starts_with(prefixes[i][1]);
        binary = spelt ? amount.starts_with(prefixes[i][1]) : amount.substr(1).starts_with('i');
        amount.remove_prefix(spelt ? 4 : binary ? 2 : 1);
    }
    // "Mb/s" and "mbps" are bits. "mb/s" is bytes from someone who uses no capitals.
    const bool bits = amount == "bit" || amount == "bits" ||
                      (amount == "b" && name[per - 1] == 'b' && (name != lower || lower.ends_with("ps")));
    if (!bits && amount != "b" && amount != "byte" && amount != "bytes")
        return std::nullopt;
    return TableUnit{Dimension::Bandwidth,
                     {binary ? 0 : 3 * power, (binary ? std::pow(1024, power) : 1) / (bits ? 8 : 1)}};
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

std::optional<TableUnit> unitNamed(std::string_view name)
{
    static const auto units = [] {
        std::map<std::string, TableUnit, std::less<>> all;
        const auto add = [&](Dimension dimension, Scale scale, std::string_view spellings) {
            for (const auto& spelling : split(spellings, ' '))
                all[spelling] = {dimension, scale};
        };
        add(Dimension::Time, {0}, "s sec secs second seconds");
        add(Dimension::Time, {-3}, "ms msec msecs millis millisec millisecond milliseconds");
        add(Dimension::Time, {-6},
            "us usec usecs µs µsec μs μsec \xb5s mus micros microsec microsecs microsecond microseconds");
        add(Dimension::Time, {-9}, "ns nsec nsecs nanos nanosec nanosecond nanoseconds");
        add(Dimension::Size, {0, 1}, "b byte bytes");
        add(Dimension::Size, {0, 4}, "ints integers floats");
        add(Dimension::Size, {0, 8}, "doubles");
        add(Dimension::Size, {0, 0x1p10}, "k kb kib kbyte kbytes kilobyte kilobytes");
        add(Dimension::Size, {0, 0x1p20}, "m mb mib mbyte mbytes megabyte megabytes");
        add(Dimension::Size, {0, 0x1p30}, "g gb gib gbyte gbytes gigabyte gigabytes");
        add(Dimension::Size, {0, 0x1p40}, "tb tib");
        return all;
    }();
    if (name.empty() || name.size() > 24)
        return std::nullopt;
    std::string compact(name);
    std::erase(compact, ' ');
    const std::string lower = lowerCase(compact);
    const auto found = units.find(lower);
    return found != units.end() ? found->second : rateUnitNamed(compact, lower);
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
        for (std::size_t end = at + (signAt(at + 1) ? 2 : 1); digitAt(end);)
            at = ++end;
    }
    return at;
}

std::optional<Quantity> quantityIn(std::string_view cell)
{
    cell = trimmed(cell);
    const auto length = numberLength(cell);
    auto unit = cell.substr(length);
    if (unit.starts_with("\u00a0"))
        unit.remove_prefix(2);
    unit = trimmed(unit);
    if (length == 0 || (!unit.empty() && !unitNamed(unit)))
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

std::optional<double> valueOf(std::string_view number, char decimalMark, Scale scale)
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
