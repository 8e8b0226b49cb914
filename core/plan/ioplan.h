// What the io benchmark is asked to write: a four-dimensional lattice field, L^4 sites on each rank.
#pragma once

#include "core/plan/option.h"

#include <array>

namespace mpilens
{

/// 4 spins × 3 colours of complex doubles.
constexpr Bytes siteBytes = 192;

constexpr Bytes fieldBytes(Bytes edge)
{
    return edge * edge * edge * edge * siteBytes;
}

struct IoPlan {
    std::vector<int> edges; ///< The values of L, rising.
    int passes = 0;
    /// Ranks along x, y, z and t; all 0 to let MPI choose.
    std::array<int, 4> grid{};
};

/// `settings` has its defaults filled in. Throws InputError.
IoPlan ioPlanOf(const Settings& settings, int ranks);

} // namespace mpilens
