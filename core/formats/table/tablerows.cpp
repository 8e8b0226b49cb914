#include "core/formats/table/tablerows.h"

#include "core/base/text.h"
#include "core/formats/lines.h"
#include "core/formats/table/heading.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace mpilens::formats
{
namespace
{

bool isTwice(const TableGuess& guess, std::size_t column, std::size_t other)
{
    const auto value = [&](const Cells& row, std::size_t i) {
        return valueOf(quantityIn(row[i]).value_or(Quantity{}).number, guess.decimalMark,
                       unitNamed(guess.columns[i].unit)->scale)
            .value_or(0);
    };
    return guess.rows.size() > 2 && std::ranges::all_of(guess.rows, [&](const Cells& row) {
               return std::abs(value(row, column) / value(row, other) - 2) < 0.005;
           });
}

std::vector<Measure> measuresOf(const TableGuess& guess)
{
    std::map<ColumnRole, std::vector<std::size_t>> byRole;
    for (std::size_t i = 0; i < guess.columns.size(); ++i)
        byRole[guess.columns[i].role].push_back(i);
    const auto measure = [&](std::size_t column) {
        const Heading heading = readHeading(guess.columns[column].heading);
        return Measure{heading.name.empty() ? fmt::format("column {}", column + 1) : heading.name,
                       {heading.span, heading.statistic}};
    };
    const auto& times = byRole[ColumnRole::Time];
    const bool repeats = times.size() > 1 && std::ranges::all_of(times, [&](std::size_t i) {
                             const std::string& heading = guess.columns[i].heading;
                             return heading.empty() ? times.size() > 4 : readHeading(heading).repeat;
                         });
    std::vector<Measure> measures;
    for (const std::size_t column : times) {
        if (measures.empty() || !repeats)
            measures.push_back(repeats ? Measure{"time"} : measure(column));
        measures.back().times.push_back(column);
    }
    for (std::size_t i = 0; i < 2 && measures.size() == 2; ++i) {
        if (isTwice(guess, times[i], times[1 - i])) {
            measures[i].traits.span = Span::RoundTrip;
            measures[1 - i].traits.span = Span::OneWay;
        }
    }
    // As many minima, maxima or bandwidths as times go with them in order, and a single one with the first.
    const auto attach = [&](ColumnRole role, std::optional<std::size_t> Measure::* slot) {
        const auto& columns = byRole[role];
        const bool paired = !times.empty() && (columns.size() == 1 || columns.size() == measures.size());
        for (std::size_t i = 0; paired && i < columns.size(); ++i)
            measures[i].*slot = columns[i];
        return paired;
    };
    attach(ColumnRole::Minimum, &Measure::minimum);
    attach(ColumnRole::Maximum, &Measure::maximum);
    if (!attach(ColumnRole::Bandwidth, &Measure::bandwidth))
        for (const std::size_t column : byRole[ColumnRole::Bandwidth])
            measures.emplace_back(measure(column)).bandwidth = column;
    return measures;
}

} // namespace

TableRows::TableRows(const TableGuess& guess, Collector& collector)
    : m_guess(guess), m_out(collector), m_measures(measuresOf(guess)), m_values(guess.columns.size())
{
    std::vector<bool> used(guess.columns.size());
    for (const Measure& measure : m_measures)
        for (const auto column : {measure.minimum, measure.maximum, measure.bandwidth})
            if (column)
                used[*column] = true;
    for (std::size_t i = 0; i < guess.columns.size(); ++i) {
        const TableColumn& column = guess.columns[i];
        m_units.push_back(unitNamed(column.unit).value_or(NamedUnit{}));
        if (column.role == ColumnRole::Size)
            m_size = i;
        else if (column.role == ColumnRole::Key || column.role == ColumnRole::Ranks)
            m_keys.push_back(i);
        else if (column.role != ColumnRole::Time && column.role != ColumnRole::Skip && !used[i])
            m_further.emplace_back(i, furtherName(i));
    }
}

void TableRows::setTitle(std::string_view text)
{
    constexpr std::string_view marks = "#%/=-*:,;|\" \t";
    text.remove_prefix(std::min(text.find_first_not_of(marks), text.size()));
    if (!text.empty())
        m_nextTitle = text.substr(0, std::min<std::size_t>(text.find_last_not_of(marks) + 1, 120));
}

bool TableRows::add(const Cells& cells, long line)
{
    for (std::size_t i = 0; i < cells.size(); ++i)
        m_values[i] = valueAt(cells[i], i);
    // A size in MiB is often printed to a few digits only.
    const double size = m_values[m_size].value_or(-1);
    if (size < 0 || size > 0x1p53 || (size != std::floor(size) && m_units[m_size].scale.factor == 1))
        return false;
    const Bytes bytes = std::llround(size);
    std::string key;
    for (const std::size_t column : m_keys)
        key.append(cells[column]).push_back('\n');
    startBlockIfTitled(key, bytes);

    auto& builders = m_block[key];
    builders.resize(m_measures.size());
    bool counted = false;
    for (std::size_t m = 0; m < m_measures.size(); ++m) {
        auto point = pointOf(m_measures[m], cells, line);
        if (!point)
            continue;
        point->bytes = bytes;
        if (!builders[m])
            builders[m] = &start(m_measures[m], cells, line);
        builders[m]->add(std::move(*point));
        counted = true;
    }
    m_out.countRows(counted ? 1 : 0);
    return true;
}

void TableRows::finish()
{
    for (const auto& [builder, title] : m_titles)
        if (m_blocks > 1 && !title.empty())
            builder->series.name =
                m_measures.size() == 1 && m_keys.empty() ? title : title + ", " + builder->series.name;
}

std::string TableRows::furtherName(std::size_t column) const
{
    std::string name = columnName(readHeading(m_guess.columns[column].heading).name);
    if (name.empty())
        name = fmt::format("column_{}", column + 1);
    constexpr std::string_view suffixes[] = {"", "_bytes", "_s", "_Bps"};
    const auto suffix = suffixes[static_cast<int>(m_units[column].dimension)];
    name += name.ends_with(suffix) ? "" : suffix;
    // These name other things in an export.
    const bool taken = holds(" file series benchmark ranks bytes time_s bandwidth_Bps samples sample launch round "
                             "span statistic clock transfers min_s mean_s max_s median_s ",
                             fmt::format(" {} ", name)) ||
                       name.starts_with("repeat_") || name.starts_with("setting_") ||
                       std::ranges::any_of(m_further, [&](const auto& further) { return further.second == name; });
    return taken ? fmt::format("column_{}_{}", column + 1, name) : name;
}

std::optional<double> TableRows::valueAt(const std::string& cell, std::size_t column) const
{
    // Nearly every cell is a plain number.
    if (m_guess.decimalMark == '.' && !cell.empty() && isDigit(cell.front()) && isDigit(cell.back()))
        if (const auto plain = scaled(cell, m_units[column].scale);
            plain && (column != m_size || *plain == std::floor(*plain)))
            return plain;
    const auto quantity = quantityIn(cell);
    if (!quantity)
        return std::nullopt;
    NamedUnit unit = m_units[column];
    if (!quantity->unit.empty()) {
        unit = *unitNamed(quantity->unit);
        if (unit.dimension != m_units[column].dimension)
            return std::nullopt;
    }
    const auto value = valueOf(quantity->number, m_guess.decimalMark, unit.scale);
    // Bytes are whole, so the mark in "1.024" or "1,024" groups thousands.
    if (column == m_size && value && unit.scale.factor == 1 && *value != std::floor(*value))
        return valueOf(quantity->number, m_guess.decimalMark == '.' ? ',' : '.');
    return value;
}

void TableRows::startBlockIfTitled(const std::string& key, Bytes bytes)
{
    if (m_blocks > 0 && m_nextTitle.empty())
        return;
    const std::string title = std::exchange(m_nextTitle, {});
    const auto known = m_block.find(key);
    const auto restarts = [&](const SeriesBuilder* builder) {
        return builder && builder->series.points.size() > 1 && bytes <= builder->series.points.front().bytes;
    };
    if (m_blocks == 0 || (title != m_title && known != m_block.end() && std::ranges::any_of(known->second, restarts))) {
        m_block.clear();
        m_title = title;
        ++m_blocks;
    }
}

std::optional<Point> TableRows::pointOf(const Measure& measure, const Cells& cells, long line)
{
    const bool halve = m_out.options().roundTrip && measure.traits.span != Span::OneWay;
    const auto number = [&](std::optional<std::size_t> column) {
        return column && m_values[*column] >= 0 ? m_values[*column] : std::nullopt;
    };
    const auto time = [&](std::optional<std::size_t> column) {
        const auto seconds = number(column);
        return seconds && halve ? *seconds / 2 : seconds;
    };
    Point point{.reported = {.minimum = time(measure.minimum),
                             .maximum = time(measure.maximum),
                             .bandwidth = number(measure.bandwidth)}};
    for (const std::size_t column : measure.times) {
        const auto seconds = time(column);
        if (seconds && halve)
            point.columns["round_trip_s"].push_back(2 * *seconds);
        if (seconds && measure.times.size() > 1)
            point.samples.push_back({*seconds});
        else if (seconds)
            point.reported.time = seconds;
        else
            reportMissing(cells[column], line);
    }
    if (measure.times.empty() && !point.reported.bandwidth)
        reportMissing(cells[*measure.bandwidth], line);
    if (point.samples.empty() && !point.reported.time && !(measure.times.empty() && point.reported.bandwidth))
        return std::nullopt;
    for (const auto& [column, name] : m_further) {
        if (m_values[column])
            point.columns[name].push_back(*m_values[column]);
        else if (!cells[column].empty())
            point.notes[name] = cells[column];
    }
    return point;
}

void TableRows::reportMissing(const std::string& cell, long line)
{
    if (std::ranges::any_of(cell, isDigit))
        m_out.notUnderstood(line);
    else
        m_out.gap(line);
}

SeriesBuilder& TableRows::start(const Measure& measure, const Cells& cells, long line)
{
    Series series{.traits = measure.traits};
    if (m_out.options().roundTrip && !measure.times.empty())
        series.traits.span = Span::OneWay;
    series.transfers = series.traits.span == Span::RoundTrip ? 2 : 1;
    if (const TableColumn& column = m_guess.columns[measure.times.empty() ? *measure.bandwidth : measure.times.front()];
        column.unitGuessed)
        series.guessedUnit = column.unit;
    std::vector<std::string> parts;
    if (m_measures.size() > 1 || m_keys.empty())
        parts.push_back(measure.name);
    for (const std::size_t column : m_keys) {
        const TableColumn& key = m_guess.columns[column];
        const std::string name = key.heading.empty() ? fmt::format("column {}", column + 1) : key.heading;
        if (key.role == ColumnRole::Ranks && m_values[column] >= 1 && m_values[column] < 1e9) {
            series.ranks = static_cast<int>(*m_values[column]);
            parts.push_back(ranksSuffix(series.ranks).substr(2));
        } else if (!cells[column].empty()) {
            series.settings[lowerCase(name)] = cells[column];
            parts.push_back(m_values[column] ? fmt::format("{} {}", name, cells[column]) : cells[column]);
        }
    }
    series.name = parts.empty() ? measure.name : joined(parts, ", ");
    SeriesBuilder& builder = m_out.start(std::move(series), line);
    m_titles.emplace_back(&builder, m_title);
    return builder;
}

} // namespace mpilens::formats
