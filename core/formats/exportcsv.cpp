
#include "core/base/text.h"
#include "core/formats/exporters.h"

#include <algorithm>
#include <iterator>

#include <fmt/ranges.h>

namespace mpilens::formats
{
namespace
{

/// Past this many repeats of a size, columns are no way to list them; the samples format is.
constexpr std::size_t maxRepeatColumns = 100;

std::string csvNumber(std::optional<double> value)
{
    return value ? fmt::to_string(*value) : "";
}

/// Rows whose further columns are known only once all have been seen.
class Sheet
{
public:
    void startSeries(const Run& run, const Series& series)
    {
        m_origins.push_back(joined(originCells(originOf(run, series)), ",", csvLabel));
    }

    void startRow(const std::string& source, const Series& series, Bytes bytes, std::optional<double> time,
                  std::optional<double> bandwidth)
    {
        m_rows.push_back(
            {fmt::format("{},{},{},{},{},{},{}", csvLabel(source), csvLabel(series.name), csvLabel(series.benchmark),
                         series.ranks > 0 ? std::to_string(series.ranks) : "",
                         series.hasSizes() ? std::to_string(bytes) : "", csvNumber(time), csvNumber(bandwidth)),
             m_origins.size() - 1});
    }

    /// Of two cells under one name, the first that is not empty stays.
    void set(std::string_view name, const std::string& cell)
    {
        auto found = m_columns.find(name);
        if (found == m_columns.end()) {
            found = m_columns.emplace(name, m_names.size()).first;
            m_names.push_back(csvLabel(name));
        }
        if (!cell.empty())
            m_rows.back().cells.emplace_back(found->second, cell);
    }

    void setIdentity(const Series& series)
    {
        set("span", nameOf(series.traits.span));
        set("statistic", nameOf(series.traits.statistic));
        set("clock", nameOf(series.traits.clock));
        set("transfers", csvNumber(series.transfers));
        for (const auto& [name, value] : series.settings)
            set("setting_" + name, csvLabel(value));
    }

    std::string text() const
    {
        // A table's own column keeps its name.
        const auto lastColumns = transformed(originColumns, [&](std::string_view name) {
            return fmt::format("{}{}", m_columns.contains(name) ? originPrefix : "", name);
        });
        std::string text = fmt::format("{}{}{},{}\n", csvHeader, m_names.empty() ? "" : ",", joined(m_names, ","),
                                       joined(lastColumns, ","));
        for (const Row& row : m_rows) {
            std::vector<std::string_view> cells(m_names.size());
            for (const auto& [column, cell] : row.cells)
                if (cells[column].empty())
                    cells[column] = cell;
            fmt::format_to(std::back_inserter(text), "{},{},{}\n", row.start, fmt::join(cells, ","),
                           m_origins[row.origin]);
        }
        return text;
    }

private:
    struct Row {
        std::string start;
        std::size_t origin = 0; ///< Index into m_origins.
        std::vector<std::pair<std::size_t, std::string>> cells;
    };
    std::map<std::string, std::size_t, std::less<>> m_columns;
    std::vector<std::string> m_names;
    std::vector<Row> m_rows;
    std::vector<std::string> m_origins; ///< For each series, the end of its rows.
};

std::span<const double> repeatBandwidths(const Point& point)
{
    const auto found = point.columns.find(repeatBandwidth);
    return found == point.columns.end() ? std::span<const double>() : found->second;
}

void setRepeats(Sheet& sheet, const Point& point)
{
    const auto bandwidths = repeatBandwidths(point);
    // Another tool printed each repeat as a result. The engine's samples, which have rounds, are raw material.
    if (std::max(point.samples.size(), bandwidths.size()) > maxRepeatColumns ||
        (!point.samples.empty() && point.samples.front().round >= 0))
        return;
    for (std::size_t i = 0; i < point.samples.size(); ++i)
        sheet.set(fmt::format("repeat_{}_s", i + 1), csvNumber(point.samples[i].seconds));
    for (std::size_t i = 0; i < bandwidths.size(); ++i)
        sheet.set(fmt::format("repeat_{}_Bps", i + 1), csvNumber(bandwidths[i]));
}

void addSampleRows(Sheet& sheet, const std::string& source, const Series& series, const Point& point)
{
    const auto bandwidths = repeatBandwidths(point);
    const std::size_t count = std::max({point.samples.size(), bandwidths.size(), std::size_t{1}});
    for (std::size_t i = 0; i < count; ++i) {
        const Sample* sample = i < point.samples.size() ? &point.samples[i] : nullptr;
        const auto time = sample ? sample->seconds : point.reported.time;
        auto bandwidth = bandwidths.size() == count ? bandwidths[i] : point.reported.bandwidth;
        if (!bandwidth && series.hasSizes() && series.transfers > 0 && time > 0)
            bandwidth = series.transfers * static_cast<double>(point.bytes) / *time;
        sheet.startRow(source, series, point.bytes, time, bandwidth);
        sheet.set("sample", sample ? std::to_string(i + 1) : "");
        sheet.set("launch", sample ? std::to_string(sample->launch) : "");
        sheet.set("round", sample && sample->round >= 0 ? std::to_string(sample->round) : "");
        sheet.setIdentity(series);
        for (const auto& [name, values] : point.columns)
            if ((sample || name != repeatBandwidth) && (values.size() == count || values.size() == 1))
                sheet.set(name, csvNumber(values[i % values.size()]));
    }
}

} // namespace

std::string csvText(std::span<const ExportedRun> runs)
{
    Sheet sheet;
    for (const ExportedRun& exported : runs) {
        const std::string& source = exported.run.source;
        const auto curves = exported.curves();
        for (std::size_t s = 0; s < curves.size(); ++s) {
            const Series& series = *exported.series[s];
            sheet.startSeries(exported.run, series);
            for (std::size_t p = 0; p < series.points.size(); ++p) {
                const Summary& point = curves[s].points[p];
                sheet.startRow(source, series, point.bytes, point.time, point.bandwidth);
                for (const auto& [name, value] : statisticsOf(point))
                    sheet.set(name, csvNumber(value));
                sheet.setIdentity(series);
                for (const auto& [name, value] : point.columns)
                    if (name != repeatBandwidth)
                        sheet.set(name, csvNumber(value));
                for (const auto& [name, note] : point.notes)
                    sheet.set(name, csvLabel(note));
                setRepeats(sheet, series.points[p]);
            }
        }
    }
    return sheet.text();
}

std::string samplesText(std::span<const ExportedRun> runs)
{
    Sheet sheet;
    for (const ExportedRun& exported : runs) {
        for (const Series* series : exported.series) {
            sheet.startSeries(exported.run, *series);
            for (const Point& point : series->points)
                addSampleRows(sheet, exported.run.source, *series, point);
        }
    }
    return sheet.text();
}

} // namespace mpilens::formats
