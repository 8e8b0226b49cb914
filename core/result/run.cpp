#include "core/result/run.h"

#include <algorithm>

namespace mpilens
{

void Launch::mark(Series& series) const
{
    if (!label.empty())
        series.name += ", " + label;
    for (const auto& [name, value] : swept)
        series.settings[name] = value;
}

Ending Run::ending() const
{
    for (const Launch& launch : launches)
        if (launch.ending != Ending::Complete)
            return launch.ending;
    return std::ssize(launches) < plannedLaunches ? Ending::Unknown : Ending::Complete;
}

bool Run::hasResults() const
{
    return !dataSets.empty() || std::ranges::any_of(series, [](const Series& one) { return !one.points.empty(); });
}

std::string describe(Ending ending)
{
    switch (ending) {
    case Ending::Complete:
        return "complete";
    case Ending::Stopped:
        return "incomplete (stopped)";
    case Ending::Failed:
        return "incomplete (failed)";
    case Ending::Corrupt:
        return "incomplete (data corrupt)";
    default:
        return "incomplete";
    }
}

} // namespace mpilens
