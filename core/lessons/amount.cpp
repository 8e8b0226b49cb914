#include "core/lessons/amount.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/base/units.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <regex>

namespace mpilens::lessons
{
namespace
{

constexpr std::size_t longestAnswer = 60;

using Scales = std::map<std::string, double, std::less<>>;

std::optional<double> scaleIn(const Scales& scales, std::string_view name)
{
    auto found = scales.find(name);
    if (found == scales.end() && name.size() > 3 && name.ends_with('s'))
        found = scales.find(name.substr(0, name.size() - 1));
    return found == scales.end() ? std::nullopt : std::optional(found->second);
}

/// `name` is what stands before "/s". Prefixes are decimal, as in every bandwidth that mpilens prints.
std::optional<Amount> perSecond(std::string_view name)
{
    static const Scales prefixes = {{"", 1},     {"k", 1e3},     {"m", 1e6},     {"g", 1e9},
                                    {"t", 1e12}, {"ki", 0x1p10}, {"mi", 0x1p20}, {"gi", 0x1p30}};
    const std::string lower = lowerCase(name);
    // "Gb" is bits; "gb" is somebody who does not use the shift key.
    const bool bits = name.ends_with('b') && name != lower;
    for (const auto& [ending, bytes] : {std::pair<std::string_view, double>{"bits", 0.125},
                                        {"bit", 0.125},
                                        {"bytes", 1},
                                        {"byte", 1},
                                        {"b", bits ? 0.125 : 1},
                                        {"", 0}}) {
        if (!lower.ends_with(ending))
            continue;
        const auto scale = scaleIn(prefixes, std::string_view(lower).substr(0, lower.size() - ending.size()));
        if (!scale)
            return std::nullopt;
        return bytes > 0 ? Amount{*scale * bytes, bandwidthUnit} : Amount{*scale, rateUnit};
    }
    return std::nullopt;
}

} // namespace

bool Amount::known() const
{
    return std::isfinite(value);
}

bool hasName(Unit unit)
{
    return unit == plainUnit || unit == timeUnit || unit == sizeUnit || unit == bandwidthUnit || unit == rateUnit;
}

std::string nameOf(Unit unit)
{
    return unit == plainUnit       ? "a plain number"
           : unit == timeUnit      ? "a time"
           : unit == sizeUnit      ? "a size"
           : unit == bandwidthUnit ? "a bandwidth"
           : unit == rateUnit      ? "a rate"
                                   : fmt::format("a number in s^{} B^{}", unit.seconds, unit.bytes);
}

std::string unitHint(const Amount& like)
{
    return like.percent                 ? "%"
           : like.unit == timeUnit      ? "ns, µs, ms or s"
           : like.unit == sizeUnit      ? "B, KiB or MiB"
           : like.unit == bandwidthUnit ? "MB/s, GB/s or Gbit/s"
           : like.unit == rateUnit      ? "/s, k/s or M/s"
                                        : "";
}

std::string format(const Amount& amount)
{
    const double value = amount.value;
    const bool whole = value == std::floor(value) && std::abs(value) < 1e15;
    if (!amount.known())
        return "unknown";
    if (amount.unit == timeUnit)
        return formatSeconds(value);
    if (amount.unit == sizeUnit)
        return whole && value >= 0 ? formatBytes(static_cast<Bytes>(value)) : formatRoughBytes(value);
    if (amount.unit == bandwidthUnit)
        return formatBandwidth(value);
    if (amount.unit == rateUnit)
        return formatRate(value);
    if (amount.percent)
        return formatPercent(value);
    return whole ? std::to_string(static_cast<long long>(value)) : formatDigits(value);
}

std::optional<Amount> unitNamed(std::string_view name)
{
    // The micro sign and the Greek mu look alike, and keyboards give either.
    static const Scales times = {
        {"s", 1},          {"sec", 1},     {"second", 1},     {"ms", 1e-3},          {"msec", 1e-3},
        {"us", 1e-6},      {"usec", 1e-6}, {"\u00b5s", 1e-6}, {"millisecond", 1e-3}, {"microsecond", 1e-6},
        {"\u03bcs", 1e-6}, {"ns", 1e-9},   {"nsec", 1e-9},    {"nanosecond", 1e-9},  {"min", 60},
        {"minute", 60},    {"h", 3600},    {"hour", 3600}};
    static const Scales sizes = {
        {"b", 1},      {"byte", 1},     {"k", 0x1p10},   {"kb", 0x1p10},       {"kib", 0x1p10},
        {"m", 0x1p20}, {"mb", 0x1p20},  {"mib", 0x1p20}, {"kilobyte", 0x1p10}, {"megabyte", 0x1p20},
        {"g", 0x1p30}, {"gib", 0x1p30}, {"gb", 0x1p30},  {"gigabyte", 0x1p30}};
    const std::string lower = lowerCase(name);
    if (lower == "%" || lower == "percent")
        return Amount{0.01, plainUnit, true};
    if (const auto scale = scaleIn(times, lower))
        return Amount{*scale, timeUnit};
    if (const auto scale = scaleIn(sizes, lower))
        return Amount{*scale, sizeUnit};
    if (lower.ends_with("bps") && !name.ends_with("Bps"))
        return perSecond(lower.substr(0, lower.size() - 2) + "it");
    for (const std::string_view ending : {"/s", "/sec", "/second", "persecond", "ps"})
        if (lower.ends_with(ending) && lower != "ps")
            return perSecond(name.substr(0, name.size() - ending.size()));
    return std::nullopt;
}

double readAnswer(std::string_view text, const Amount& like)
{
    static const std::regex parts(R"((?:about|~|x|×)?([-+]?[0-9.,]+(?:[eE][-+]?[0-9]+)?)(.*))");
    static const std::regex grouped(R"([-+]?[1-9][0-9]{0,2}(,[0-9]{3})+(\.[0-9]*)?)");
    const std::string hint = unitHint(like);
    std::string packed(text.substr(0, longestAnswer));
    std::erase_if(packed, [](char letter) { return letter == ' ' || letter == '\t'; });
    if (packed.starts_with("−"))
        packed.replace(0, std::string_view("−").size(), "-");

    std::smatch match;
    std::optional<double> number;
    if (text.size() <= longestAnswer && std::regex_match(packed, match, parts)) {
        std::string digits = match[1];
        if (std::regex_match(digits, grouped))
            std::erase(digits, ',');
        std::ranges::replace(digits, ',', '.');
        number = parseNumber(digits.starts_with('+') ? digits.substr(1) : digits);
    }
    if (!number)
        throw InputError("type a number{}.", hint.empty() ? "" : ", and then " + hint);

    const std::string name = match[2];
    if (like.unit == plainUnit && !like.percent) {
        static const Scales factors = {{"", 1},    {"x", 1},   {"×", 1},          {"times", 1},
                                       {"k", 1e3}, {"m", 1e6}, {"thousand", 1e3}, {"million", 1e6}};
        if (const auto factor = scaleIn(factors, lowerCase(name)))
            return *number * *factor;
    }
    if (name.empty() && like.percent)
        return *number / 100;
    if (name.empty() && (like.unit == sizeUnit || like.unit == rateUnit || *number == 0))
        return *number;
    if (name.empty())
        throw InputError("add a unit: {}.", hint);
    const auto unit = unitNamed(name);
    if (!unit || unit->unit != like.unit)
        throw InputError("the answer is {}. {}", nameOf(like.unit),
                         hint.empty() ? "Leave the unit out." : "Give it in " + hint + ".");
    return *number * unit->value;
}

} // namespace mpilens::lessons
