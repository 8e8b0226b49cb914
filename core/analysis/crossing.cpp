#include "core/analysis/crossing.h"

#include "core/analysis/timings.h"
#include "core/base/lists.h"
#include "core/base/sizes.h"

#include <algorithm>
#include <cmath>

namespace mpilens
{
namespace
{

constexpr double leastLead = 1.05;
constexpr int noLeader = -1;

struct TimesAtSize {
    Bytes bytes = 0;
    std::vector<double> seconds; ///< Of each curve or algorithm.
    int leader = noLeader;
};

/// Where `next` first equals the fastest of the others, interpolated on log axes.
double sizeWhereEqual(std::span<const TimesAtSize> sizes, int next)
{
    const auto lag = [&](std::size_t i) {
        const double own = sizes[i].seconds[next];
        // One that takes exactly as long stands for the same algorithm, unless it led before.
        double fastest = sizes[i].seconds[sizes.front().leader];
        for (const double seconds : sizes[i].seconds)
            fastest = seconds == own ? fastest : std::min(fastest, seconds);
        return std::log(own / fastest);
    };
    std::size_t past = 1;
    while (past + 1 < sizes.size() && lag(past) > 0)
        ++past;
    const auto logSize = [&](std::size_t i) { return std::log(std::max(static_cast<double>(sizes[i].bytes), 0.5)); };
    return std::exp(std::lerp(logSize(past - 1), logSize(past), lag(past - 1) / (lag(past - 1) - lag(past))));
}

std::vector<Crossing> changesOfLead(std::span<const TimesAtSize> sizes, std::span<const std::string> names)
{
    std::vector<Crossing> crossings;
    std::optional<std::size_t> last;
    for (std::size_t i = 0; i < sizes.size(); ++i) {
        const int leader = sizes[i].leader;
        const bool lasts =
            (i > 0 && sizes[i - 1].leader == leader) || (i + 1 < sizes.size() && sizes[i + 1].leader == leader);
        if (leader == noLeader || !lasts)
            continue;
        if (last && sizes[*last].leader != leader)
            crossings.push_back({sizes[*last].bytes, sizes[i].bytes,
                                 sizeWhereEqual(sizes.subspan(*last, i - *last + 1), leader),
                                 names[sizes[*last].leader], names[leader]});
        last = i;
    }
    return crossings;
}

/// Whether two series differ in nothing but their algorithm, MCA value or variable, if at all.
bool doSameWork(const Series& first, const Series& second)
{
    const auto otherSettings = [](std::map<std::string, std::string> settings) {
        settings.erase("algorithm");
        settings.erase("mca");
        settings.erase("env");
        return settings;
    };
    return first.benchmark == second.benchmark && first.ranks == second.ranks &&
           otherSettings(first.settings) == otherSettings(second.settings);
}

bool areAlternatives(const Series& first, const Series& second)
{
    return first.settings != second.settings && doSameWork(first, second);
}

/// At the sizes that all of the curves have. A curve leads only where it is clearly ahead of every other.
std::vector<Crossing> changesOfLeadAmong(std::span<const Curve* const> curves)
{
    std::map<Bytes, std::vector<Timing>> bySize;
    std::vector<std::string> names;
    for (const Curve* curve : curves) {
        names.push_back(curve->series.name);
        for (const Timing& timing : communicatingTimings(*curve))
            bySize[timing.bytes].push_back(timing);
    }
    std::vector<TimesAtSize> sizes;
    for (const auto& [bytes, timings] : bySize) {
        if (timings.size() < curves.size())
            continue;
        const Timing& fastest = *std::ranges::min_element(timings, {}, &Timing::seconds);
        TimesAtSize times{bytes, {}, static_cast<int>(&fastest - timings.data())};
        for (const Timing& other : timings) {
            times.seconds.push_back(other.seconds);
            const bool behind = fastest.seconds * leastLead < other.seconds && fastest.range().high < other.range().low;
            if (&other != &fastest && !behind)
                times.leader = noLeader;
        }
        sizes.push_back(std::move(times));
    }
    return changesOfLead(sizes, names);
}

} // namespace

std::vector<Crossing> findCrossings(const Curve& first, const Curve& second)
{
    return changesOfLeadAmong(std::vector{&first, &second});
}

std::vector<Crossing> findLeadChanges(std::span<const Curve> curves)
{
    std::vector<std::vector<const Curve*>> groups;
    for (const Curve& curve : curves) {
        const auto group = std::ranges::find_if(
            groups, [&](const auto& members) { return doSameWork(members.front()->series, curve.series); });
        (group == groups.end() ? groups.emplace_back() : *group).push_back(&curve);
    }
    std::vector<Crossing> changes;
    for (const auto& group : groups)
        if (std::ranges::any_of(group,
                                [&](const Curve* one) { return areAlternatives(one->series, group[0]->series); }))
            std::ranges::move(changesOfLeadAmong(group), std::back_inserter(changes));
    return changes;
}

std::vector<Crossing> findCrossings(std::span<const Curve> curves)
{
    std::vector<Crossing> crossings;
    for (std::size_t first = 0; first < curves.size(); ++first)
        for (std::size_t second = first + 1; second < curves.size(); ++second)
            if (areAlternatives(curves[first].series, curves[second].series))
                std::ranges::move(findCrossings(curves[first], curves[second]), std::back_inserter(crossings));
    return crossings;
}

std::vector<Crossing> findCrossings(std::span<const Textbook> algorithms, const Fit& pingpong, int ranks, Bytes from,
                                    Bytes to)
{
    if (algorithms.size() < 2)
        return {};
    std::vector<TimesAtSize> sizes;
    for (Bytes bytes = from; bytes <= std::min(to, maxMessageBytes); bytes += std::max<Bytes>(bytes / 16, 1)) {
        TimesAtSize times{bytes};
        for (const Textbook& algorithm : algorithms)
            times.seconds.push_back(algorithm.timeAt(pingpong, static_cast<double>(bytes), ranks));
        auto sorted = times.seconds;
        std::ranges::sort(sorted);
        if (sorted[0] <= 0)
            continue;
        // Of algorithms that cost the same, as several do at two ranks, the first stands for all.
        const auto runnerUp = std::ranges::upper_bound(sorted, sorted[0]);
        if (runnerUp != sorted.end() && sorted[0] * leastLead < *runnerUp)
            times.leader = static_cast<int>(std::ranges::min_element(times.seconds) - times.seconds.begin());
        sizes.push_back(std::move(times));
    }
    return changesOfLead(sizes, transformed(algorithms, &Textbook::algorithm));
}

std::vector<Crossing> textbookCrossings(const Curve& curve, const Fit& pingpong)
{
    if (curve.points.empty())
        return {};
    return findCrossings(textbookAlgorithms(curve.series.traits), pingpong, curve.series.ranks,
                         communicatingPoints(curve).front().bytes, curve.points.back().bytes);
}

} // namespace mpilens
