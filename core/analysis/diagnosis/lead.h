// Where one curve is clearly quicker than another.
#pragma once

#include "core/analysis/curve.h"

namespace mpilens::diagnosis
{

/// For curves that were measured in the same rounds.
constexpr double notableLead = 1.15;
constexpr double seriousLead = 2;

struct Lead {
    std::vector<Bytes> sizes;
    double ratio = 0; ///< The greatest.
    std::string evidence;
};

/// Where `quick` beats `slow` by that ratio and beyond both intervals, at two sizes in a row if there are several.
Lead leadOf(const Curve& quick, const Curve& slow, double leastRatio);

/// "library", or the name of a textbook algorithm.
std::string algorithmOf(const Series& series);
bool differOnlyInAlgorithm(const Series& one, const Series& other);

} // namespace mpilens::diagnosis
