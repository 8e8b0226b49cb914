// Holds the values of a table against physics: for the units that it does not state, and for times that are totals.
#include "core/analysis/statistics.h"
#include "core/formats/table/table.h"

#include <algorithm>
#include <cmath>
#include <fmt/format.h>
#include <map>

namespace mpilens::formats
{
namespace
{

/// A column's median value at the smallest and at the largest size.
struct Ends {
    double first = NAN;
    double last = NAN;
    double largestSize = 0;
};

/// Times are divided as the guess says.
Ends endsOf(const TableGuess& guess, std::size_t column)
{
    const auto sizes = valuesOf(guess, columnWith(guess, ColumnRole::Size));
    const auto values = valuesOf(guess, column);
    const std::size_t counted = columnWith(guess, ColumnRole::Iterations);
    const bool timed = dimensionOf(guess.columns[column].role) == Dimension::Time;
    const auto counts = timed && counted < guess.columns.size() ? valuesOf(guess, counted)
                                                                : std::vector(sizes.size(), timed ? guess.divisor : 1);
    std::map<double, std::vector<double>> bySize;
    for (std::size_t row = 0; row < sizes.size(); ++row)
        if (sizes[row] >= 0 && values[row] > 0 && counts[row] > 0)
            bySize[sizes[row]].push_back(values[row] / counts[row]);
    if (bySize.empty())
        return {};
    return {median(bySize.begin()->second), median(bySize.rbegin()->second), bySize.rbegin()->first};
}

/// Whether a machine could have measured these times, if their unit is so many seconds.
bool arePossibleTimes(const Ends& times, double unit)
{
    const bool tooFast = times.first * unit < 0.05e-6 || times.largestSize > 150e9 * times.last * unit;
    return !tooFast;
}

/// Microseconds, or seconds if that is impossible. Empty if that is not what clusters measure, and another unit is.
std::string plausibleTimeUnit(const Ends& times)
{
    const auto isUsual = [&](double unit) {
        const double bandwidth = times.largestSize / (times.last * unit);
        return times.largestSize >= 256 * kibibyte && times.first * unit > 0.1e-6 && times.first * unit < 100e-6 &&
               bandwidth > 100e6 && bandwidth < 100e9;
    };
    const double unit = arePossibleTimes(times, 1e-6) ? 1e-6 : 1;
    if (!isUsual(unit) && (isUsual(1e-3) || isUsual(1e-9)))
        return {};
    return unit == 1 ? "s" : "us";
}

/// The unit of `unknown` that makes size = time × bandwidth, give or take a round trip; empty if none does.
std::string balancingUnit(const TableGuess& guess, std::size_t known, std::size_t unknown)
{
    const Ends ends = endsOf(guess, unknown);
    const double needed = ends.largestSize / ends.last / endsOf(guess, known).last;
    const auto unitWithin = [&](double factor, std::initializer_list<const char*> units) -> std::string {
        for (const auto* unit : units)
            for (const double trips : {1.0, 2.0, 0.5})
                if (unitNamed(unit)->dimension == dimensionOf(guess.columns[unknown].role) &&
                    std::abs(std::log(trips * needed / unitNamed(unit)->scale.value())) < std::log(factor))
                    return unit;
        return {};
    };
    // A bandwidth from a test of its own is only near to size / time, and cannot show a binary prefix.
    const std::string binary = unitWithin(1.004, {"KiB/s", "MiB/s", "GiB/s"});
    return !binary.empty()
               ? binary
               : unitWithin(1.3, {"s", "ms", "us", "ns", "B/s", "kB/s", "MB/s", "GB/s", "Mbit/s", "Gbit/s"});
}

/// Applies the options. Where every cell has its own unit, the first stands for the column.
void takeStatedUnit(TableGuess& guess, std::size_t i, const ReadOptions& options)
{
    TableColumn& column = guess.columns[i];
    const Dimension dimension = dimensionOf(column.role);
    const auto fits = [&](std::string_view unit) {
        return unit == exponentUnit ? dimension == Dimension::Size
                                    : unitNamed(unit) && unitNamed(unit)->dimension == dimension;
    };
    std::string stated = dimension == Dimension::Size ? options.sizeUnit : options.timeUnit;
    if (dimension == Dimension::Bandwidth)
        stated = options.bandwidthUnit;
    if (i < options.columns.size() && !options.columns[i].unit.empty())
        stated = options.columns[i].unit;
    if (!stated.empty() && !fits(stated))
        guess.problem = fmt::format("'{}' is not a unit for {}. Units are written like KiB, us and MB/s", stated,
                                    columnLabel(guess, i));
    if (!stated.empty() || !fits(column.unit))
        column.unit = stated;
    if (column.unit.empty() && dimension == Dimension::Size)
        column.unit = "B";
    std::vector<std::string_view> own;
    for (const Cells& row : guess.rows)
        if (const auto quantity = quantityIn(row[i]))
            own.push_back(quantity->unit);
    if (!column.unit.empty() || std::ranges::none_of(own, fits))
        return;
    column.unit = *std::ranges::find_if(own, fits);
    if (std::ranges::any_of(own, &std::string_view::empty))
        guess.problem = fmt::format("only some cells of {} have a unit. Give that of the others with --{}-unit",
                                    columnLabel(guess, i), dimension == Dimension::Time ? "time" : "bandwidth");
}

void guessUnit(TableGuess& guess, std::size_t i, const Heading& title)
{
    auto& columns = guess.columns;
    const Dimension dimension = dimensionOf(columns[i].role);
    const auto withUnit = [&](bool same) -> std::size_t {
        return std::ranges::find_if(columns,
                                    [&](const TableColumn& other) {
                                        return dimensionOf(other.role) > Dimension::Size && !other.unit.empty() &&
                                               (dimensionOf(other.role) == dimension) == same;
                                    }) -
               columns.begin();
    };
    std::string unit;
    if (const std::size_t counterpart = withUnit(false); counterpart < columns.size())
        unit = balancingUnit(guess, counterpart, i);
    if (const std::size_t sibling = withUnit(true); unit.empty() && sibling < columns.size())
        unit = columns[sibling].unit;
    if (unit.empty() && unitNamed(title.unit) && unitNamed(title.unit)->dimension == dimension)
        unit = title.unit;
    if (unit.empty() && dimension == Dimension::Time)
        unit = plausibleTimeUnit(endsOf(guess, i));
    if (unit.empty())
        guess.problem = fmt::format(
            "{} has no unit, and its values fit several. Give it with --{}", columnLabel(guess, i),
            dimension == Dimension::Time ? "time-unit, such as ms or ns" : "bandwidth-unit, such as MB/s or Gbit/s");
    columns[i].unit = unit;
    columns[i].guessed = true;
    columns[i].unitGuessed = true;
}

/// A time beside a count of operations is that of one if its heading says so, if a bandwidth agrees with it, or if a
/// share of it would be impossibly short. This question replaces one about the unit, which its answer may settle.
void askAboutTotals(TableGuess& guess, const Heading& title, std::optional<std::size_t> counts)
{
    const auto extentOf = [&](const TableColumn& column) {
        const Extent own = readHeading(column.heading).extent;
        return own == Extent::Unstated && title.extent == Extent::Many ? Extent::Many : own;
    };
    const auto isPart = [&](const TableColumn& one) {
        return one.role == ColumnRole::Time && extentOf(one) != Extent::Many;
    };
    const bool hasParts = std::ranges::any_of(guess.columns, isPart);
    for (TableColumn& column : guess.columns)
        if (hasParts && counts && column.role == ColumnRole::Time && !isPart(column))
            column.role = ColumnRole::Other;
    const std::size_t time = columnWith(guess, ColumnRole::Time);
    if (time == guess.columns.size() || extentOf(guess.columns[time]) == Extent::One)
        return;
    if (!counts) {
        if (!hasParts)
            guess.problem =
                fmt::format("{} is a total. Give the number of operations with --divide-by N, which may be 1",
                            columnLabel(guess, time));
        return;
    }
    const Ends whole = endsOf(guess, time);
    const Ends count = endsOf(guess, *counts);
    const double ratio = bandwidthOverImplied(guess, columnWith(guess, ColumnRole::Bandwidth), time).value_or(0);
    if ((ratio < 0.4 || ratio > 2.5) &&
        arePossibleTimes({whole.first / count.first, whole.last / count.last, whole.largestSize}, 1))
        guess.problem = fmt::format("{0} may be the time of one operation, or of as many as {1} counts. Say which with "
                                    "--divide-by 1 or --divide-by {1}",
                                    columnLabel(guess, time), columnLabel(guess, *counts));
}

} // namespace

void guessUnits(TableGuess& guess, const Heading& title, const ReadOptions& options)
{
    auto& columns = guess.columns;
    const auto divisor = scaled(options.divideBy);
    const bool asks = options.divideBy.empty() && options.columns.empty();
    guess.divisor = divisor.value_or(1);
    if (guess.divisor < 1e-3)
        guess.problem = "--divide-by needs a positive number, or the heading of a column";
    // Only the user makes a column divide the times. Counts that begin at 0 or 1 number the repeats.
    std::optional<std::size_t> counts;
    for (std::size_t i = 0; i < columns.size(); ++i) {
        if (columns[i].role == ColumnRole::Iterations && (asks || divisor)) {
            counts = !counts && valuesOf(guess, i).front() > 1 ? i : counts;
            columns[i].role = ColumnRole::Other;
        } else if (dimensionOf(columns[i].role) != Dimension::None) {
            takeStatedUnit(guess, i, options);
        }
    }
    for (const Dimension dimension : {Dimension::Time, Dimension::Bandwidth})
        for (std::size_t i = 0; i < columns.size() && guess.problem.empty(); ++i)
            if (dimensionOf(columns[i].role) == dimension && columns[i].unit.empty())
                guessUnit(guess, i, title);
    if (asks)
        askAboutTotals(guess, title, counts);
}

std::optional<double> bandwidthOverImplied(const TableGuess& guess, std::size_t rate, std::size_t time)
{
    if (time == guess.columns.size() || rate == guess.columns.size())
        return std::nullopt;
    const Ends times = endsOf(guess, time);
    const Ends rates = endsOf(guess, rate);
    const double ratio = rates.last * times.last / times.largestSize;
    return std::isnormal(ratio) && rates.largestSize == times.largestSize ? std::optional(ratio) : std::nullopt;
}

} // namespace mpilens::formats
