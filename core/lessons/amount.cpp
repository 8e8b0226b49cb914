#include "core/lessons/amount.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/base/units.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <regex>

namespace mpilens::lessons
{
namespace
{

constexpr std::size_t longestAnswer = 60;

/// A unit that has a name.
struct UnitKind {
    Unit unit;
    Dimension dimension;
    const char* name;
    const char* hint;
};

constexpr std::array<UnitKind, 5> unitKinds = {
    {{plainUnit, Dimension::None, "a plain number", ""},
     {timeUnit, Dimension::Time, "a time", "ns, µs, ms or s"},
     {sizeUnit, Dimension::Size, "a size", "B, KiB or MiB"},
     {bandwidthUnit, Dimension::Bandwidth, "a bandwidth", "MB/s, GB/s or Gbit/s"},
     {rateUnit, Dimension::Rate, "a rate", "/s, k/s or M/s"}}};

const UnitKind* kindOf(Unit unit)
{
    return std::ranges::find(unitKinds, unit, &UnitKind::unit);
}

} // namespace

bool Amount::known() const
{
    return std::isfinite(value);
}

double withoutRoundingError(double value)
{
    return std::abs(value - std::round(value)) <= 1e-13 * std::abs(value) ? std::round(value) : value;
}

bool hasName(Unit unit)
{
    return kindOf(unit) != unitKinds.end();
}

std::string nameOf(Unit unit)
{
    return hasName(unit) ? kindOf(unit)->name : fmt::format("a number in s^{} B^{}", unit.seconds, unit.bytes);
}

std::string unitHint(const Amount& like)
{
    if (like.percent)
        return "%";
    return hasName(like.unit) ? kindOf(like.unit)->hint : "";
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

Amount asShown(const Amount& amount)
{
    Amount shown = amount;
    if (!problemOf([&] { shown.value = readAnswer(format(amount), amount); }).empty())
        shown.value = NAN;
    return shown;
}

std::optional<Amount> unitNamed(std::string_view name)
{
    const std::string lower = lowerCase(name);
    if (lower == "%" || lower == "percent")
        return Amount{0.01, plainUnit, true};
    const auto named = parseUnit(name);
    if (!named)
        return std::nullopt;
    return Amount{named->scale.value(), std::ranges::find(unitKinds, named->dimension, &UnitKind::dimension)->unit};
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
        throw InputError("type a number{}.", hint.empty() ? "" : " and its unit: " + hint);

    const std::string name = match[2];
    if (like.unit == plainUnit && !like.percent) {
        static const std::map<std::string, double> factors = {
            {"", 1},    {"x", 1},          {"×", 1},           {"times", 1},     {"k", 1e3},
            {"m", 1e6}, {"thousand", 1e3}, {"thousands", 1e3}, {"million", 1e6}, {"millions", 1e6}};
        if (const auto factor = factors.find(lowerCase(name)); factor != factors.end())
            return *number * factor->second;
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
