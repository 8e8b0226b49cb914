#include "core/analysis/trend/trend.h"

#include "core/analysis/trend/likewithlike.h"
#include "core/base/cancellation.h"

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
    const auto byFileTime = [](const TrendReading* one) { return one->dateSource == DateSource::ModificationTime; };
    return readings.front()->date == readings.back()->date || std::ranges::all_of(readings, byFileTime)
               ? Spacing::UndatedRuns
               : Spacing::Runs;
}

std::vector<ReadingList> byNight(const ReadingList& readings, Spacing spacing)
{
    std::vector<ReadingList> nights;
    for (const TrendReading* reading : readings) {
        if (nights.empty() || spacing != Spacing::Nights || reading->date - nights.back().front()->date >= nightSeconds)
            nights.emplace_back();
        nights.back().push_back(reading);
    }
    return nights;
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
            if (const auto found = std::ranges::lower_bound(reading->seconds, std::pair(bytes, 0.0));
                found != reading->seconds.end() && found->first == bytes)
                times.push_back(found->second);
        return times.empty() ? NAN : median(times);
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
            const Circumstances& last = *nights[night > 0 ? night - 1 : 0].front()->circumstances;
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
    void note(const std::string& label, std::size_t night, const std::string& before, const std::string& after,
              bool mayBeUnset)
    {
        if (before != after && (mayBeUnset || !before.empty()))
            m_changes[label][night] = {before, after};
    }

    std::map<std::string, std::map<std::size_t, std::pair<std::string, std::string>>> m_changes;
};

void addDoubts(SeriesTrend& trend, const ReadingList& readings)
{
    constexpr std::size_t leastSizesOfCopy = 8;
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
    const auto& last = trend.seconds.back();
    std::vector<Bytes> missing;
    for (std::size_t size = 0; size < last.size(); ++size)
        if (std::isnan(last[size]) && last.size() > 1 && trend.seconds.size() > 1)
            missing.push_back(trend.sizes[size]);
    // Sizes in between are those that the engine adds on some nights.
    if (!missing.empty() && missing.back() == trend.sizes.back())
        trend.notes.push_back(fmt::format("The last run has no time at {}.", formatSizeList(missing)));
}

SeriesTrend trendOf(const LikeReadings& like, double leastEffect)
{
    SeriesTrend trend{like.name, like.readings.back()->identity, spacingOf(like.readings)};
    const auto nights = byNight(like.readings, trend.spacing);
    trend.sizes = commonSizes(nights);
    for (const ReadingList& night : nights) {
        trend.nights.push_back(
            {night.front()->date, night.front()->dateSource, night.front()->firstFile,
             transformed(night, [](const TrendReading* one) { return SeriesPlace{one->file, one->index}; })});
        trend.seconds.push_back(mediansAt(trend.sizes, night));
    }
    const EnvironmentHistory environment(nights);
    trend.found = findChanges(trend.seconds, leastEffect, environment.nightsOfChanges());
    for (const LastingChange& change : trend.found.changes)
        trend.differences[change.step.night] = environment.differencesOver(
            change.step.gradual ? change.begin + 1 : std::min(change.step.earliest, change.step.night),
            change.step.gradual ? change.end - 1 : std::max(change.step.latest, change.step.night));
    trend.recordsEnvironment = environment.isRecorded;
    if (environment.hostsVary)
        trend.notes.emplace_back("The hosts vary from run to run, so differences between them count as noise.");
    addDoubts(trend, like.readings);
    return trend;
}

} // namespace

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
    auto trends = transformed(sortLikeWithLike(readings), [&](const LikeReadings& like) {
        throwIfCancelled();
        return trendOf(like, leastEffect);
    });
    std::ranges::stable_sort(trends, {}, [](const SeriesTrend& trend) {
        const auto isSlower = [](const LastingChange& change) { return change.shift.ratio > 1; };
        return std::tuple(std::ranges::none_of(trend.found.changes, isSlower), trend.found.changes.empty(),
                          trend.nights.size() < leastTrendNights);
    });
    return trends;
}

} // namespace mpilens
