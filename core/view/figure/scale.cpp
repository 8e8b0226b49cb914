#include "core/view/figure/scale.h"

#include "core/base/dates.h"
#include "core/base/units.h"
#include "core/view/figure/dateticks.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

namespace mpilens
{
namespace
{

/// Past this, sums of values could overflow.
constexpr double largestShown = 1e100;

/// "2.50 µs" as "2.5 µs".
std::string withoutTrailingZeros(std::string text)
{
    const auto end = std::min(text.find_first_not_of("-+0123456789."), text.size());
    if (text.find('.') >= end)
        return text;
    auto last = text.find_last_not_of('0', end - 1);
    last -= text[last] == '.' ? 1 : 0;
    return text.erase(last + 1, end - last - 1);
}

std::vector<double> multiplesOf(double step, Interval range)
{
    std::vector<double> values;
    const double first = std::ceil(range.low / step - 1e-9);
    for (int i = 0; i < 1000 && (first + i) * step <= range.high + 1e-9 * step; ++i)
        values.push_back((first + i) * step + 0.0);
    return values;
}

double roundStep(double least, bool binary)
{
    if (binary)
        return std::exp2(std::ceil(std::log2(std::max(least, 1.0))));
    const double decade = std::pow(10, std::floor(std::log10(least)));
    for (const int factor : {1, 2, 5})
        if (least <= factor * decade)
            return factor * decade;
    return 10 * decade;
}

/// A long time reads better in minutes, hours or days.
std::pair<double, const char*> timeUnitFor(double seconds)
{
    for (const auto& unit : {std::pair{86400.0, "d"}, {3600.0, "h"}, {60.0, "min"}})
        if (seconds >= 4 * unit.first)
            return unit;
    return {1, nullptr};
}

} // namespace

std::string formatValue(Quantity quantity, double value)
{
    switch (quantity) {
    case Quantity::Size:
        return value == std::floor(value) && std::abs(value) < 0x1p53 ? formatBytes(static_cast<Bytes>(value))
                                                                      : formatRoughBytes(value);
    case Quantity::Seconds:
        return formatSeconds(value);
    case Quantity::Bandwidth:
        return formatBandwidth(value);
    case Quantity::Rate:
        return formatRate(value);
    case Quantity::Ratio:
        return formatDigits(value) + "×";
    case Quantity::Share:
        return formatDigits(100 * value) + "%";
    case Quantity::Date: {
        const auto time = static_cast<std::time_t>(value);
        const std::string clock = formatTimeOfDay(time);
        return formatDay(time, true) + (clock == "00:00" ? "" : ", " + clock);
    }
    default:
        for (const auto& [unit, symbol] : {std::pair{1e12, 'T'}, {1e9, 'G'}, {1e6, 'M'}})
            if (std::abs(value) >= unit)
                return fmt::format("{:g} {}", value / unit, symbol);
        return fmt::format("{:g}", value);
    }
}

Scale::Scale(const Axis& axis, std::span<const double> values)
    : m_quantity(axis.quantity), m_logarithmic(axis.logarithmic), m_names(axis.names), m_unit(axis.unit)
{
    const auto& range = axis.range;
    if (range && shows(range->low) && shows(range->high) && range->low < range->high) {
        m_low = warp(range->low);
        m_high = warp(range->high);
        if (m_high <= m_low)
            fit(std::array{range->low, range->high});
        return;
    }
    fit(values);
    const double width = m_high - m_low;
    const bool hasStart = axis.from && shows(*axis.from);
    if (hasStart) {
        m_low = warp(*axis.from);
        m_high = m_high > m_low ? m_high : m_low + std::max(width, std::abs(m_low) / 10);
    }
    if (axis.to && shows(*axis.to) && (!hasStart || warp(*axis.to) > m_low)) {
        m_high = warp(*axis.to);
        m_low = m_high > m_low ? m_low : m_high - std::max(width, std::abs(m_high) / 10);
    }
}

void Scale::fit(std::span<const double> values)
{
    std::vector<double> warped;
    for (const double value : values)
        if (shows(value))
            warped.push_back(warp(value));
    if (warped.empty())
        return;
    m_low = std::ranges::min(warped);
    m_high = std::ranges::max(warped);
    const bool fromZero = !m_logarithmic && m_low >= 0 && m_quantity != Quantity::Size && m_quantity != Quantity::Ratio;
    if (fromZero)
        m_low = 0;
    const double linearLeast =
        m_high == m_low ? std::max(std::abs(m_high) / 10, m_quantity == Quantity::Share && m_high == 0 ? 1 : 1e-12) : 0;
    const double least = m_logarithmic ? 0.15 : linearLeast;
    const double margin = std::max((m_high - m_low) * (m_quantity == Quantity::Size ? 0.02 : 0.06), least);
    m_low -= fromZero ? 0 : margin;
    m_high += margin;
}

bool Scale::shows(double value) const
{
    return std::abs(value) < largestShown &&
           (!m_logarithmic || value > 1 / largestShown || m_quantity == Quantity::Size);
}

/// On a logarithmic size axis, 0 B lies one doubling to the left of 1 B.
double Scale::warp(double value) const
{
    if (!m_logarithmic)
        return value;
    return m_quantity == Quantity::Size && value < 1 ? value - 1 : std::log2(value);
}

double Scale::valueAt(double position) const
{
    const double warped = std::lerp(m_low, m_high, position);
    if (!m_logarithmic)
        return warped;
    return m_quantity == Quantity::Size && warped < 0 ? warped + 1 : std::exp2(warped);
}

std::vector<double> Scale::tickValues(int most) const
{
    const Interval range{valueAt(0), valueAt(1)};
    const bool binary = m_quantity == Quantity::Size || (m_logarithmic && m_quantity == Quantity::Count);
    // A thin strip has room for zero and one round value on each side.
    if (m_quantity == Quantity::Share && most <= 3 && range.low < 0 && range.high > 0) {
        const double reach = std::max(-range.low, range.high);
        const double step = roundStep(reach / (roundStep(reach / 2, false) <= reach ? 2 : 2.5), false);
        return multiplesOf(step, {std::max(range.low, -step), std::min(range.high, step)});
    }
    if (!m_logarithmic || m_high - m_low < 2) {
        const double unit = m_quantity == Quantity::Seconds && !m_logarithmic ? timeUnitFor(range.high).first : 1;
        const double step = unit * roundStep((range.high - range.low) / unit / most, binary);
        return multiplesOf(m_quantity == Quantity::Count ? std::max(step, 1.0) : step, range);
    }
    std::vector<double> values;
    if (binary) {
        // Steps of 1, 2, 5 or 10 doublings all land on 1 KiB and 1 MiB.
        const double step = std::max(roundStep((m_high - m_low) / most, false), 1.0);
        for (const double exponent : multiplesOf(step, {std::max(m_low, 0.0), m_high}))
            values.push_back(std::exp2(exponent));
        if (m_low <= -1 && m_quantity == Quantity::Size) {
            if (!values.empty() && m_high - m_low > 2.5 * most)
                values.erase(values.begin());
            values.insert(values.begin(), 0);
        }
        return values;
    }
    const double decades = (m_high - m_low) / std::log2(10);
    std::vector mantissas = {1};
    if (decades < 1.2 && most >= 5)
        mantissas = {1, 2, 3, 5, 7};
    else if (decades * 3 <= most || decades < 1.2)
        mantissas = {1, 2, 5};
    else if (decades * 2 <= most)
        mantissas = {1, 3};
    for (const double exponent :
         multiplesOf(std::ceil(decades / most), {std::log10(range.low) - 1, std::log10(range.high) + 1e-9}))
        for (const int mantissa : mantissas)
            if (const double value = mantissa * std::pow(10, exponent);
                value >= range.low * (1 - 1e-9) && value <= range.high * (1 + 1e-9))
                values.push_back(value);
    return values;
}

std::vector<Tick> Scale::ticksInUnit(int most) const
{
    // Sizes keep their powers of two. Other values must be round in the unit, which may count bits.
    const bool isSize = m_quantity == Quantity::Size;
    const double worth = isSize ? 1 : m_unit->worth;
    const Scale plain({.quantity = isSize ? Quantity::Size : Quantity::Ratio,
                       .logarithmic = m_logarithmic,
                       .range = Interval{valueAt(0) / worth, valueAt(1) / worth}},
                      {});
    auto values = plain.tickValues(most);
    for (int more = most + 1; values.size() == 1 && more <= 6; ++more)
        values = plain.tickValues(more);
    std::vector<Tick> ticks;
    for (const double value : values) {
        const double number = value * worth / m_unit->worth;
        // 8 B is exactly 1/128 KiB, which a short decimal cannot say.
        const bool isBinaryFraction = isSize && m_logarithmic && number > 0 && number < 1 && m_high - m_low >= 2 &&
                                      std::has_single_bit(static_cast<std::uint64_t>(m_unit->worth));
        if (isBinaryFraction)
            ticks.push_back({positionOf(value), fmt::format("1/{:.0f}", 1 / number)});
        else if (value >= 0 || !isSize)
            ticks.push_back({positionOf(value * worth), fmt::format("{:.{}g}", number, isSize && number < 1 ? 3 : 10)});
    }
    return ticks;
}

std::vector<Tick> Scale::ticks(int most) const
{
    if (m_unit)
        return ticksInUnit(std::max(most, 2));
    std::vector<Tick> ticks;
    ticks.reserve(m_names.size());
    for (const auto& name : m_names)
        ticks.push_back({positionOf(static_cast<double>(ticks.size())), name});
    if (m_quantity == Quantity::Date)
        for (auto& [time, label] : dateTicks({valueAt(0), valueAt(1)}, std::max(most, 2)))
            ticks.push_back({positionOf(time), std::move(label)});
    if (!ticks.empty() || m_quantity == Quantity::Date)
        return ticks;
    const auto [unit, symbol] = timeUnitFor(m_quantity == Quantity::Seconds && !m_logarithmic ? valueAt(1) : 0);
    auto values = tickValues(std::max(most, 2));
    // One tick gives no scale.
    for (int more = std::max(most, 2) + 1; values.size() == 1 && more <= 6; ++more)
        values = tickValues(more);
    for (const double value : values) {
        Tick tick{positionOf(value), symbol != nullptr ? fmt::format("{:g} {}", value / unit, symbol)
                                                       : withoutTrailingZeros(formatValue(m_quantity, value))};
        // Zoomed far in, three digits no longer tell ticks apart.
        if ((ticks.empty() || tick.label != ticks.back().label) && (value >= 0 || m_quantity != Quantity::Size))
            ticks.push_back(std::move(tick));
    }
    return ticks;
}

} // namespace mpilens
