#include "core/formats/exporters.h"

#include "core/analysis/compare.h"

#include <nlohmann/json.hpp>

namespace mpilens::formats
{
namespace
{

using ExportJson = nlohmann::ordered_json;

ExportJson orNull(std::optional<double> value)
{
    return value ? ExportJson(*value) : ExportJson();
}

ExportJson pointJson(const Series& series, const Point& point, const Summary& summary)
{
    ExportJson json;
    json["bytes"] = series.hasSizes() ? ExportJson(point.bytes) : ExportJson();
    json["time_s"] = orNull(summary.time);
    json["bandwidth_Bps"] = orNull(summary.bandwidth);
    for (const auto& [name, value] : statisticsOf(summary))
        if (value)
            json[std::string(name)] = name == "samples" ? ExportJson(summary.samples) : ExportJson(*value);
    if (!point.columns.empty())
        json["columns"] = point.columns;
    if (!point.notes.empty())
        json["notes"] = point.notes;
    if (const auto& arrivals = point.arrivals)
        json["arrivals"] = {{"calls", arrivals->calls},
                            {"late_calls", arrivals->lateCalls},
                            {"root", arrivals->root},
                            {"arrival_s", arrivals->arrivalSeconds},
                            {"exit_s", arrivals->exitSeconds}};
    for (const Sample& sample : point.samples) {
        json["samples_s"].push_back(sample.seconds);
        json["launches"].push_back(sample.launch);
        json["rounds"].push_back(sample.round);
    }
    return json;
}

void putOrigin(ExportJson& json, const Origin& origin)
{
    const auto cells = originCells(origin);
    for (std::size_t column = 0; column < cells.size(); ++column)
        json[std::string(originColumns[column])] = cells[column].empty() ? ExportJson() : ExportJson(cells[column]);
}

ExportJson seriesJson(const Run& run, const Series& series, const Curve& curve)
{
    ExportJson json;
    json["name"] = series.name;
    json["benchmark"] = series.benchmark;
    json["ranks"] = series.ranks > 0 ? ExportJson(series.ranks) : ExportJson();
    json["settings"] = series.settings;
    json["span"] = nameOf(series.traits.span);
    json["statistic"] = nameOf(series.traits.statistic);
    json["clock"] = nameOf(series.traits.clock);
    json["transfers"] = series.transfers;
    putOrigin(json, originOf(run, series));
    json["steps"] = ExportJson::array();
    for (const Step& step : series.steps)
        json["steps"].push_back(
            {{"below", step.below}, {"above", step.above}, {"ratio", step.ratio}, {"rendezvous", step.rendezvous}});
    json["points"] = ExportJson::array();
    for (std::size_t i = 0; i < series.points.size(); ++i)
        json["points"].push_back(pointJson(series, series.points[i], curve.points[i]));
    return json;
}

} // namespace

std::string jsonText(std::span<const ExportedRun> runs)
{
    ExportJson all;
    all["mpilens_export"] = 1;
    all["runs"] = ExportJson::array();
    for (const ExportedRun& exported : runs) {
        const Run& run = exported.run;
        ExportJson json;
        json["file"] = run.source;
        json["tool"] = run.tool;
        putOrigin(json, originOf(run));
        if (run.dataRows > 0)
            json["data_rows"] = run.dataRows;
        json["warnings"] = run.warnings;
        if (hasFailed(run))
            json["failure"] = run.failure.empty() ? "a launch failed, or its data was corrupt" : run.failure;
        if (!run.corruption.empty())
            json["corruption"] = run.corruption;
        if (!run.losses.empty())
            json["losses"] = run.losses;
        if (run.ending() != Ending::Complete)
            json["losses"].push_back("the run is " + describe(run.ending()));
        json["series"] = ExportJson::array();
        const auto curves = exported.curves();
        for (std::size_t i = 0; i < curves.size(); ++i)
            json["series"].push_back(seriesJson(run, *exported.series[i], curves[i]));
        for (const auto& [key, list] : exported.dataSets->items())
            json[key] = std::move(list);
        all["runs"].push_back(std::move(json));
    }
    return all.dump(1, ' ', false, ExportJson::error_handler_t::replace) + '\n';
}

} // namespace mpilens::formats
