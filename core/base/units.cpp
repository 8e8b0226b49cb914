#include "core/base/units.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

namespace mpilens
{
namespace
{

struct Unit {
    double scale;
    std::string_view name;
};

/// Formats the value in the largest unit in which it rounds to at least 1. `units` are in increasing order.
std::string inUnits(double value, std::initializer_list<Unit> units)
{
    Unit chosen = *units.begin();
    for (const Unit& unit : units)
        if (std::abs(value) >= 0.9995 * unit.scale)
            chosen = unit;
    return fmt::format("{} {}", formatDigits(value / chosen.scale), chosen.name);
}

struct Spelling {
    NamedUnit unit;
    bool inTables = true;
};

/// Sizes and times, by their names in lower case.
const std::map<std::string, Spelling, std::less<>>& spellings()
{
    static const auto known = [] {
        std::map<std::string, Spelling, std::less<>> all;
        const auto add = [&](Dimension dimension, UnitScale scale, std::string_view names, bool inTables = true) {
            for (const auto& name : split(names, ' '))
                all[name] = {{dimension, scale}, inTables};
        };
        add(Dimension::Time, {0, 3600}, "h hour", false);
        add(Dimension::Time, {0, 60}, "min minute", false);
        add(Dimension::Time, {0}, "s sec secs second seconds");
        add(Dimension::Time, {-3}, "ms msec msecs millis millisec millisecond milliseconds");
        // The micro sign, the Greek mu, and the micro sign in Latin-1.
        add(Dimension::Time, {-6}, "\u00b5s \u00b5sec \u03bcs \u03bcsec \xb5s");
        add(Dimension::Time, {-6}, "us usec usecs mus micros microsec microsecs microsecond microseconds");
        add(Dimension::Time, {-9}, "ns nsec nsecs nanos nanosec nanosecond nanoseconds");
        add(Dimension::Size, {0, 1}, "b byte bytes");
        add(Dimension::Size, {0, 4}, "ints integers floats");
        add(Dimension::Size, {0, 8}, "doubles");
        add(Dimension::Size, {0, 0x1p10}, "k kb kib kbyte kbytes kilobyte kilobytes");
        add(Dimension::Size, {0, 0x1p20}, "m mb mib mbyte mbytes megabyte megabytes");
        add(Dimension::Size, {0, 0x1p30}, "g gb gib gbyte gbytes gigabyte gigabytes");
        add(Dimension::Size, {0, 0x1p40}, "tb tib");
        add(Dimension::Size, {0, 0x1p40}, "t", false);
        return all;
    }();
    return known;
}

/// Takes "k", "ki", "kilo", "kibi" or the like off the front of `name`, and returns what it stands for.
UnitScale takePrefix(std::string_view& name)
{
    static constexpr std::string_view prefixes[][2] = {
        {"kilo", "kibi"}, {"mega", "mebi"}, {"giga", "gibi"}, {"tera", "tebi"}};
    const auto take = [&](std::string_view prefix) {
        const bool found = name.starts_with(prefix);
        name.remove_prefix(found ? prefix.size() : 0);
        return found;
    };
    for (int power = 1; const auto& [decimal, binary] : prefixes) {
        if (take(decimal))
            return {3 * power};
        // "Gibit" is Gi and bit.
        if ((name.find("bit") != 2 && take(binary)) || take(std::string{decimal.front(), 'i'}))
            return {0, std::pow(1024, power)};
        if (take(decimal.substr(0, 1)))
            return {3 * power};
        ++power;
    }
    return {};
}

std::optional<NamedUnit> parseRateUnit(std::string_view name, std::string_view lower, UnitSource source)
{
    static constexpr std::array<std::string_view, 5> endings = {"ps", "/s", "/sec", "/second", "persecond"};
    const bool typed = source == UnitSource::Typed;
    const auto* ending = std::ranges::find_if(endings, [&](std::string_view one) { return lower.ends_with(one); });
    if (ending == endings.end() || lower == "ps" || (!typed && *ending == "persecond"))
        return std::nullopt;
    const std::size_t length = lower.size() - ending->size();
    std::string_view counted = lower.substr(0, length);
    UnitScale scale = takePrefix(counted);
    if (counted.empty() && typed)
        return NamedUnit{Dimension::Rate, scale};
    bool bits = counted == "bit" || counted == "bits";
    if (!bits && counted != "b" && counted != "byte" && counted != "bytes")
        return std::nullopt;
    // "Mb/s" and "mbps" are bits, and "mb/s" is bytes from someone who uses no capitals. "MBPS" is bits when typed.
    const std::size_t judged = typed ? length : name.size();
    if (counted == "b" && *ending == "ps")
        bits = typed ? !name.ends_with("Bps") : name[length - 1] == 'b';
    else if (counted == "b")
        bits = name[length - 1] == 'b' && name.substr(0, judged) != lower.substr(0, judged);
    scale.factor /= bits ? 8 : 1;
    return NamedUnit{Dimension::Bandwidth, scale};
}

/// A number that is not negative, with a unit of this dimension or with none.
} // namespace

std::string formatDigits(double value)
{
    const double size = std::abs(value);
    if (size == 0)
        return "0";
    if (size < 1e-4 || size >= 1e7 || !std::isfinite(size))
        return fmt::format("{:.3g}", value);
    const int decimals = 2 - static_cast<int>(std::floor(std::log10(size / 0.9995)));
    return fmt::format("{:.{}f}", value, std::max(decimals, 0));
}

std::string formatBytes(Bytes bytes)
{
    for (const Unit& unit : {Unit{0x1p40, "TiB"}, {0x1p30, "GiB"}, {0x1p20, "MiB"}, {0x1p10, "KiB"}}) {
        const auto scale = static_cast<Bytes>(unit.scale);
        if (bytes >= scale && bytes % (scale / 4) == 0)
            return fmt::format("{} {}", static_cast<double>(bytes) / unit.scale, unit.name);
    }
    return fmt::format("{} B", bytes);
}

std::string formatRoughBytes(double bytes)
{
    if (std::abs(bytes) < 1024)
        return fmt::format("{:.0f} B", bytes);
    return inUnits(bytes, {{0x1p10, "KiB"}, {0x1p20, "MiB"}, {0x1p30, "GiB"}, {0x1p40, "TiB"}});
}

std::string formatSeconds(double seconds)
{
    // MPI latencies are quoted in microseconds even when below one.
    if (seconds != 0 && std::abs(seconds) < 0.9995e-8)
        return formatDigits(seconds * 1e9) + " ns";
    return inUnits(seconds, {{1e-6, "µs"}, {1e-3, "ms"}, {1, "s"}});
}

std::string formatBandwidth(double bytesPerSecond)
{
    return inUnits(bytesPerSecond, {{1, "B/s"}, {1e3, "kB/s"}, {1e6, "MB/s"}, {1e9, "GB/s"}, {1e12, "TB/s"}});
}

std::string formatRate(double perSecond)
{
    return inUnits(perSecond, {{1, "/s"}, {1e3, "k/s"}, {1e6, "M/s"}, {1e9, "G/s"}});
}

double UnitScale::value() const
{
    const double power = std::pow(10, std::abs(powerOfTen));
    return powerOfTen < 0 ? factor / power : factor * power;
}

std::optional<NamedUnit> parseUnit(std::string_view name, UnitSource source)
{
    const std::string lower = lowerCase(name);
    const bool typed = source == UnitSource::Typed;
    auto found = spellings().find(lower);
    if (found == spellings().end() && typed && lower.size() > 3 && lower.ends_with('s'))
        found = spellings().find(lower.substr(0, lower.size() - 1));
    if (found != spellings().end() && (typed || found->second.inTables))
        return found->second.unit;
    return parseRateUnit(name, lower, source);
}

std::optional<double> parseWithUnit(std::string_view text, Dimension dimension)
{
    text = trimmed(text);
    const auto unitStart = text.find_last_of("0123456789.") + 1;
    const auto number = parseNumber(text.substr(0, unitStart));
    const auto unit = unitStart == text.size() ? NamedUnit{dimension} : parseUnit(trimmed(text.substr(unitStart)));
    if (!number || *number < 0 || !unit || unit->dimension != dimension)
        return std::nullopt;
    const double value = *number * unit->scale.value();
    return std::isfinite(value) ? std::optional(value) : std::nullopt;
}

double shareFrom(const std::string& place, std::string_view text)
{
    const bool percent = text.ends_with('%');
    const auto number = parseNumber(trimmed(text.substr(0, text.size() - (percent ? 1 : 0))));
    if (!number || *number < 0 || (!percent && *number >= 1))
        throw InputError(
            "{}: '{}' is not a valid value. Give a percentage such as 5%, or a fraction below 1 such as 0.05.", place,
            text);
    return percent ? *number / 100 : *number;
}

std::optional<Bytes> parseBytes(std::string_view text)
{
    const auto bytes = parseWithUnit(text, Dimension::Size);
    if (!bytes || *bytes > 0x1p53 || *bytes != std::floor(*bytes))
        return std::nullopt;
    return static_cast<Bytes>(*bytes);
}

std::optional<double> parseSeconds(std::string_view text)
{
    return parseWithUnit(text, Dimension::Time);
}

std::string formatSizeRange(Bytes from, Bytes to)
{
    return from == to ? formatBytes(from) : fmt::format("{} to {}", formatBytes(from), formatBytes(to));
}

std::string formatPercent(double share)
{
    return fmt::format("{:.{}f}%", 100 * share, share < 0.0995 ? 1 : 0);
}

std::string formatSizeList(std::span<const Bytes> sizes)
{
    constexpr std::size_t mostListed = 6;
    if (sizes.size() > mostListed)
        return fmt::format("{} sizes from {}", sizes.size(), formatSizeRange(sizes.front(), sizes.back()));
    return joined(sizes, ", ", formatBytes);
}

} // namespace mpilens
