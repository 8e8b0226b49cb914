#include "core/view/explore/namedruns.h"

#include "core/result/selection.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace mpilens
{

Run namedRun(const Entry& entry)
{
    Run run = entry.analysed->run;
    const bool titled = hasOwnTitle(entry);
    std::set<std::string> taken;
    std::map<std::string, std::string> renamed;
    for (std::size_t index = 0; index < run.series.size(); ++index) {
        Series& series = run.series[index];
        std::string name = entry.series[index].name;
        if (name.empty() && titled)
            name = run.series.size() == 1 ? entry.title : entry.title + ": " + series.name;
        else if (name.empty())
            name = series.name;
        // Rows of one name would be read back as one curve.
        const std::string wanted = name;
        for (int copy = 2; !taken.insert(name).second; ++copy)
            name = fmt::format("{} ({})", wanted, copy);
        renamed[series.name] = name;
        series.name = name;
        if (renamed.contains(series.repeats))
            series.repeats = renamed[series.repeats];
    }
    return selected(std::move(run), [&](std::size_t index) { return entry.series[index].shown; });
}

std::vector<Run> namedRuns(const Workspace& workspace)
{
    if (workspace.currentDataSet() != nullptr)
        return {namedRun(*workspace.currentEntry())};
    std::vector<Run> runs;
    for (const Entry& entry : workspace.entries)
        if (std::ranges::any_of(entry.series, &SeriesState::shown))
            runs.push_back(namedRun(entry));
    return runs;
}

} // namespace mpilens
