#include "core/result/validation.h"

#include "core/base/error.h"

#include <algorithm>
#include <cmath>

namespace mpilens
{
namespace
{

bool fitsBelow(double& number, double limit)
{
    if (number >= 0 && number < 1e-15)
        number = 0;
    return number >= 0 && number <= limit;
}

bool fitsBelow(std::optional<double>& number, double limit)
{
    return !number || fitsBelow(*number, limit);
}

} // namespace

void requireFewPoints(long count, const std::string& source)
{
    if (count > maxPoints)
        throw InputError("{}: it holds more than {} points. Split the file.", source, maxPoints);
}

bool validate(Point& point)
{
    ReportedValues& reported = point.reported;
    const auto isValidSample = [](Sample& sample) {
        return sample.launch >= 0 && fitsBelow(sample.seconds, maxSeconds);
    };
    const auto isValidColumn = [](const auto& column) {
        return std::ranges::all_of(column.second, [](double value) { return std::abs(value) <= maxValue; });
    };
    return point.bytes >= 0 && point.bytes <= maxPointBytes && fitsBelow(reported.time, maxSeconds) &&
           fitsBelow(reported.minimum, maxSeconds) && fitsBelow(reported.mean, maxSeconds) &&
           fitsBelow(reported.maximum, maxSeconds) && fitsBelow(reported.bandwidth, maxValue) &&
           std::ranges::all_of(point.samples, isValidSample) && std::ranges::all_of(point.columns, isValidColumn);
}

bool isValid(const Step& step)
{
    return step.below >= 0 && step.above > step.below && step.above <= maxPointBytes && step.ratio > 1 / maxValue &&
           step.ratio < maxValue;
}

bool isValid(const Arrivals& arrivals, int ranks)
{
    constexpr long mostCalls = 1'000'000'000'000;
    const auto inOrder = [](double arrival, double exit) {
        return arrival >= 0 && arrival <= exit && exit <= maxSeconds;
    };
    return ranks > 0 && std::ssize(arrivals.arrivalSeconds) == ranks &&
           std::ranges::equal(arrivals.arrivalSeconds, arrivals.exitSeconds, inOrder) && arrivals.root >= -1 &&
           arrivals.root < ranks && arrivals.lateCalls >= 0 && arrivals.lateCalls <= arrivals.calls &&
           arrivals.calls <= mostCalls;
}

void requireValid(bool condition)
{
    if (!condition)
        throw std::out_of_range("a value in the record is impossible");
}

bool isValid(const Series& series)
{
    return series.ranks >= 0 && series.ranks <= 1e9 &&
           (series.transfers == 0 || (series.transfers >= 1e-6 && series.transfers <= 1e9));
}

} // namespace mpilens
