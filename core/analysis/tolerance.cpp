#include "core/analysis/tolerance.h"

#include "core/analysis/significance.h"

#include <algorithm>

namespace mpilens
{

std::string nameOf(CheckResult result)
{
    constexpr std::array names = {"pass", "undecided", "fail"};
    return names.at(static_cast<std::size_t>(result));
}

double Tolerances::of(const SeriesComparison& series) const
{
    for (const std::string& name : {lowerCase(series.newName), series.benchmark})
        if (byName.contains(name))
            return byName.at(name);
    return usual;
}

double Tolerances::linkFactor() const
{
    const auto own = byName.find(std::string(PairMap::benchmark));
    return own == byName.end() ? std::max(slowLinkFactor, 1 + usual) : 1 + own->second;
}

CheckResult resultOf(const SizeComparison& size, double tolerance)
{
    if (size.p && size.band->high <= 1 + tolerance)
        return CheckResult::Pass;
    return size.p && *size.p <= significance && size.band->low > 1 + tolerance ? CheckResult::Fail
                                                                               : CheckResult::Undecided;
}

std::vector<CheckResult> resultsBySize(const SeriesComparison& series, double tolerance)
{
    const bool fails = resultOf(series, tolerance) == CheckResult::Fail;
    return transformed(series.sizes, [&](const SizeComparison& size) {
        return fails && size.p && size.band->low > 1 + tolerance ? CheckResult::Fail : resultOf(size, tolerance);
    });
}

CheckResult resultOf(const SeriesComparison& series, double tolerance)
{
    CheckResult result = series.unjudged.empty() ? CheckResult::Pass : CheckResult::Undecided;
    for (const SizeComparison& size : series.sizes)
        result = std::max(result, resultOf(size, tolerance));
    return result;
}

} // namespace mpilens
