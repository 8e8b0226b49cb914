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
    std::vector<Series> all = std::exchange(run.series, {});
    for (std::size_t index = 0; index < all.size(); ++index) {
        auto& list = isChosen(index) ? run.series : run.unselected;
        list.push_back(std::move(all[index]));
    }
    return run;
}

} // namespace mpilens
