#include "core/analysis/crossing.h"

#include "core/analysis/timings.h"
#include "core/result/sizes.h"

#include <algorithm>
#include <cmath>

namespace mpilens
{
namespace
{

constexpr double leastLead = 1.05;
constexpr int noLeader = -1;

struct Race {
    Bytes bytes = 0;
    std::vector<double> seconds; ///< Of each contender.
    int leader = noLeader;
};

/// Where `next` first draws level with the leader at the start of `races`, interpolated on log axes.
double sizeWhereLevel(std::span<const Race> races, int next)
{
    const int earlier = races.front().leader;
    const auto lag = [&](std::size_t i) { return std::log(races[i].seconds[next] / races[i].seconds[earlier]); };
    std::size_t past = 1;
    while (past + 1 < races.size() && lag(past) > 0)
        ++past;
    const auto logSize = [&](std::size_t i) { return std::log(std::max(static_cast<double>(races[i].bytes), 0.5)); };
    return std::exp(std::lerp(logSize(past - 1), logSize(past), lag(past - 1) / (lag(past - 1) - lag(past))));
}

std::vector<Crossing> changesOfLead(std::span<const Race> races, std::span<const std::string> names)
{
    std::vector<Crossing> crossings;
    std::optional<std::size_t> last;
    for (std::size_t i = 0; i < races.size(); ++i) {
        const int leader = races[i].leader;
        const bool lasts =
            (i > 0 && races[i - 1].leader == leader) || (i + 1 < races.size() && races[i + 1].leader == leader);
        if (leader == noLeader || !lasts)
            continue;
        if (last && races[*last].leader != leader)
            crossings.push_back({races[*last].bytes, races[i].bytes,
                                 sizeWhereLevel(races.subspan(*last, i - *last + 1), leader),
                                 names[races[*last].leader], names[leader]});
        last = i;
    }
    return crossings;
}

bool areRivals(const Series& first, const Series& second)
{
    const auto otherSettings = [](std::map<std::string, std::string> settings) {
        settings.erase("algorithm");
        settings.erase("mca");
        return settings;
    };
    return first.benchmark == second.benchmark && first.ranks == second.ranks && first.settings != second.settings &&
           otherSettings(first.settings) == otherSettings(second.settings);
}

} // namespace

std::vector<Crossing> findCrossings(const Curve& first, const Curve& second)
{
    const auto leads = [](const Timing& one, const Timing& other) {
        return one.seconds * leastLead < other.seconds && one.range().high < other.range().low;
    };
    std::vector<Race> races;
    for (const auto& [one, other] : pairedTimings(first, second))
        races.push_back(
            {one.bytes, {one.seconds, other.seconds}, leads(one, other) ? 0 : (leads(other, one) ? 1 : noLeader)});
    return changesOfLead(races, std::vector{first.series.name, second.series.name});
}

std::vector<Crossing> findCrossings(std::span<const Curve> curves)
{
    std::vector<Crossing> crossings;
    for (std::size_t first = 0; first < curves.size(); ++first)
        for (std::size_t second = first + 1; second < curves.size(); ++second)
            if (areRivals(curves[first].series, curves[second].series))
                std::ranges::move(findCrossings(curves[first], curves[second]), std::back_inserter(crossings));
    return crossings;
}

std::vector<Crossing> findCrossings(std::span<const Textbook> algorithms, const Fit& pingpong, int ranks, Bytes from,
                                    Bytes to)
{
    if (algorithms.size() < 2)
        return {};
    std::vector<Race> races;
    for (Bytes bytes = from; bytes <= std::min(to, maxMessageBytes); bytes += std::max<Bytes>(bytes / 16, 1)) {
        Race race{bytes};
        for (const Textbook& algorithm : algorithms)
            race.seconds.push_back(algorithm.timeAt(pingpong, static_cast<double>(bytes), ranks));
        auto sorted = race.seconds;
        std::ranges::sort(sorted);
        if (sorted[0] <= 0)
            continue;
        // Of algorithms that cost the same, as several do at two ranks, the first stands for all.
        const auto runnerUp = std::ranges::upper_bound(sorted, sorted[0]);
        if (runnerUp != sorted.end() && sorted[0] * leastLead < *runnerUp)
            race.leader = static_cast<int>(std::ranges::min_element(race.seconds) - race.seconds.begin());
        races.push_back(std::move(race));
    }
    std::vector<std::string> names;
    for (const Textbook& algorithm : algorithms)
        names.push_back(algorithm.algorithm);
    return changesOfLead(races, names);
}

std::vector<Crossing> textbookCrossings(const Curve& curve, const Fit& pingpong)
{
    if (curve.points.empty())
        return {};
    return findCrossings(textbookAlgorithms(curve.series.benchmark), pingpong, curve.series.ranks,
                         curve.points.front().bytes, curve.points.back().bytes);
}

} // namespace mpilens
