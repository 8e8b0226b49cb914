// A run cut down to some of its series.
#pragma once

#include "core/result/run.h"

#include <functional>
#include <utility>

namespace mpilens
{

/// Asks about each series in turn, and moves those that are not chosen to Run::unselected.
inline Run selected(Run run, const std::function<bool(std::size_t)>& isChosen)
{
    std::size_t index = 0;
    for (Series& series : std::exchange(run.series, {}))
        (isChosen(index++) ? run.series : run.unselected).push_back(std::move(series));
    return run;
}

} // namespace mpilens
