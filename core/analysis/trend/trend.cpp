#include "core/analysis/trend/trend.h"

#include "core/analysis/pooling.h"
#include "core/analysis/trend/likewithlike.h"
#include "core/analysis/trend/paths.h"
#include "core/base/cancellation.h"
#include "core/base/dates.h"

#include <fmt/format.h>

#include <cmath>
#include <utility>

namespace mpilens
{
namespace
{

Spacing spacingOf(const ReadingList& readings)
{
    if (!isOneNight(readings))
        return Spacing::Nights;
    return readings.front()->date == readings.back()->date || wereCopiedTogether(readings) ? Spacing::UndatedRuns
                                                                                           : Spacing::Runs;
}

/// The sizes that enough nights have. The engine adds sizes of its own to each run, and those are left to chance.
std::vector<Bytes> commonSizes(std::span<const ReadingList> nights)
{
    constexpr std::size_t mostSizes = 64;
    std::map<Bytes, std::size_t> counts;
    for (const ReadingList& night : nights) {
        std::set<Bytes> own;
        for (const TrendReading* reading : night)
            for (const auto& size : reading->seconds)
                own.insert(size.first);
        for (const Bytes bytes : own)
            ++counts[bytes];
    }
    const std::size_t most = std::ranges::max_element(counts, {}, [](const auto& size) { return size.second; })->second;
    std::vector<Bytes> common;
    for (const auto& [bytes, count] : counts)
        if (3 * count >= most)
            common.push_back(bytes);
    if (common.size() <= mostSizes)
        return common;
    std::vector<Bytes> spread(mostSizes);
    for (std::size_t index = 0; index < mostSizes; ++index)
        spread[index] = common[index * (common.size() - 1) / (mostSizes - 1)];
    return spread;
}

std::vector<double> mediansAt(std::span<const Bytes> sizes, const ReadingList& night)
{
    return transformed(sizes, [&](Bytes bytes) -> double {
        std::vector<double> times;
        for (const TrendReading* reading : night)
            if (const auto seconds = reading->secondsAt(bytes))
                times.push_back(*seconds);
        return times.empty() ? NAN : median(times);
    });
}

std::vector<double> roundingAt(std::span<const Bytes> sizes, const ReadingList& readings)
{
    return transformed(sizes, [&](Bytes bytes) {
        std::vector<double> shares;
        for (const TrendReading* reading : readings)
            if (const auto seconds = reading->secondsAt(bytes))
                shares.push_back(reading->printedStep.shareAt(bytes, *seconds));
        return median(shares);
    });
}

/// The nights on which a fact or an option changed, with its values, unless it changes too often to explain anything.
class EnvironmentHistory
{
public:
    explicit EnvironmentHistory(std::span<const ReadingList> nights)
    {
        std::map<std::string, std::string> known;
        for (std::size_t night = 0; night < nights.size(); ++night) {
            const Circumstances& now = *nights[night].front()->circumstances;
            for (const auto& [label, value] : now.facts)
                note(label, night, std::exchange(known[label], value), value, false);
            const TrendReading& before = *nights[night > 0 ? night - 1 : 0].front();
            const Circumstances& last = *before.circumstances;
            if (const std::string& path = nights[night].front()->undatedPath; path != before.undatedPath)
                note(pathLabel, night, differingPart(before.undatedPath, path), differingPart(path, before.undatedPath),
                     false);
            for (const auto& [label, value] : now.options)
                note(label, night, last.options.contains(label) ? last.options.at(label) : "", value, true);
            for (const auto& [label, value] : last.options)
                if (!now.options.contains(label))
                    note(label, night, value, "", true);
        }
        isRecorded = known.size() > 1;
        const auto isUnsteady = [&](const auto& fact) {
            return fact.second.size() > std::max<std::size_t>(2, nights.size() / 5);
        };
        hostsVary = m_changes.contains(hostsFact) && isUnsteady(*m_changes.find(hostsFact));
        std::erase_if(m_changes, isUnsteady);
    }

    std::vector<std::size_t> nightsOfChanges() const
    {
        std::set<std::size_t> nights;
        for (const auto& fact : m_changes)
            for (const auto& change : fact.second)
                if (fact.first != pathLabel)
                    nights.insert(change.first);
        return {nights.begin(), nights.end()};
    }

    /// Between the night before `first` and `last`, with the library and the hosts first.
    std::vector<Difference> differencesOver(std::size_t first, std::size_t last) const
    {
        std::vector<Difference> differences;
        for (const auto& [label, changes] : m_changes) {
            const auto begin = changes.lower_bound(first);
            const auto end = changes.upper_bound(last);
            if (begin != end && begin->second.first != std::prev(end)->second.second)
                differences.push_back({label, begin->second.first, std::prev(end)->second.second});
        }
        if (std::ranges::count(differences, libraryFact, &Difference::label) > 0)
            std::erase_if(differences, [](const Difference& one) { return one.label == libraryBuildFact; });
        std::ranges::stable_sort(differences, {}, [](const Difference& one) {
            return std::pair(one.label != libraryFact, one.label != hostsFact);
        });
        return differences;
    }

    bool isRecorded = false; ///< Beyond the tool's name.
    bool hostsVary = false;

private:
    static constexpr const char* pathLabel = "Path";

    void note(const std::string& label, std::size_t night, const std::string& before, const std::string& after,
              bool mayBeUnset)
    {
        if (before != after && (mayBeUnset || !before.empty()))
            m_changes[label][night] = {before, after};
    }

    std::map<std::string, std::map<std::size_t, std::pair<std::string, std::string>>> m_changes;
};

void doubtRepeats(SeriesTrend& trend, std::span<const ReadingList> nights)
{
    constexpr double mostUsualSpread = 1.5;
    const double spread = std::exp(median(transformed(nights, [](const ReadingList& night) {
        const auto [least, most] = std::ranges::minmax(
            transformed(night, [&](const TrendReading* one) { return logRatioOf(*one, *night.front()); }));
        return most - least;
    })));
    if (spread <= mostUsualSpread)
        return;
    trend.found.detectable.reset();
    trend.notes.push_back(
        fmt::format("The runs of one night differ by a factor of {}, so they may measure different things, and a "
                    "change in one of them may not show. Put each kind of run in its own folder.",
                    formatDigits(spread)));
}

void addDoubts(SeriesTrend& trend, const ReadingList& readings)
{
    std::size_t copies = 0;
    for (std::size_t night = 1; night < trend.nights.size() && trend.sizes.size() >= leastSizesOfCopy; ++night)
        copies += trend.seconds[night] == trend.seconds[night - 1] ? 1 : 0;
    if (copies > 0)
        trend.notes.push_back(fmt::format("{} with the one before in every digit. If they are copies, remove them.",
                                          counted(copies, "run agrees", "runs agree")));
    const auto hasOtherUnit = [&](const TrendReading* one) {
        return one->identity.guessedUnit != trend.series.guessedUnit;
    };
    if (std::ranges::any_of(readings, hasOtherUnit))
        trend.notes.emplace_back("The files state no unit, and the guesses differ from file to file, so a change may "
                                 "be a wrong unit. Give --time-unit or --bandwidth-unit.");
    const auto lacksLargest = [](const std::vector<double>& night) { return std::isnan(night.back()); };
    if (const auto cut = std::ranges::count_if(trend.seconds, lacksLargest); cut > 0)
        trend.notes.push_back(fmt::format("There is no time at {2} in {0} of the {1} runs{3}.", cut,
                                          trend.seconds.size(), formatBytes(trend.sizes.back()),
                                          lacksLargest(trend.seconds.back()) ? ", the last among them" : ""));
}

SeriesTrend trendOf(const LikeReadings& like, double leastEffect)
{
    SeriesTrend trend{like.name, like.readings.back()->identity, spacingOf(like.readings)};
    const auto nights = byNight(like.readings);
    trend.sizes = commonSizes(nights);
    for (const ReadingList& night : nights) {
        trend.nights.push_back(
            {night.front()->date, night.front()->dateSource, night.front()->firstFile,
             transformed(night, [](const TrendReading* one) { return SeriesPlace{one->file, one->index}; })});
        trend.seconds.push_back(mediansAt(trend.sizes, night));
    }
    const EnvironmentHistory environment(nights);
    trend.found = findChanges(trend.seconds,
                              {leastEffect, environment.nightsOfChanges(), roundingAt(trend.sizes, like.readings)});
    std::vector<double> gaps;
    for (std::size_t night = 1; night < nights.size(); ++night)
        gaps.push_back(static_cast<double>(trend.nights[night].date - trend.nights[night - 1].date));
    trend.usualGap = gaps.empty() ? secondsPerDay : median(gaps);
    for (const LastingChange& change : trend.found.changes) {
        const Boundary& step = change.step;
        const std::size_t first = step.gradual ? change.begin + 1 : std::min(step.earliest, step.night);
        // A level of a night or two is no stretch of its own, so what began it is named with the next step.
        const std::size_t before = std::max(first, change.begin + leastLastingNights) - (leastLastingNights - 1);
        trend.differences[step.night] = {
            environment.differencesOver(first, step.gradual ? change.end - 1 : std::max(step.latest, step.night)),
            before < first ? environment.differencesOver(before, first - 1) : std::vector<Difference>()};
    }
    trend.recordsEnvironment = environment.isRecorded;
    if (environment.hostsVary)
        trend.notes.emplace_back("The hosts vary from run to run, so differences between them count as noise.");
    doubtRepeats(trend, nights);
    addDoubts(trend, like.readings);
    return trend;
}

/// A history that takes the place of another is not set beside it, so a slowdown between the two would go unmentioned.
void noteSuccessors(std::span<const LikeReadings> all, std::span<SeriesTrend> trends, double leastEffect)
{
    // Histories of one name are neighbours.
    constexpr std::size_t reach = 16;
    for (std::size_t later = 0; later < all.size(); ++later) {
        const ReadingList& own = all[later].readings;
        for (std::size_t earlier = later - std::min(later, reach); earlier < std::min(later + reach, all.size());
             ++earlier) {
            const ReadingList& other = all[earlier].readings;
            const auto after = std::ranges::upper_bound(own, other.back()->date, {}, &TrendReading::date);
            if (other.back()->identity.name != own.back()->identity.name || own.end() - after < leastLastingNights ||
                std::ssize(trends[earlier].nights) < leastLastingNights ||
                2 * (after - own.begin()) > std::min(std::ssize(own), std::ssize(other)))
                continue;
            std::vector<double> ratios(leastLastingNights);
            for (int step = 0; step < leastLastingNights; ++step)
                ratios[step] = logRatioOf(*after[step], *other.rbegin()[step]);
            if (const double ratio = std::exp(median(ratios)); ratio > 1 + leastEffect)
                trends[later].predecessors.emplace_back(trends[earlier].name, ratio);
        }
    }
}

} // namespace

bool SeriesTrend::followsGap(std::size_t night) const
{
    // A weekend is no gap.
    constexpr double usualGaps = 3.5;
    return spacing == Spacing::Nights && night > 0 &&
           static_cast<double>(nights[night].date - nights[night - 1].date) > usualGaps * usualGap;
}

std::vector<SeriesPlace> SeriesTrend::runsBeside(const LastingChange& change, bool after, std::size_t most) const
{
    const Boundary& step = change.step;
    std::vector<std::size_t> chosen;
    const std::size_t begin = after ? std::max(step.latest, step.night) : change.begin;
    const std::size_t end = after ? change.end : std::min(step.earliest, step.night);
    for (std::size_t night = begin; night < end; ++night)
        if (!std::ranges::binary_search(found.outliers, night, {}, &OutlyingNight::night))
            chosen.push_back(night);
    if (chosen.empty())
        chosen = {after ? change.end - 1 : change.begin};
    // The two ends of a slope show it best.
    if (chosen.size() > most && after == step.gradual)
        chosen.erase(chosen.begin(), chosen.end() - static_cast<std::ptrdiff_t>(most));
    std::vector<SeriesPlace> places;
    for (const std::size_t night : std::span(chosen).first(std::min(chosen.size(), most)))
        places.insert(places.end(), nights[night].runs.begin(), nights[night].runs.end());
    return places;
}

std::vector<SeriesTrend> findTrends(std::span<const TrendReading> readings, double leastEffect)
{
    const auto histories = sortLikeWithLike(readings);
    auto trends = transformed(histories, [&](const LikeReadings& like) {
        throwIfCancelled();
        return trendOf(like, leastEffect);
    });
    noteSuccessors(histories, trends, leastEffect);
    std::ranges::stable_sort(trends, {}, [](const SeriesTrend& trend) {
        const auto isSlower = [](const LastingChange& change) { return change.shift.ratio > 1; };
        return std::tuple(std::ranges::none_of(trend.found.changes, isSlower), trend.found.changes.empty(),
                          trend.nights.size() < leastTrendNights);
    });
    return trends;
}

} // namespace mpilens
