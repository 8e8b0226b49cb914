#include "core/analysis/sequential.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace mpilens
{
namespace
{

struct EffectPrior {
    double variance;
    double weight;
};

/// The first makes the band narrowest at some tens of values. The second finds a large effect in four or five.
constexpr std::array<EffectPrior, 2> effectPriors = {{{0.7, 0.85}, {50, 0.15}}};

} // namespace

double sequentialP(double t, int count)
{
    const double explained = 1 / (1 + (count - 1) / (t * t));
    double evidence = 0;
    for (const auto& [variance, weight] : effectPriors) {
        const double spread = 1 + count * variance;
        evidence += weight / std::sqrt(spread) * std::pow(1 - explained * (spread - 1) / spread, -0.5 * count);
    }
    return std::min(1 / evidence, 1.0);
}

double sequentialReach(int count)
{
    constexpr double bothEnds = 0.1;
    double low = 0;
    double high = 1000;
    if (count < 3)
        return std::numeric_limits<double>::infinity();
    while (high - low > 1e-6) {
        const double middle = (low + high) / 2;
        if (sequentialP(middle, count) > bothEnds)
            low = middle;
        else
            high = middle;
    }
    return high;
}

} // namespace mpilens
