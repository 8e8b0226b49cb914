#include "core/analysis/rounding.h"

#include <algorithm>
#include <cmath>

namespace mpilens
{

double PrintedStep::shareAt(Bytes bytes, double time) const
{
    return seconds / time + bytesPerSecond * time / static_cast<double>(std::max<Bytes>(bytes, 1));
}

PrintedStep printedStepOf(const Series& series)
{
    const auto stepIfAllAreMultiples = [&](double step, std::optional<double> ReportedValues::* field) {
        const auto isMultiple = [&](const Point& point) {
            const auto& value = point.reported.*field;
            return value && std::abs(std::remainder(*value / step, 1)) < 1e-4;
        };
        return std::ranges::all_of(series.points, isMultiple) ? step : 0;
    };
    if (std::ranges::any_of(series.points, [](const Point& point) { return point.reported.time.has_value(); }))
        return {.seconds = stepIfAllAreMultiples(0.01e-6, &ReportedValues::time)};
    return {.bytesPerSecond = stepIfAllAreMultiples(0.01e6, &ReportedValues::bandwidth)};
}

} // namespace mpilens
