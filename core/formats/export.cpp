#include "core/formats/export.h"

#include "core/base/dates.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/formats/exporters.h"
#include "core/formats/loggedorigin.h"
#include "core/formats/numbers.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <fmt/ranges.h>

namespace mpilens
{
namespace
{

using namespace formats;

std::string identityLines(const Series& series)
{
    std::string text;
    const auto add = [&](std::string_view key, std::string value) {
        std::ranges::replace(value, '\n', ' ');
        text += fmt::format("{}{}: {}\n", identityComment, key, printable(value));
    };
    add("series", series.name);
    add("benchmark", series.benchmark);
    add("ranks", std::to_string(series.ranks));
    add("transfers", fmt::to_string(series.transfers));
    const SeriesTraits& traits = series.traits;
    const auto statistic = traits.statistic == TimeStatistic::Samples ? TimeStatistic::Median : traits.statistic;
    add("meaning", fmt::format("{}; {}; {}", nameOf(traits.span), nameOf(statistic), nameOf(traits.clock)));
    if (traits.size == SizeKind::AllBlocks)
        add("size", series.setting("size"));
    if (!series.hasSizes())
        add("sized", "no");
    return text;
}

std::string shiftedOrDash(std::optional<double> value, int powerOfTen)
{
    return value ? shiftedText(*value, powerOfTen) : "-";
}

std::string osuTable(const Series& series, const Curve& curve)
{
    const bool streaming =
        series.traits.pattern == Pattern::Stream || series.traits.pattern == Pattern::BidirectionalStream;
    const bool timed = std::ranges::any_of(curve.points, [](const Summary& point) { return point.time.has_value(); });
    const bool rated = streaming || std::ranges::any_of(
                                        series.points, [](const Point& p) { return p.reported.bandwidth.has_value(); });
    const auto row = [&](const std::string& size, const std::string& time, const std::string& rate) {
        const std::string timeCell = timed ? fmt::format("  {:>22}", time) : "";
        const std::string rateCell = rated ? fmt::format("  {:>22}", rate) : "";
        return fmt::format("{:<10}{}\n", size, streaming ? rateCell + timeCell : timeCell + rateCell);
    };
    std::string text =
        fmt::format("# OSU MPI {} Test\n{}", streaming || !timed ? "Bandwidth" : "Latency", identityLines(series));
    text += row(series.hasSizes() ? "# Size" : "#", "Latency (us)", "Bandwidth (MB/s)");
    for (const Summary& point : curve.points)
        text += row(series.hasSizes() ? std::to_string(point.bytes) : "", shiftedOrDash(point.time, 6),
                    shiftedOrDash(point.bandwidth, -6));
    return text;
}

std::string mpptestTable(const Series& series, const Curve& curve)
{
    std::string text = identityLines(series) + "#p0\tp1\tdist\tlen\tave time (us)\trate\n";
    for (const Summary& point : curve.points)
        text += fmt::format("0\t{0}\t{0}\t{1}\t{2}\t{3}\n", std::max(series.ranks - 1, 1), point.bytes,
                            shiftedOrDash(point.time, 6), shiftedOrDash(point.bandwidth, 0));
    return text;
}

std::string tablesText(std::span<const ExportedRun> runs, std::string (*table)(const Series&, const Curve&))
{
    std::vector<std::string> tables;
    for (const ExportedRun& exported : runs) {
        const auto curves = exported.curves();
        for (std::size_t i = 0; i < curves.size(); ++i)
            tables.push_back(table(*exported.series[i], curves[i]));
    }
    // Two blank lines make each table an index of its own in gnuplot.
    return joined(tables, "\n\n");
}

/// The CSV of the data sets that have columns of their own; empty if there are none.
std::string dataSetRows(std::span<const ExportedRun> runs, ExportFormat format)
{
    const auto first = std::ranges::find_if(runs, [](const ExportedRun& one) { return !one.rowsByHeader.empty(); });
    if (first == runs.end())
        return {};
    const std::string& header = first->rowsByHeader.begin()->first;
    std::string text = fmt::format("file,{},{}\n", header, fmt::join(originColumns, ","));
    for (const ExportedRun& exported : runs) {
        if (format != ExportFormat::Csv || !exported.series.empty() ||
            exported.rowsByHeader.size() > exported.rowsByHeader.count(header))
            throw InputError(
                "{} holds a {}, which has columns of its own. Export it as JSON, or as CSV without curves.",
                first->run.source, nounOf(first->run.dataSets.front()));
        for (const auto& rows : exported.rowsByHeader)
            text += rows.second;
    }
    return text;
}

} // namespace

formats::ExportedRun::ExportedRun(const Run& exported, ExportLayout layout)
    : run(exported), dataSets(std::make_shared<nlohmann::ordered_json>(nlohmann::ordered_json::object())),
      m_originCells(joined(originCells(originOf(run)), ",", csvLabel))
{
    for (const Series& own : run.series)
        series.push_back(&own);
    for (const DataSet& data : run.dataSets)
        std::visit([&](const auto& one) { one.exportTo(*this, layout); }, data);
}

std::vector<Curve> formats::ExportedRun::curves() const
{
    auto all = summarise(run);
    for (const auto& added : m_added)
        all.push_back(summariseAlone(*added));
    return all;
}

void formats::ExportedRun::addSeries(Series added)
{
    series.push_back(m_added.emplace_back(std::make_shared<const Series>(std::move(added))).get());
}

void formats::ExportedRun::addJson(const char* key, nlohmann::ordered_json json)
{
    (*dataSets)[key].push_back(std::move(json));
}

void formats::ExportedRun::addRow(std::string_view header, std::string_view row)
{
    std::string& rows = rowsByHeader[std::string(header)];
    if (!row.empty())
        rows += fmt::format("{},{},{}\n", csvLabel(run.source), row, m_originCells);
}

std::array<std::string, 4> formats::originCells(const Origin& origin)
{
    // Two copies of a file are rarely made in the same second, and should give the same export.
    const auto time = origin.dateSource == DateSource::ModificationTime ? parseDate(origin.date) : std::nullopt;
    return {time ? isoDay(*time) : origin.date, dateSourceNames[static_cast<std::size_t>(origin.dateSource)],
            origin.hosts, origin.mpi};
}

bool formats::takeOriginCell(std::string_view column, const std::string& cell, Origin& origin)
{
    if (column == "date") {
        // A spreadsheet saves the date in a form of its own.
        origin.date = parseDate(cell) ? cell : dateInCell(cell);
        origin.dateSource = origin.date.empty() ? DateSource::Unknown : DateSource::Text;
    } else if (column == "date_source") {
        if (!origin.date.empty() && !cell.empty() && std::ranges::count(dateSourceNames, cell) > 0)
            origin.dateSource = enumNamed<DateSource>(dateSourceNames, cell);
    } else if (column == "hosts" || column == "mpi") {
        (column == "mpi" ? origin.mpi : origin.hosts) = cell;
    } else {
        return false;
    }
    return true;
}

formats::Statistics formats::statisticsOf(const Summary& summary)
{
    const auto& interval = summary.interval;
    return {{{"samples", summary.samples > 0 ? std::optional<double>(summary.samples) : std::nullopt},
             {"median_s", summary.median},
             {"median_low_s", interval ? std::optional(interval->low) : std::nullopt},
             {"median_high_s", interval ? std::optional(interval->high) : std::nullopt},
             {"min_s", summary.minimum},
             {"mean_s", summary.mean},
             {"max_s", summary.maximum},
             {"p5_s", summary.p5},
             {"p25_s", summary.p25},
             {"p75_s", summary.p75},
             {"p95_s", summary.p95},
             {"p99_s", summary.p99}}};
}

ExportFormat exportFormatFor(const std::string& path)
{
    const std::string extension = extensionOf(path);
    if (extension == ".json")
        return ExportFormat::Json;
    if (extension == ".osu")
        return ExportFormat::Osu;
    return extension == ".gpl" ? ExportFormat::Mpptest : ExportFormat::Csv;
}

std::string exportText(std::span<const Run> runs, ExportFormat format)
{
    // OSU's and mpptest's layouts have no column to tell rows of one size apart, so they summarise the samples.
    ExportLayout layout = format == ExportFormat::Csv ? ExportLayout::RowPerPoint : ExportLayout::RowPerSample;
    if (format == ExportFormat::Json)
        layout = ExportLayout::Json;
    const auto exported = transformed(runs, [&](const Run& run) { return ExportedRun(run, layout); });
    if (std::string rows = dataSetRows(exported, format); !rows.empty())
        return rows;
    switch (format) {
    case ExportFormat::Json:
        return jsonText(exported);
    case ExportFormat::Osu:
        return tablesText(exported, osuTable);
    case ExportFormat::Mpptest:
        return tablesText(exported, mpptestTable);
    case ExportFormat::Samples:
        return samplesText(exported);
    default:
        return csvText(exported);
    }
}

std::string exportLoss(std::span<const Run> runs, ExportFormat format)
{
    const auto run = std::ranges::find_if(runs, [](const Run& one) { return !one.dataSets.empty(); });
    if (run == runs.end() || (format != ExportFormat::Osu && format != ExportFormat::Mpptest))
        return {};
    return fmt::format("{} holds a {}, and this layout keeps only the median of its times. CSV and JSON keep them all.",
                       run->source, nounOf(run->dataSets.front()));
}

} // namespace mpilens
