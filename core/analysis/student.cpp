// Apart from statistics.cpp because Boost.Math is slow to compile, and the engine is built without it.
#include "core/analysis/statistics.h"

#include <boost/math/distributions/students_t.hpp>

namespace mpilens
{

/// Boost would otherwise compute in long double, whose set-up aborts any program that runs under Valgrind.
using StudentsT =
    boost::math::students_t_distribution<double,
                                         boost::math::policies::policy<boost::math::policies::promote_double<false>>>;

double studentQuantile(double chance, int freedom)
{
    return -boost::math::quantile(StudentsT(freedom), chance);
}

double studentP(double t, int freedom)
{
    return 2 * boost::math::cdf(StudentsT(freedom), -std::abs(t));
}

} // namespace mpilens
