#include "core/view/explore/beforeandafter.h"

#include "core/base/cancellation.h"
#include "core/base/error.h"
#include "core/formats/open.h"

#include <filesystem>

namespace mpilens
{
namespace
{

std::vector<SeriesKey> addRunGroup(Workspace& workspace, const RunGroup& group)
{
    std::vector<SeriesKey> keys;
    for (const auto& [analysed, index] : group.series) {
        const auto open = std::ranges::find(workspace.entries, analysed->run.source,
                                            [](const Entry& entry) { return entry.analysed->run.source; });
        const int id = open == workspace.entries.end() ? workspace.add(analysed) : open->id;
        workspace.update(id, analysed, false);
        workspace.find(id)->group = group.name;
        keys.push_back({id, index});
    }
    return keys;
}

} // namespace

RunGroup openRunGroup(std::string name, std::span<const SeriesPlace> places)
{
    RunGroup group{std::move(name)};
    std::map<std::string, std::shared_ptr<const AnalysedRun>> runs;
    for (const SeriesPlace& place : places) {
        throwIfCancelled();
        auto& analysed = runs[place.file];
        if (!analysed)
            analysed = analyseRun(openRun(std::filesystem::absolute(place.file), {.datesAreKeys = true}));
        if (place.index >= analysed->run.series.size())
            throw InputError("{} has changed since it was read. Open the trend again.", place.file);
        group.series.emplace_back(analysed, place.index);
    }
    return group;
}

void showBeforeAndAfter(Workspace& workspace, const RunGroup& before, const RunGroup& after)
{
    // The runs of an earlier comparison would count as launches of this one.
    for (Entry& entry : workspace.entries)
        if (entry.group == before.name || entry.group == after.name)
            entry.group.clear();
    const SeriesKey base = addRunGroup(workspace, before).back();
    const SeriesKey changed = addRunGroup(workspace, after).front();
    if (base.entry == changed.entry)
        workspace.find(base.entry)->group.clear();
    workspace.showOnly({base, changed});
    workspace.baseline = base;
    workspace.current = changed;
}

} // namespace mpilens
