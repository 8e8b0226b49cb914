// The sizes at which one algorithm overtakes another, measured or by the textbook.
#pragma once

#include "core/analysis/textbook.h"

namespace mpilens
{

struct Crossing {
    Bytes below = 0;         ///< The last size at which one is clearly ahead.
    Bytes above = 0;         ///< The first at which the other is.
    double bytes = 0;        ///< The estimate between them.
    std::string fasterBelow; ///< A series' name, or a textbook algorithm.
    std::string fasterAbove;
};

/// A lead counts when it is over 5%, beyond both intervals, at two sizes in a row.
std::vector<Crossing> findCrossings(const Curve& first, const Curve& second);

/// Those of every two curves that are of one benchmark and rank count, and differ in their algorithm or MCA value.
std::vector<Crossing> findCrossings(std::span<const Curve> curves);

/// Only where the fastest of all such curves changes. Two slower ones that cross do not count.
std::vector<Crossing> findLeadChanges(std::span<const Curve> curves);

/// Where the cheapest of `algorithms` changes between the two sizes. Give two to find where they cross.
std::vector<Crossing> findCrossings(std::span<const Textbook> algorithms, const Fit& pingpong, int ranks, Bytes from,
                                    Bytes to);

/// The same for a collective's own algorithms, rank count and sizes.
std::vector<Crossing> textbookCrossings(const Curve& curve, const Fit& pingpong);

} // namespace mpilens
