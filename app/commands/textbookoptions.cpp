#include "app/commands/textbookoptions.h"

#include "core/analysis/textbook.h"
#include "core/base/error.h"
#include "core/formats/inputs.h"
#include "core/view/explore/workspace.h"

#include <algorithm>
#include <filesystem>

namespace mpilens
{
namespace
{

bool hasTextbookCosts(const Run& run)
{
    return std::ranges::any_of(run.series,
                               [](const Series& series) { return hasTextbook(series.traits) && series.ranks > 1; });
}

void requireCollective(bool found, const Settings& settings)
{
    if (!found)
        throw InputError("--{}: textbook costs need a collective with a known rank count, and there is none here. "
                         "Leave the option out.",
                         settings.has("pingpong") ? "pingpong" : "textbook");
}

/// --pingpong may name a folder, whose first run with a ping-pong counts.
std::pair<std::shared_ptr<const AnalysedRun>, TextbookSource> openPingPong(Settings settings, Statistic statistic)
{
    settings.values.erase("series");
    settings.values.erase("file-ranks");
    std::string reason;
    for (Run& run : openInputs(settings.list("pingpong"), settings)) {
        const auto analysed = analyseRun(std::move(run));
        try {
            return {analysed, namedPingPong({analysed->run.source, analysed->curves}, statistic)};
        } catch (const InputError& error) {
            reason = error.what();
        }
    }
    throw InputError("--pingpong: {}", reason);
}

} // namespace

Option textbookOption()
{
    return {.name = "textbook",
            .type = OptionType::Flag,
            .help =
                "Compare each collective with its textbook costs. They come from the ping-pong in the same file, else "
                "in the same folder, else from the one named last."};
}

Option pingPongOption()
{
    return {.name = "pingpong",
            .help = "Compare each collective with its textbook costs, calculated from this ping-pong result.",
            .placeholder = "FILE"};
}

std::vector<std::optional<TextbookSource>> textbookSources(std::span<const Run> runs, const Settings& settings,
                                                           Statistic statistic)
{
    std::vector<std::optional<TextbookSource>> sources(runs.size());
    if (!settings.has("pingpong") && !settings.has("textbook"))
        return sources;
    requireCollective(std::ranges::any_of(runs, hasTextbookCosts), settings);
    if (settings.has("pingpong")) {
        std::ranges::fill(sources, openPingPong(settings, statistic).second);
        return sources;
    }
    std::vector<std::vector<Curve>> curves(runs.size());
    std::vector<FileCurves> files;
    for (std::size_t index = 0; index < runs.size(); ++index) {
        curves[index] = summarise(withOwnPingPongs(runs[index]));
        files.push_back({runs[index].source, curves[index]});
    }
    for (std::size_t index = 0; index < runs.size(); ++index)
        sources[index] = nearestPingPong(files, index, statistic);
    if (!sources.front())
        throw InputError("--textbook: none of these files contains a ping-pong. Name one with --pingpong.");
    return sources;
}

void applyTextbookOptions(Workspace& workspace, const Settings& settings)
{
    if (!settings.has("pingpong") && !settings.has("textbook"))
        return;
    requireCollective(std::ranges::any_of(workspace.entries,
                                          [](const Entry& entry) { return hasTextbookCosts(entry.analysed->run); }),
                      settings);
    workspace.view.textbook = true;
    if (!settings.has("pingpong"))
        return;
    const auto [analysed, source] = openPingPong(settings, workspace.view.statistic);
    const Series& wanted = analysed->run.series[source.curve];
    workspace.pingpong.reset();
    for (const Entry& entry : workspace.entries) {
        const auto& series = entry.analysed->run.series;
        const auto found = std::ranges::find(series, wanted.name, &Series::name);
        if (std::error_code absent; found != series.end() && std::filesystem::equivalent(entry.analysed->run.source,
                                                                                         analysed->run.source, absent))
            workspace.pingpong = {entry.id, static_cast<std::size_t>(found - series.begin())};
    }
    if (workspace.pingpong)
        return;
    const auto shown = workspace.shownKeys();
    const auto current = workspace.current;
    workspace.pingpong = {workspace.add(analysed), source.curve};
    workspace.showOnly(shown);
    workspace.current = current;
}

Run withOwnPingPongs(Run run)
{
    const auto pingpongs = std::ranges::stable_partition(
        run.unselected, [](const Series& series) { return series.traits.pattern != Pattern::PingPong; });
    std::ranges::move(pingpongs, std::back_inserter(run.series));
    run.unselected.erase(pingpongs.begin(), pingpongs.end());
    return run;
}

} // namespace mpilens
