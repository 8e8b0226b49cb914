// Finds the rounds in which the machine was in its usual state.
//
// A machine that flips between a fast and a slow state puts each size's plain median in either one, which fakes
// steps. Taking every size's median over the same rounds avoids that, and leaves measured times unscaled. Each launch
// has a usual state of its own: that launches differ is a result, and none is left out for it.
#pragma once

#include "core/result/run.h"

#include <set>

namespace mpilens
{

struct Drift {
    /// The slow rounds' common factor over the fast rounds' (90th over 10th percentile); 1 on a steady machine.
    double ratio = 1;
    int rounds = 0;
    int usualRounds = 0;
    /// Launch and round of those left out of the medians. Empty unless the machine had distinct states.
    std::set<std::pair<int, int>> setAside;

    bool isUsual(const Sample& sample) const { return !setAside.contains({sample.launch, sample.round}); }
};

/// Takes series that were interleaved in the same rounds, so that all are shown in the same state.
/// `leaders` gives for each launch the first of those that it took turns with, whose rounds it shares. It may be empty.
Drift findDrift(std::span<const Series* const> interleaved, std::span<const int> leaders = {});

} // namespace mpilens
