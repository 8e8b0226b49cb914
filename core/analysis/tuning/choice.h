// Chooses few rules from a search, and keeps the default wherever no candidate is clearly better.
#pragma once

#include "core/analysis/tuning/search.h"

namespace mpilens::tuning
{

/// A candidate with a caveat must gain at least this share, over the default and over any candidate without one.
constexpr double caveatMargin = 0.25;

/// What this candidate must gain over the default.
double marginFor(const Candidate& candidate, double margin);

/// The sizes from `from` to `to`, both of which were measured, get one candidate.
struct Rule {
    std::size_t candidate = 0; ///< Index into SearchTable::candidates.
    Bytes from = 0;
    Bytes to = 0;

    bool covers(Bytes bytes) const { return from <= bytes && bytes <= to; }
    bool operator==(const Rule&) const = default;
};

/// Whether the sizes between two measured ones may be taken to behave as those do.
constexpr bool areNeighbours(Bytes smaller, Bytes larger)
{
    return larger <= 2 * smaller;
}

/// A round size about halfway between two on a logarithmic axis; nothing if they are too close for one.
std::optional<Bytes> sizeBetween(Bytes smaller, Bytes larger, Bytes sizeMultiple);

/// Whether it is faster than the default by the margin, and beyond the scatter of its rounds.
bool isClearGain(const PairedRatio& ratio, double margin);

/// By rising size. Each begins and ends at a clear gain, and has no size at which it is slower than the default.
std::vector<Rule> chooseRules(const SearchTable& table, double margin);

/// For a setting that holds for all sizes and all these tables' rank counts: the value of the candidate with the
/// greatest gain that is nowhere slower by the margin. Empty if none has a clear gain.
std::string chooseForAllSizes(std::span<const SearchTable* const> tables, double margin);

} // namespace mpilens::tuning
