#include "core/analysis/statistics.h"
#include "core/formats/table/table.h"

#include <algorithm>
#include <cmath>
#include <fmt/format.h>

namespace mpilens::formats
{
namespace
{

using Values = std::vector<double>;

double worthOf(const std::string& unit)
{
    const UnitScale scale = unitNamed(unit)->scale;
    return scale.factor * std::pow(10.0, scale.powerOfTen);
}

/// Microseconds, unless that would be faster than machines are: then seconds.
std::string plausibleTimeUnit(const Values& sizes, const Values& times)
{
    constexpr double shortestMicroseconds = 0.05;
    constexpr double mostBytesPerMicrosecond = 150e3;
    for (std::size_t i = 0; i < times.size(); ++i)
        if (times[i] > 0 && (times[i] < shortestMicroseconds || sizes[i] / times[i] > mostBytesPerMicrosecond))
            return "s";
    return "us";
}

/// The unit that makes size = time × bandwidth, give or take a round trip; empty if none does.
std::string balancingUnit(const Values& sizes, const Values& known, const Values& unknown,
                          std::initializer_list<const char*> units)
{
    Values needed;
    for (std::size_t i = 0; i < sizes.size(); ++i)
        if (const double worth = sizes[i] / known[i] / unknown[i]; std::isnormal(worth) && worth > 0)
            needed.push_back(worth);
    if (needed.empty())
        return {};
    const double worth = median(std::move(needed));
    std::string best;
    double least = 0.1;
    for (const double trips : {1.0, 2.0, 0.5}) {
        for (const auto* unit : units) {
            if (const double distance = std::abs(std::log(trips * worth / worthOf(unit))); distance < least - 0.005) {
                least = distance;
                best = unit;
            }
        }
    }
    return best;
}

} // namespace

Dimension dimensionOf(ColumnRole role)
{
    if (role == ColumnRole::Time || role == ColumnRole::Minimum || role == ColumnRole::Maximum)
        return Dimension::Time;
    if (role == ColumnRole::Size)
        return Dimension::Size;
    return role == ColumnRole::Bandwidth ? Dimension::Bandwidth : Dimension::None;
}

void guessUnits(TableGuess& guess, const std::vector<Values>& values, const ReadOptions& options)
{
    auto& columns = guess.columns;
    for (std::size_t i = 0; i < columns.size(); ++i) {
        const Dimension dimension = dimensionOf(columns[i].role);
        if (dimension == Dimension::None)
            continue;
        const auto fits = [&](const std::string& unit) {
            return unitNamed(unit) && unitNamed(unit)->dimension == dimension;
        };
        std::string stated = dimension == Dimension::Size ? options.sizeUnit : options.timeUnit;
        if (dimension == Dimension::Bandwidth)
            stated = options.bandwidthUnit;
        if (i < options.columns.size() && !options.columns[i].unit.empty())
            stated = options.columns[i].unit;
        if (!stated.empty() && !fits(stated)) {
            guess.problem = fmt::format("'{}' is not a unit for {}. Units are written like KiB, us and MB/s", stated,
                                        columnLabel(guess, i));
            return;
        }
        if (!stated.empty() || !fits(columns[i].unit))
            columns[i].unit = stated;
    }

    const auto find = [&](Dimension dimension, bool withUnit) -> std::size_t {
        return std::ranges::find_if(columns,
                                    [&](const TableColumn& column) {
                                        return dimensionOf(column.role) == dimension &&
                                               (!withUnit || !column.unit.empty());
                                    }) -
               columns.begin();
    };
    // The values of cells with a unit of their own are in SI already.
    const auto inSi = [&](std::size_t column) {
        Values result = values[column];
        for (std::size_t row = 0; row < result.size(); ++row)
            if (quantityIn(guess.rows[row][column]).value_or(Quantity{}).unit.empty())
                result[row] *= worthOf(columns[column].unit);
        return result;
    };
    const std::size_t size = find(Dimension::Size, false);
    if (columns[size].unit.empty())
        columns[size].unit = "B";
    const Values sizes = inSi(size);

    for (std::size_t i = 0; i < columns.size(); ++i) {
        if (dimensionOf(columns[i].role) != Dimension::Time || !columns[i].unit.empty())
            continue;
        std::string unit;
        if (const auto rate = find(Dimension::Bandwidth, true); rate < columns.size())
            unit = balancingUnit(sizes, inSi(rate), values[i], {"s", "ms", "us", "ns"});
        if (const auto time = find(Dimension::Time, true); unit.empty() && time < columns.size())
            unit = columns[time].unit;
        columns[i].unit = unit.empty() ? plausibleTimeUnit(sizes, values[i]) : unit;
        columns[i].guessed = true;
        columns[i].unitGuessed = true;
    }
    for (std::size_t i = 0; i < columns.size(); ++i) {
        if (columns[i].role != ColumnRole::Bandwidth || !columns[i].unit.empty())
            continue;
        std::string unit;
        if (const auto time = find(Dimension::Time, true); time < columns.size())
            unit = balancingUnit(sizes, inSi(time), values[i],
                                 {"B/s", "kB/s", "MB/s", "GB/s", "KiB/s", "MiB/s", "GiB/s", "Mbit/s", "Gbit/s"});
        const bool huge = std::ranges::any_of(values[i], [](double value) { return value > 2e6; });
        if (unit.empty())
            unit = huge ? "B/s" : "MB/s";
        columns[i].unit = unit;
        columns[i].guessed = true;
        columns[i].unitGuessed = true;
    }
}

} // namespace mpilens::formats
