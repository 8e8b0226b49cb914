#include "core/engine/sampling/refinement.h"

#include "core/engine/sampling/stepsearch.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>

namespace mpilens
{
namespace
{

/// Of the budget; the rest is for sampling what was found.
constexpr double searchUntilShare = 0.5;
/// The search may cost as much as this many rounds, which keeps it in proportion on a link of any speed.
constexpr double searchRounds = 20;
constexpr double quickSearchRounds = 5;
constexpr double leastSearchSeconds = 0.6;
/// An interval whose batches cost more is searched only if the survey hints at a step in it.
constexpr double shortBatchSeconds = 3e-4;
/// In a quick run, added sizes may make a round longer by this share. The sharpest bends come first.
constexpr double quickBendShare = 0.35;
/// A search that finds nothing makes about this many batches.
constexpr double batchesPerSearch = 45;

/// How far a point lies above (+) or below (-) its neighbours' line, as a share of that line.
/// Zero at the ends and beside a step, where there is no such line.
double departureAt(const Curve& curve, std::size_t index)
{
    if (index == 0 || index + 1 >= curve.points.size())
        return 0;
    const Summary& before = curve.points[index - 1];
    const Summary& point = curve.points[index];
    const Summary& after = curve.points[index + 1];
    if (std::ranges::any_of(curve.series.steps,
                            [&](const Step& step) { return step.below >= before.bytes && step.above <= after.bytes; }))
        return 0;
    const double share =
        static_cast<double>(point.bytes - before.bytes) / static_cast<double>(after.bytes - before.bytes);
    const double line = std::lerp(*before.time, *after.time, share);
    return line > 0 ? *point.time / line - 1 : 0;
}

/// The middles of the intervals on each side of every bend, the sharpest bends first.
std::vector<Bytes> sizesAtBends(const Curve& curve, const Workload& workload)
{
    const double tolerance = workload.settings.number("tolerance");
    const auto spacing = parseBytes(workload.settings.text("spacing")); // Without one, a fifth of the size.
    std::vector<std::pair<double, std::size_t>> bends;
    for (std::size_t index = 0; index < curve.points.size(); ++index) {
        const Summary& point = curve.points[index];
        const double departure = std::abs(departureAt(curve, index));
        const double noise = point.noiseWidth.value_or(0) / 2;
        if (departure > tolerance + noise / 2)
            bends.emplace_back(departure, index);
    }
    std::ranges::sort(bends, std::greater());

    std::vector<Bytes> sizes;
    for (const auto& [departure, index] : bends) {
        for (const std::size_t first : {index - 1, index}) {
            const Bytes low = curve.points[first].bytes;
            const Bytes middle =
                std::midpoint(low, curve.points[first + 1].bytes) / workload.sizeMultiple * workload.sizeMultiple;
            if (middle - low >= spacing.value_or(std::max<Bytes>(low / 5, 4)) && std::ranges::count(sizes, middle) == 0)
                sizes.push_back(middle);
        }
    }
    return sizes;
}

struct Gap {
    Slot low;
    Slot high;
    BatchRequest probe; ///< At the higher size.
};

std::vector<Gap> gapsToSearch(const std::vector<Curve>& curves, const Workload& workload, const Rounds& rounds)
{
    const double leastStep = workload.settings.number("least-step");
    std::vector<Gap> gaps;
    for (int series = 0; series < std::ssize(curves); ++series) {
        const Curve& curve = curves[series];
        for (std::size_t i = 0; i + 1 < curve.points.size() && !workload.variants[series].singleElement(); ++i) {
            // An empty message is a little quicker by nature. As a step, it would make the latency rest on one point.
            if (curve.points[i].bytes == 0 && curve.points[i + 1].bytes <= 8)
                continue;
            Gap gap{{series, curve.points[i].bytes}, {series, curve.points[i + 1].bytes}};
            const Pace& pace = rounds.paceAt(gap.high);
            gap.probe = pace.batch(BatchRequest::Probe);
            const double hint = std::max(std::abs(departureAt(curve, i)), std::abs(departureAt(curve, i + 1)));
            if (pace.leastSeconds(gap.probe) < shortBatchSeconds || hint > leastStep || curve.points.size() < 3)
                gaps.push_back(gap);
        }
    }
    std::ranges::sort(gaps, {}, [](const Gap& gap) { return gap.probe.expectedSeconds; });
    return gaps;
}

std::vector<Bytes> sizesOf(const Series& series)
{
    const auto sizes = std::views::transform(series.points, &Point::bytes);
    return {sizes.begin(), sizes.end()};
}

/// Keeps the changes of protocol and then the largest steps, for as long as the curve has room for their sizes.
void adopt(int series, std::vector<Step> steps, const Workload& workload, Rounds& rounds)
{
    std::ranges::stable_sort(steps, std::greater(), [](const Step& step) {
        return std::pair(step.rendezvous, std::abs(std::log(step.ratio)));
    });
    auto sizes = sizesOf(rounds.run().series[series]);
    for (const Step& step : steps) {
        std::vector<Slot> added;
        for (const Bytes bytes : {step.below, step.above})
            if (std::ranges::count(sizes, bytes) == 0)
                added.push_back({series, bytes});
        const bool known = std::ranges::count(rounds.run().series[series].steps, step.below, &Step::below) > 0;
        if (known || std::ssize(sizes) + std::ssize(added) > workload.settings.integer("max-sizes"))
            continue;
        for (const Slot& slot : added)
            sizes.push_back(slot.bytes);
        rounds.add(added);
        if (const auto tried = rounds.slots(); std::ranges::includes(tried, added))
            rounds.addStep(series, step);
    }
}

} // namespace

bool isSpike(const Curve& curve, std::size_t index)
{
    return departureAt(curve, index) > 0.1 &&
           curve.points[index].time > std::max(curve.points[index - 1].time, curve.points[index + 1].time);
}

void addStepSizes(Backend& backend, const Workload& workload, Rounds& rounds)
{
    double roundSeconds = 0;
    for (const Slot& slot : rounds.slots())
        roundSeconds += rounds.paceAt(slot).batch().expectedSeconds;
    const double allowance =
        std::min((searchUntilShare - rounds.budgetShareUsed()) * workload.settings.seconds("budget"),
                 std::max((workload.isQuick ? quickSearchRounds : searchRounds) * roundSeconds,
                          leastSearchSeconds * static_cast<double>(workload.variants.size())));
    const StepSearch::Limits limits{workload.sizeMultiple, workload.sizes.values.back(),
                                    workload.settings.number("least-step"), backend.now() + allowance};
    const auto curves = summarise(rounds.run());
    std::vector<std::vector<Step>> steps(curves.size());

    // A change of protocol is worth more of the budget than other steps are.
    StepSearch::Limits eagerLimits = limits;
    eagerLimits.endTime = backend.now() + 0.7 * rounds.secondsLeft();
    for (int series = 0; series < std::ssize(curves); ++series) {
        const auto probes = transformed(sizesOf(rounds.run().series[series]), [&](Bytes bytes) {
            return rounds.paceAt({series, bytes}).batch(BatchRequest::Probe);
        });
        if (!backend.hasEagerLimit(series) || probes.empty())
            continue;
        if (const auto step = StepSearch(backend, eagerLimits).eagerLimit(probes))
            steps[series].push_back(*step);
    }
    for (const Gap& gap : gapsToSearch(curves, workload, rounds)) {
        if (backend.now() + batchesPerSearch * gap.probe.expectedSeconds > limits.endTime)
            break;
        for (const Step& step : StepSearch(backend, limits).between(gap.low.bytes, gap.probe))
            steps[gap.low.series].push_back(step);
    }
    for (int series = 0; series < std::ssize(curves); ++series)
        adopt(series, steps[series], workload, rounds);
}

bool addBendSizes(const Workload& workload, Rounds& rounds)
{
    const auto curves = summarise(rounds.run());
    std::vector<Slot> added;
    for (int series = 0; series < std::ssize(curves); ++series) {
        if (workload.variants[series].singleElement())
            continue;
        const auto& points = curves[series].points;
        const auto secondsAt = [&](const Summary& point) {
            const Pace& pace = rounds.paceAt({series, point.bytes});
            return pace.leastSeconds(pace.batch());
        };
        auto room = workload.settings.integer("max-sizes") - std::ssize(points);
        double secondsLeft = workload.isQuick ? 0 : INFINITY;
        for (const Summary& point : points)
            secondsLeft += secondsAt(point) *
                           (std::ranges::binary_search(workload.sizes.values, point.bytes) ? quickBendShare : -1);
        for (const Bytes bytes : sizesAtBends(curves[series], workload)) {
            const auto above = std::ranges::lower_bound(points, bytes, {}, &Summary::bytes);
            const double seconds = std::midpoint(secondsAt(*above), secondsAt(*std::prev(above)));
            if (room > 0 && (seconds < secondsLeft || seconds < shortBatchSeconds)) {
                added.push_back({series, bytes});
                --room;
                secondsLeft -= seconds;
            }
        }
    }
    const std::size_t before = rounds.slots().size();
    rounds.add(added);
    return rounds.slots().size() > before;
}

} // namespace mpilens
