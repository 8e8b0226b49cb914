#include "core/view/workspace/replacerun.h"

#include <algorithm>

namespace mpilens
{

void replaceRun(Workspace& workspace, int id, std::shared_ptr<const AnalysedRun> analysed)
{
    Entry& entry = *workspace.find(id);
    const Entry earlier = entry;
    entry.series.clear();
    workspace.update(id, std::move(analysed), false);

    std::map<std::string_view, std::size_t> places;
    for (std::size_t index = 0; const Series& series : entry.analysed->run.series)
        places.emplace(series.name, index++);
    const auto newKeyOf = [&](std::size_t index) -> std::optional<SeriesKey> {
        if (index >= earlier.series.size())
            return std::nullopt;
        const auto found = places.find(earlier.analysed->run.series[index].name);
        return found == places.end() ? std::nullopt : std::optional(SeriesKey{id, found->second});
    };
    for (std::size_t index = 0; index < earlier.series.size(); ++index)
        if (const auto key = newKeyOf(index))
            *workspace.stateOf(*key) = earlier.series[index];
    for (auto* key : {&workspace.baseline, &workspace.pingpong})
        if (*key && (*key)->entry == id)
            *key = newKeyOf((*key)->series);
    if (workspace.current && workspace.current->entry == id)
        workspace.current = newKeyOf(workspace.current->series).value_or(SeriesKey{id, 0});
    if (std::ranges::any_of(earlier.series, &SeriesState::shown) &&
        std::ranges::none_of(entry.series, &SeriesState::shown))
        workspace.show({id, 0}, true);
}

} // namespace mpilens
