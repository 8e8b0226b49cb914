#include "core/view/workspace/workspacefile.h"

#include "core/view/workspace/archive.h"

#include <algorithm>
#include <filesystem>

namespace mpilens::archive
{

void fields(auto& field, FileLink& link)
{
    field("relative", link.relative);
    field("absolute", link.absolute);
}

void fields(auto& field, FitOptions& fit)
{
    field("breaks", fit.breaks);
    field("from_bytes", fit.from);
    field("to_bytes", fit.to);
    field("excluded", fit.excluded);
}

void fields(auto& field, SavedSeries& series)
{
    field("of", series.of);
    field("shown", series.shown);
    field("current", series.current);
    field("baseline", series.baseline);
    field("textbook_source", series.textbookSource);
    field("name", series.name);
    field("look", series.style.index, Within{-1, 1e6});
    field("colour", series.style.colour);
    field("marker", series.style.marker, markerNames);
    field("line", series.style.line, lineStyleNames);
    field("fit", series.fit);
}

void fields(auto& field, ColumnChoice& column)
{
    field("role", column.role, columnRoleNames);
    field("unit", column.unit);
}

void fields(auto& field, GivenRanks& given)
{
    field("index", given.index);
    field("of", given.series);
    field("ranks", given.ranks, Within{1, maxGivenRanks});
}

void fields(auto& field, ReadOptions& reading)
{
    enum class Mark { Guess, Point, Comma };
    constexpr std::string_view characters("\0.,", 3); // By Mark.
    auto mark = static_cast<Mark>(std::min<std::size_t>(characters.find(reading.decimalMark), 2));
    field("decimal", mark, Names{"guess", "point", "comma"});
    reading.decimalMark = characters[static_cast<std::size_t>(mark)];
    field("columns", reading.columns);
    field("size_column", reading.sizeColumn);
    field("time_columns", reading.timeColumns);
    field("time_unit", reading.timeUnit);
    field("size_unit", reading.sizeUnit);
    field("bandwidth_unit", reading.bandwidthUnit);
    field("round_trip", reading.roundTrip);
    field("divide_by", reading.divideBy);
    field("needs_evidence", reading.needsEvidence);
    field("column_sizes", reading.columnSizes, Within{0, 0x1p53});
    field("ranks", reading.ranks);
}

void fields(auto& field, SavedRun& run)
{
    field("file", run.file);
    field("title", run.title);
    field("renamed", run.renamed);
    field("note", run.note);
    field("group", run.group);
    field("current", run.current);
    field("follows", run.follows);
    field("reading", run.reading);
    field("series", run.series);
}

void fields(auto& field, Page& page)
{
    field("width", page.width, Within{smallestPage.width, largestPage.width});
    field("height", page.height, Within{smallestPage.height, largestPage.height});
    field("font_size", page.fontSize, Within{smallestPage.fontSize, largestPage.fontSize});
}

void fields(auto& field, AxisSettings& axis)
{
    field("title", axis.title);
    field("unit", axis.unit);
    field("from", axis.from, Within{0, largestRangeEnd});
    field("to", axis.to, Within{0, largestRangeEnd});
}

void fields(auto& field, FigureSettings& figure)
{
    field("title", figure.title);
    for (const std::string& name : axisNames) {
        auto axis = figure.axes.contains(name) ? std::optional(figure.axes[name]) : std::nullopt;
        field((name + "_axis").c_str(), axis);
        if (axis)
            figure.axes[name] = *axis;
    }
    field("side_by_side", figure.sideBySide);
    field("lettered", figure.lettered);
    field("legend", figure.legend, legendPlaceNames);
    field("break_lines", figure.breakLines);
    field("notes", figure.notes);
    field("page", figure.page);
}

void fields(auto& field, ViewOptions& view)
{
    field("models", view.models, modelNames);
    field("statistic", view.statistic, statisticNames);
    field("band", view.band, bandNames);
    field("time", view.time);
    field("bandwidth", view.bandwidth);
    field("rate", view.rate);
    field("residuals", view.residuals);
    field("log_size", view.logSize);
    field("log_time", view.logTime);
    field("log_bandwidth", view.logBandwidth);
    field("textbook", view.textbook);
    field("caches", view.caches);
    field("link_Bps", view.linkBytesPerSecond, Within{1, 1e14});
    // Earlier releases read one size.
    auto& sizes = view.againstRanksAt;
    auto first = sizes.empty() ? std::nullopt : std::optional(sizes.front());
    field("against_ranks_at", first);
    field("against_ranks_at_sizes", sizes);
    if (first && sizes.empty())
        sizes = {*first};
    field("least_effect", view.leastEffect, Within{0, 10});
    field("figure", view.figure);
}

void fields(auto& field, SavedTimes& times)
{
    field("job", times.job);
    field("begin", times.begin);
    field("longest_s", times.longest);
    field("finish_s", times.finish);
}

void fields(auto& field, SavedSchedule& saved)
{
    constexpr Within factor{0.01, 100};
    field("file", saved.file);
    field("fingerprint", saved.fingerprint);
    field("machines", saved.machines);
    field("latency_factor", saved.whatIf.latency, factor);
    field("bandwidth_factor", saved.whatIf.bandwidth, factor);
    field("io_factor", saved.whatIf.ioRate, factor);
    field("compute_factor", saved.whatIf.computeRate, factor);
    field("scale", saved.scale.values);
    field("measured", saved.measured);
    field("measured_warnings", saved.measuredWarnings);
    field("filter", saved.filter);
    field("metric", saved.tree.metric, schedule::metricNames);
    field("sort", saved.tree.sortBy, schedule::sortNames);
    field("descending", saved.tree.descending);
    field("node", saved.node, Within{0, 1e8});
    field("view", saved.view, schedule::viewNames);
    field("per", saved.level, schedule::levelNames);
    field("weight", saved.weight, schedule::weightNames);
    field("costliest", saved.listsCostliest);
    field("recordings", saved.recordings);
    field("recorded_on", saved.recordedOn);
    field("recording_view", saved.recordingView, recording::viewNames);
}

void fields(auto& field, SavedRange& saved)
{
    field("panel", saved.panel, Within{0, 16});
    field("low", saved.range.low, Within{-0x1p60, 0x1p60});
    field("high", saved.range.high, Within{-0x1p60, 0x1p60});
}

void fields(auto& field, SavedWindow& window)
{
    field("page", window.page);
    field("tab", window.tab);
    field("filter", window.filter);
    field("zoom", window.zoom);
    field("benchmark", window.form.benchmark);
    field("options", window.form.userOptions.values);
    field("pair_figure", window.pairFigure, Within{0, 1});
    field("pair_order", window.pairOrder, Within{0, 2});
}

void fields(auto& field, SavedWorkspace& workspace)
{
    field("runs", workspace.runs);
    field("view", workspace.view);
    field("highlighted", workspace.highlighted);
    field("schedule", workspace.schedule);
    field("window", workspace.window);
}

} // namespace mpilens::archive

namespace mpilens
{
namespace
{

namespace fs = std::filesystem;

constexpr const char* workspaceTag = "MPILENS-WORKSPACE";

fs::path folderOf(const std::string& file)
{
    return fs::absolute(file).lexically_normal().parent_path();
}

/// Checks what the types cannot express, and later code relies on.
void settle(SavedWorkspace& workspace)
{
    if (workspace.view.models.size() > modelNames.size())
        throw InputError("$.view.models must hold each model at most once");
    if (workspace.view.againstRanksAt.size() > maxRanksAtSizes)
        throw InputError("$.view.against_ranks_at_sizes must hold at most {} sizes", maxRanksAtSizes);
    for (const auto& [name, axis] : workspace.view.figure.axes) {
        const auto units = unitsOf(axisNamed(name));
        if (!axis.unit.empty() && std::ranges::count(units, axis.unit) == 0)
            throw InputError("$.view.figure.{}_axis.unit must be empty{}{}", name, units.empty() ? "" : " or one of ",
                             joined(units, ", "));
    }
    std::ranges::sort(workspace.highlighted);
    std::erase_if(workspace.window.zoom, [](const SavedRange& saved) { return saved.range.low >= saved.range.high; });
    for (SavedRun& run : workspace.runs) {
        for (SavedSeries& series : run.series) {
            if (!series.style.colour.empty() && !isColour(series.style.colour))
                throw InputError("$.runs[{}].series[{}].colour must be written as #rrggbb",
                                 &run - workspace.runs.data(), &series - run.series.data());
            if (series.fit.breaks)
                std::ranges::sort(*series.fit.breaks);
        }
    }
}

} // namespace

FileLink FileLink::to(const std::string& path, const std::string& workspacePath)
{
    return {path.starts_with('/') ? fs::path(path).lexically_normal().lexically_relative(folderOf(workspacePath)) : "",
            path};
}

std::string FileLink::resolved(const std::string& workspacePath) const
{
    const fs::path beside = (folderOf(workspacePath) / relative).lexically_normal();
    std::error_code absent;
    return !relative.empty() && (absolute.empty() || fs::is_regular_file(beside, absent)) ? beside.string() : absolute;
}

void FileLink::rebase(const std::string& fromWorkspace, const std::string& toWorkspace)
{
    if (!relative.empty())
        relative = to(folderOf(fromWorkspace) / relative, toWorkspace).relative;
}

std::string workspaceText(SavedWorkspace workspace)
{
    archive::Json json = archive::Writer::write(workspace);
    json["tag"] = workspaceTag;
    json["version"] = workspaceVersion;
    std::string text = json.dump(1, '\t', false, archive::Json::error_handler_t::replace) + '\n';
    if (workspace.runs.size() > maxWorkspaceRuns || std::ssize(text) > maxWorkspaceBytes)
        throw InputError("a workspace holds at most {} runs and {}. Remove some runs, or clear the measured times.",
                         maxWorkspaceRuns, formatBytes(maxWorkspaceBytes));
    return text;
}

SavedWorkspace readWorkspaceFile(std::string_view text, const std::string& source)
{
    if (std::ssize(text) > maxWorkspaceBytes)
        throw InputError("{}: a workspace is at most {}.", source, formatBytes(maxWorkspaceBytes));
    SavedWorkspace workspace;
    int version = 0;
    try {
        const auto json = archive::Json::parse(text);
        if (!json.is_object() || !json.contains("tag") || json["tag"] != workspaceTag || !json.contains("version"))
            throw InputError("it lacks a workspace's tag and version");
        archive::Reader::read(json["version"], "$.version", version, archive::Within{1, 1e9});
        if (json.contains("runs") && json["runs"].size() > maxWorkspaceRuns)
            throw InputError("it lists more than {} runs", maxWorkspaceRuns);
        if (version <= workspaceVersion)
            archive::Reader::read(json, "$", workspace);
        settle(workspace);
    } catch (const std::exception& error) {
        throw InputError("{}: the workspace is damaged: {}. Correct it, or open its runs on their own.", source,
                         error.what());
    }
    if (version > workspaceVersion)
        throw InputError("{}: this workspace has version {}, and this mpilens reads up to {}. Upgrade mpilens.", source,
                         version, workspaceVersion);
    return workspace;
}

} // namespace mpilens
