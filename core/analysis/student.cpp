// Apart from statistics.cpp because Boost.Math is slow to compile, and the engine is built without it.
#include "core/analysis/statistics.h"

#include <boost/math/distributions/students_t.hpp>

namespace mpilens
{

double studentQuantile(double chance, int freedom)
{
    return -boost::math::quantile(boost::math::students_t(freedom), chance);
}

double studentP(double t, int freedom)
{
    return 2 * boost::math::cdf(boost::math::students_t(freedom), -std::abs(t));
}

} // namespace mpilens
