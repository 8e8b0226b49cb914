// Divides a history into stretches of nights between which the level of some track differs beyond chance.
#pragma once

#include "core/analysis/trend/track.h"

#include <span>

namespace mpilens
{

struct StepTest {
    const Track* track = nullptr;
    double chance = 0;                    ///< A bound on the chance that it divides a history of normal noise.
    int leastNights = leastLastingNights; ///< On each side of a step.
};

/// The first track is the one that matters most. Where outliers are common, a few in a row are no step, so a step
/// must last longer.
std::vector<StepTest> stepTestsOf(std::span<const Track> tracks);

struct Boundary {
    std::size_t night = 0; ///< The first of the later stretch.
    /// The first and the last night that explain the step nearly as well.
    std::size_t earliest = 0;
    std::size_t latest = 0;
    bool gradual = false;   ///< A steady slope explains the two stretches better than a step does.
    bool tooRecent = false; ///< The last stretch is so short that it may be a few outliers in a row.
};

/// By rising night.
std::vector<Boundary> findBoundaries(std::span<const StepTest> tests, std::size_t nights);

/// The size of a step that the test finds nine times in ten once it has lasted for `lasted` of the nights.
double detectableStep(const StepTest& test, std::size_t nights, int lasted);

} // namespace mpilens
