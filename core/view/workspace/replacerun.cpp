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

    const std::vector<Series>& series = entry.analysed->run.series;
    const auto newKeyOf = [&](std::size_t index) -> std::optional<SeriesKey> {
        if (index >= earlier.series.size())
            return std::nullopt;
        const auto found = std::ranges::find(series, earlier.analysed->run.series[index].name, &Series::name);
        return found == series.end() ? std::nullopt
                                     : std::optional(SeriesKey{id, static_cast<std::size_t>(found - series.begin())});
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
