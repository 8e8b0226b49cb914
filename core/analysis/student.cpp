// Apart from statistics.cpp because Boost.Math is slow to compile.
#include "core/analysis/statistics.h"

#include <boost/math/distributions/students_t.hpp>

namespace mpilens
{

double studentT95(int freedom)
{
    return boost::math::quantile(boost::math::students_t(freedom), 0.975);
}

double studentP(double t, int freedom)
{
    return 2 * boost::math::cdf(boost::math::students_t(freedom), -std::abs(t));
}

} // namespace mpilens
