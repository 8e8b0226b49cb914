// Absolute limits on times and rates: holding a run against them, and finding them from good runs.
#pragma once

#include "core/analysis/curve.h"
#include "core/analysis/tolerance.h"

namespace mpilens
{

/// The most that a time may be, or the least that a bandwidth or a message rate may be.
struct Limit {
    std::string subject;                          ///< A benchmark, or the name of a series.
    int ranks = 0;                                ///< 0 for any number.
    std::optional<std::pair<Bytes, Bytes>> sizes; ///< Both ends are included. None for all sizes.
    Dimension dimension = Dimension::Time;
    double value = 0;
    long line = 0;

    /// Whether the series is one of its subject, whatever its rank count.
    bool names(const Series& series) const;
    bool isOfPairs() const { return subject == PairMap::benchmark; }
    /// How many times worse than the limit a value is; at most 1 if it keeps the limit.
    double excessOf(double measured) const
    {
        return dimension == Dimension::Time ? measured / value : value / measured;
    }
};

/// What a file of limits holds.
struct Limits {
    std::string source;
    std::vector<Limit> limits;
    Tolerances tolerances;
};

std::string formatQuantity(Dimension dimension, double value);

/// One size of one series of one run, or one pair of a map, held against a limit.
struct LimitReading {
    CheckResult result = CheckResult::Undecided;
    std::string place; ///< The series, or the pair.
    std::string file;
    std::optional<Bytes> bytes;
    double value = 0;  ///< The median over the launches.
    Interval interval; ///< Their range, or from six launches of mpilens the 95% interval of their median.
    int launches = 1;
};

struct LimitOutcome {
    std::vector<LimitReading> readings; ///< The worst first.
    std::vector<std::string> unjudged;  ///< Sentences on what the limit asks for and the runs lack.

    CheckResult result() const;
};

/// Each run must keep each limit by itself, so that good files cannot outvote a bad one. An outcome for each limit.
std::vector<LimitOutcome> applyLimits(std::span<const Limit> limits, std::span<const Run> runs);

struct DerivedLimit {
    Limit limit;
    double typical = 0; ///< The geometric mean of the good launches.
    double worst = 0;
    int launches = 0;
};

/// Limits at a few sizes of each benchmark, each of which as many further launches keep with a chance of 98%,
/// and which leave at least `tolerance` of room. Throws InputError if a run is not whole, or if there are no times.
std::vector<DerivedLimit> deriveLimits(std::span<const Run> good, double tolerance);

} // namespace mpilens
