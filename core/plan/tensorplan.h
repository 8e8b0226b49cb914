// What the redistribute benchmark is asked to move: a dense tensor of doubles, and its two cyclic layouts.
#pragma once

#include "core/plan/option.h"

namespace mpilens
{

/// How one index is dealt out: element g is on coordinate g mod processes, in block (g / processes) mod blocks.
struct CyclicDistribution {
    int processes = 1;
    int blocks = 1;
    int rankStride = 1; ///< What one step along this axis of the grid adds to the rank.

    int coordinateOf(int rank) const { return rank / rankStride % processes; }
};

struct CyclicLayout {
    std::vector<CyclicDistribution> indices;

    /// Ranks from this one up hold nothing.
    int ranks() const;
    int ownerOf(std::span<const Bytes> element) const;
    /// Of one block along an index, padding included.
    Bytes blockEdge(std::size_t index, Bytes edge) const;
    /// What a rank stores, padding included.
    double localElements(Bytes edge) const;
};

struct TensorPlan {
    std::string indices; ///< A letter for each dimension.
    CyclicLayout from;
    CyclicLayout to;
    std::vector<Bytes> edges; ///< Rising; each makes one point of the curves.
    int ranks = 1;

    /// One rank's share, which is what bandwidth per process counts: 8 N / ranks.
    Bytes bytesPerRank(Bytes edge) const;
};

/// `settings` has its defaults filled in. Throws InputError.
TensorPlan tensorPlanOf(const Settings& settings, int ranks);

} // namespace mpilens
