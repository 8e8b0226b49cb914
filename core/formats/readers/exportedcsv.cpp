// Our own CSV exports, also after a spreadsheet has saved them with another separator.
#include "core/base/cancellation.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/formats/exporters.h"
#include "core/formats/readers/reader.h"
#include "core/formats/table/cells.h"
#include "core/result/validation.h"

#include <algorithm>
#include <cmath>
#include <fmt/ranges.h>
#include <utility>

namespace mpilens::formats
{
namespace
{

enum ExportedColumn : std::size_t { File, Name, BenchmarkName, Ranks, Size, Time, Bandwidth, FirstFurther };

std::string exportedLabel(const std::string& cell)
{
    return cell.substr(cell.starts_with('\'') ? 1 : 0);
}

std::optional<double> exportedNumber(const std::string& cell, char separator)
{
    return valueOf(cell, separator != ',' && holds(cell, ",") ? ',' : '.');
}

std::optional<Bytes> exportedCount(const std::string& cell)
{
    const auto count = valueOf(cell, holds(cell, ",") ? '.' : ',');
    return count >= 0 && count <= 0x1p53 && count == std::floor(*count) ? std::optional<Bytes>(*count) : std::nullopt;
}

/// The rows under pairsHeader, with or without originColumns.
class ExportedPairs
{
public:
    ExportedPairs(std::size_t columns, char separator, Collector& collector)
        : m_columns(columns), m_separator(separator), m_out(collector)
    {
    }

    bool add(const Cells& cells, long /*line*/)
    {
        enum Column { Map = 1, From, To, Latency, Rate, LatencyBytes, RateBytes, Readings, Between, FromHost, ToHost };
        if (cells.size() != m_columns || cells[From] == cells[To])
            return false;
        if (m_maps.empty()) {
            Origin origin;
            for (std::size_t column = ToHost + 1; column < cells.size(); ++column)
                takeOriginCell(originColumns.at(column - ToHost - 1), exportedLabel(cells[column]), origin);
            m_out.noteOrigin(origin);
        }
        PairReading reading{0, 1, exportedNumber(cells[Latency], m_separator).value_or(0),
                            exportedNumber(cells[Rate], m_separator).value_or(0)};
        if (!isValid(reading, 2))
            return false;
        const auto [place, isNew] = m_maps.try_emplace({exportedLabel(cells[File]), exportedLabel(cells[Map])});
        Builder& builder = place->second;
        if (isNew)
            builder.map = {.name = place->first.second,
                           .ofNodes = cells[Between] == "nodes",
                           .latencyBytes = exportedCount(cells[LatencyBytes]).value_or(0),
                           .bandwidthBytes = exportedCount(cells[RateBytes]).value_or(0)};
        reading.from = builder.endNamed(exportedLabel(cells[From]), rankCount(cells[FromHost]));
        reading.to = builder.endNamed(exportedLabel(cells[To]), rankCount(cells[ToHost]));
        if (builder.ends.size() > maxPairEnds)
            throw InputError("{}: a map of pairs has more than {} nodes or ranks. Split it.", m_out.source(),
                             maxPairEnds);
        if (reading.from == reading.to)
            return false;
        // Only the better values were exported. The engine measures a pair twice at most.
        builder.map.readings.insert(builder.map.readings.end(), rankCount(cells[Readings]) > 1 ? 2 : 1, reading);
        m_out.countRows();
        return true;
    }

    void finish()
    {
        for (auto& [key, builder] : m_maps) {
            if (m_maps.begin()->first.first != m_maps.rbegin()->first.first)
                builder.map.name = fmt::format("{}: {}", key.first, key.second);
            if (!builder.map.readings.empty())
                m_out.add(std::move(builder.map));
        }
    }

private:
    struct Builder {
        PairMap map;
        std::map<std::string, int> ends;

        int endNamed(const std::string& name, int host)
        {
            const auto [end, isNew] = ends.try_emplace(name, ends.size());
            if (isNew) {
                map.names.push_back(name);
                map.hosts.push_back(host);
            }
            return end->second;
        }
    };

    std::size_t m_columns;
    char m_separator;
    Collector& m_out;
    std::map<std::pair<std::string, std::string>, Builder> m_maps;
};

class ExportedRows
{
public:
    ExportedRows(const Cells& header, char separator, Collector& collector) : m_separator(separator), m_out(collector)
    {
        std::ranges::transform(header, std::back_inserter(m_header), exportedLabel);
        const auto source = std::ranges::find_if(m_header.rbegin(), m_header.rend(), [](const std::string& name) {
            return name.ends_with(originColumns[1]);
        });
        m_firstOrigin = source == m_header.rend() ? m_header.size() : m_header.rend() - source - 2;
    }

    bool add(const Cells& cells, long line)
    {
        if (cells.size() != m_header.size())
            return false;
        const auto bytes = cells[Size].empty() ? 0 : exportedCount(cells[Size]);
        Point point{bytes.value_or(0), {}, {.time = number(cells[Time]), .bandwidth = number(cells[Bandwidth])}};
        if (!bytes ||
            !(point.reported.time ? point.reported.time >= 0 : cells[Time].empty() && point.reported.bandwidth))
            return false;
        Series series{.name = exportedLabel(cells[Name]),
                      .benchmark = exportedLabel(cells[BenchmarkName]),
                      .ranks = rankCount(cells[Ranks]),
                      .traits = {.size = sizeKindIf(!cells[Size].empty())}};
        series.origin.file = exportedLabel(cells[File]);
        SeriesBuilder*& builder = m_builders[{series.origin.file, series.name}];
        for (std::size_t i = FirstFurther; i < cells.size(); ++i) {
            const std::string_view name = m_header[i];
            if (i >= m_firstOrigin && i < m_firstOrigin + originColumns.size()) {
                if (builder == nullptr)
                    takeOriginCell(name.substr(name.starts_with(originPrefix) ? originPrefix.size() : 0),
                                   exportedLabel(cells[i]), series.origin);
            } else if (!cells[i].empty()) {
                takeCell(m_header[i], cells[i], series, point);
            }
        }
        if (!builder && m_firstOrigin < cells.size() && !cells[m_firstOrigin].empty() && series.origin.date.empty() &&
            !std::exchange(m_warnedOfDate, true))
            m_out.warn(fmt::format("line {}: '{}' is not read as a date. Save dates with the year first", line,
                                   cells[m_firstOrigin]));
        if (builder && builder->series.hasSizes() != series.hasSizes())
            return false;
        if (point.columns.contains("sample"))
            makeSample(point, series);
        const bool ofKernels = series.traits.span == Span::PerKernel && point.reported.time;
        if (!builder)
            builder = &m_out.start(std::move(series), line);
        if (ofKernels)
            m_kernelRows[builder].push_back(std::move(point));
        else
            builder->add(std::move(point));
        m_out.countRows();
        return true;
    }

    void finish()
    {
        for (auto& [builder, rows] : m_kernelRows)
            addKernels(*builder, std::move(rows));
        // Series of several files are told apart by the file's name.
        if (!m_builders.empty() && m_builders.begin()->first.first != m_builders.rbegin()->first.first)
            for (const auto& [key, builder] : m_builders)
                builder->series.name = fmt::format("{}: {}", key.first, key.second);
    }

private:
    std::optional<double> number(const std::string& cell) const { return exportedNumber(cell, m_separator); }

    void takeCell(const std::string& name, const std::string& cell, Series& series, Point& point) const
    {
        const auto value = number(cell);
        if (name == "span") {
            series.traits.span = spanNamed(cell);
        } else if (name == "statistic") {
            series.traits.statistic = timeStatisticNamed(cell);
        } else if (name == "clock") {
            series.traits.clock = rankClockNamed(cell);
        } else if (name.starts_with("setting_")) {
            series.settings[name.substr(std::size("setting"))] = exportedLabel(cell);
        } else if (!value) {
            point.notes[name] = exportedLabel(cell);
        } else if (name == "transfers") {
            series.transfers = std::max(*value, 0.0);
        } else if (name == "min_s") {
            point.reported.minimum = value;
        } else if (name == "mean_s") {
            point.reported.mean = value;
        } else if (name == "max_s") {
            point.reported.maximum = value;
        } else if (name.starts_with("repeat_") && name.ends_with("_s")) {
            point.samples.push_back({*value});
        } else {
            point.columns[name.starts_with("repeat_") ? repeatBandwidth : name].push_back(*value);
        }
    }

    /// A timeline has a row for each kernel, in any order. Earlier releases wrote one row of medians over them.
    static void addKernels(SeriesBuilder& builder, std::vector<Point> rows)
    {
        const auto& columns = rows.front().columns;
        const bool isTimeline = rows.size() > 1 || (columns.contains("kernel") && columns.at("kernel")[0] == 0);
        for (Point& row : rows) {
            if (isTimeline)
                row.samples = {{*std::exchange(row.reported, {}).time}};
            builder.add(std::move(row));
        }
    }

    /// A row of the samples format.
    static void makeSample(Point& point, const Series& series)
    {
        const auto take = [&](const char* name, int defaultValue) {
            const auto column = point.columns.extract(name);
            return column ? static_cast<int>(std::clamp(column.mapped()[0], 0.0, 1e9)) : defaultValue;
        };
        take("sample", 0);
        const ReportedValues reported = std::exchange(point.reported, {});
        if (reported.time)
            point.samples.push_back({*reported.time, take("launch", 0), take("round", -1)});
        const double derived = series.transfers * static_cast<double>(point.bytes) / reported.time.value_or(0);
        if (reported.bandwidth && reported.bandwidth != derived)
            point.columns.try_emplace(repeatBandwidth, 1, *reported.bandwidth);
    }

    Cells m_header;
    std::size_t m_firstOrigin = 0; ///< The first of originColumns; past the header if it has none.
    bool m_warnedOfDate = false;
    char m_separator;
    Collector& m_out;
    std::map<std::pair<std::string, std::string>, SeriesBuilder*> m_builders;
    std::map<SeriesBuilder*, std::vector<Point>> m_kernelRows;
};

} // namespace

bool readExportedCsv(std::string_view text, Collector& collector)
{
    const auto place = text.substr(0, 4096).find("bandwidth_Bps");
    if (place == std::string_view::npos)
        return false;
    const std::size_t start = text.find_last_of("\r\n", place) + 1;
    const auto mark = text.find_first_of(",;\t", start);
    if (mark > place)
        return false;
    const char separator = text[mark];
    long line = std::count(text.begin(), text.begin() + start, '\n');
    text.remove_prefix(start);
    Cells cells;
    const auto nextRow = [&] {
        bool quoted = false;
        std::size_t end = 0;
        for (; end < text.size() && (quoted || (text[end] != '\n' && text[end] != '\r')); ++end)
            quoted = quoted != (text[end] == '"');
        splitCells(text.substr(0, end), separator, cells);
        line += 1 + std::count(text.begin(), text.begin() + end, '\n');
        text.remove_prefix(std::min(end + (text.substr(end).starts_with("\r\n") ? 2 : 1), text.size()));
    };
    nextRow();
    const Cells header = cells;
    const auto readRows = [&](auto rows) {
        collector.nameTool("mpilens export");
        while (!text.empty()) {
            throwIfCancelled();
            nextRow();
            if (!std::ranges::all_of(cells, &std::string::empty) && cells != header && !rows.add(cells, line))
                collector.notUnderstood(line);
        }
        rows.finish();
    };
    if (const std::string heading = joined(header, ",");
        heading == fmt::format("file,{}", pairsHeader) ||
        heading == fmt::format("file,{},{}", pairsHeader, fmt::join(originColumns, ",")))
        readRows(ExportedPairs(header.size(), separator, collector));
    else if (header.size() >= FirstFurther && joined(std::span(header).first(FirstFurther), ",") == csvHeader)
        readRows(ExportedRows(header, separator, collector));
    else
        return false;
    return true;
}

} // namespace mpilens::formats
