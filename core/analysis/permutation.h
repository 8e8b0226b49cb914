// Tests many quantities for a difference between two groups at once, by relabelling the groups' members.
#pragma once

#include <span>
#include <vector>

namespace mpilens
{

/// The smallest two-sided p that relabelling groups of these sizes can give.
double smallestP(int baseCount, int newCount);

/// Westfall and Young's step-down max-T test: a p for each row, such that calling those at or below α different is
/// wrong anywhere with a chance of α at most. Rows are log times, with a column for each launch. All relabellings are
/// tried where there are few, and otherwise a seeded sample.
std::vector<double> adjustedP(std::span<const std::vector<double>> rows, int baseCount);

} // namespace mpilens
