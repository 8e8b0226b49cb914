// What the textbook algorithms of each collective would cost, given the time of one message from a ping-pong fit.
#pragma once

#include "core/analysis/fit.h"

#include <functional>

namespace mpilens
{

/// Leaves out the arithmetic of a reduction, local copies, and contention between messages.
struct Textbook {
    using MessageTime = std::function<double(double bytes)>;

    std::string algorithm; ///< As a series' "algorithm" setting spells it: "binomial", "recursive-doubling".
    std::string formula;   ///< With T(n) the time of one message, p the ranks and n one rank's block.
    double (*cost)(const MessageTime& time, double bytes, int ranks) = nullptr;
    bool sizeIsAllBlocks = false; ///< timeAt is given p n in place of n.

    /// In seconds; 0 for fewer than two ranks.
    double timeAt(const Fit& pingpong, double bytes, int ranks) const;
};

bool hasTextbook(const SeriesTraits& traits);

/// Their costs are for sizes as the series states them. Empty unless hasTextbook.
std::vector<Textbook> textbookAlgorithms(const SeriesTraits& traits);

/// Why a curve and its fit cannot stand for the time of one message; empty if they can.
std::string whyNotMessageTime(const Curve& curve, const Fit& fit);

} // namespace mpilens
