#include "core/base/units.h"

#include "core/base/text.h"

#include <fmt/format.h>

#include <algorithm>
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

/// In the largest of the rising `units` that leaves at least 1 after rounding.
std::string inUnits(double value, std::initializer_list<Unit> units)
{
    Unit chosen = *units.begin();
    for (const Unit& unit : units)
        if (std::abs(value) >= 0.9995 * unit.scale)
            chosen = unit;
    return fmt::format("{} {}", formatDigits(value / chosen.scale), chosen.name);
}

std::optional<double> parseWithUnit(std::string_view text, const std::map<std::string, double>& scales)
{
    text = trimmed(text);
    const auto unitStart = text.find_last_of("0123456789.") + 1;
    const auto number = parseNumber(text.substr(0, unitStart));
    const auto scale = scales.find(lowerCase(trimmed(text.substr(unitStart))));
    if (!number || *number < 0 || scale == scales.end() || !std::isfinite(*number * scale->second))
        return std::nullopt;
    return *number * scale->second;
}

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

std::optional<Bytes> parseBytes(std::string_view text)
{
    static const std::map<std::string, double> scales = {
        {"", 1},         {"b", 1},      {"byte", 1},    {"bytes", 1},    {"k", 0x1p10}, {"kb", 0x1p10},
        {"kib", 0x1p10}, {"m", 0x1p20}, {"mb", 0x1p20}, {"mib", 0x1p20}, {"g", 0x1p30}, {"gb", 0x1p30},
        {"gib", 0x1p30}, {"t", 0x1p40}, {"tb", 0x1p40}, {"tib", 0x1p40}};
    const auto bytes = parseWithUnit(text, scales);
    if (!bytes || *bytes > 0x1p53 || *bytes != std::floor(*bytes))
        return std::nullopt;
    return static_cast<Bytes>(*bytes);
}

std::optional<double> parseSeconds(std::string_view text)
{
    static const std::map<std::string, double> scales = {{"", 1},      {"s", 1},     {"ms", 1e-3}, {"us", 1e-6},
                                                         {"µs", 1e-6}, {"ns", 1e-9}, {"min", 60},  {"h", 3600}};
    return parseWithUnit(text, scales);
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
    std::vector<std::string> texts;
    std::ranges::transform(sizes, std::back_inserter(texts), formatBytes);
    return joined(texts, ", ");
}

} // namespace mpilens
