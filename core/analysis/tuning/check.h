// Judges chosen rules by fresh pairs of launches, one with the rules and one without.
#pragma once

#include "core/analysis/compare.h"
#include "core/analysis/tuning/choice.h"

namespace mpilens::tuning
{

/// The time with the choice over the time by default. A size that was asked for and not measured is missing.
using CheckedSizes = std::map<Bytes, SizeComparison>;

/// Empty if the runs have nothing in common.
CheckedSizes checkedSizes(const Run& base, const Run& tuned, double margin);

/// A rule's ends, the searched sizes between them, and one more in each wide gap between them, where no search has
/// looked.
std::vector<Bytes> sizesToCheck(const SearchTable& table, const Rule& rule, Bytes sizeMultiple);

/// The parts of a rule that held up at `sizes`, which are its own. Each begins and ends where it gained `ownMargin`.
std::vector<Rule> partsThatHold(const Rule& rule, std::span<const Bytes> sizes, const CheckedSizes& checked,
                                double margin, double ownMargin);

/// Whether some of these sizes is faster by the margin, beyond the scatter of the launches.
bool gainsSomewhere(std::span<const Bytes> sizes, const CheckedSizes& checked, double margin);
/// The first of these sizes that is slower by the margin, or was not measured.
std::optional<Bytes> firstHarmed(std::span<const Bytes> sizes, const CheckedSizes& checked, double margin);

} // namespace mpilens::tuning
