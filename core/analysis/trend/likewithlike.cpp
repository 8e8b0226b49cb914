#include "core/analysis/trend/likewithlike.h"

#include "core/analysis/statistics.h"
#include "core/analysis/trend/changes.h"
#include "core/analysis/trend/paths.h"
#include "core/analysis/trend/track.h"
#include "core/base/cancellation.h"

#include <fmt/format.h>

#include <cmath>
#include <cstring>
#include <set>
#include <utility>

namespace mpilens
{
namespace
{

/// Repeats do not differ by this much, even on different nights.
constexpr double plainlyOtherRatio = 1.25;

using Aspects = std::map<std::string, std::string>;

/// When series that differ in some aspects stay in one history.
enum class Joining {
    Never,
    Settings, ///< If one follows the other, and merely states more than it.
    Choices,  ///< If one follows the other and both lasted. A run or two with other options were an experiment.
    Software, ///< If one follows the other, or stands in for it now and then.
    Places,   ///< Unless both are there on most nights.
    Paths,    ///< Nor if they take turns, or if all runs are of one night.
};

struct Distinction {
    Aspects (*aspectsOf)(const TrendReading&);
    Joining joining = Joining::Never;
    bool needsOtherTimes = false; ///< They may be numbered repeats, so their times must differ too.
};

Aspects oneAspect(std::string text)
{
    return {{"", std::move(text)}};
}

const std::array<Distinction, 12> distinctions = {{
    {[](const TrendReading& one) { return oneAspect(one.circumstances->tool); }},
    {[](const TrendReading& one) {
        return oneAspect(one.identity.ranks > 0 ? counted(one.identity.ranks, "rank", "ranks") : "ranks unknown");
    }},
    {[](const TrendReading& one) {
        return Aspects{{"", describe(one.identity.traits)},
                       {"sizes", one.identity.hasSizes() ? "yes" : "none"},
                       {"benchmark", one.identity.benchmark}};
    }},
    {[](const TrendReading& one) {
        return oneAspect(one.circumstances->login.empty() ? "here" : "on " + one.circumstances->login);
    }},
    {[](const TrendReading& one) {
         const std::size_t hosts = one.circumstances->hostCount;
         return hosts > 0 ? oneAspect(counted(hosts, "node", "nodes")) : Aspects();
     },
     Joining::Settings},
    {[](const TrendReading& one) { return oneAspect(one.identity.ranks > 0 ? "" : countsInPath(one.undatedPath)); }},
    {[](const TrendReading& one) { return one.identity.settings; }, Joining::Settings},
    {[](const TrendReading& one) { return one.circumstances->launchChoices; }, Joining::Choices},
    {[](const TrendReading& one) {
         return Aspects{{"", one.circumstances->fact(libraryFact)}, {"on", one.circumstances->fact("Processor")}};
     },
     Joining::Software},
    {[](const TrendReading& one) { return oneAspect(patternOfPath(one.undatedPath)); }, Joining::Paths},
    {[](const TrendReading& one) { return oneAspect(one.undatedPath); }, Joining::Paths, true},
    {[](const TrendReading& one) { return oneAspect(one.circumstances->fact(hostsFact)); }, Joining::Places},
}};

/// Readings that stay together, by their places in the list that is being divided.
struct Strand {
    Aspects aspects; ///< Those that it had last.
    std::vector<std::size_t> places;
    std::set<std::size_t> nights;

    bool hasLasted() const { return std::ssize(nights) >= leastLastingNights; }

    void add(const Strand& other)
    {
        places.insert(places.end(), other.places.begin(), other.places.end());
        nights.insert(other.nights.begin(), other.nights.end());
    }
};

std::size_t sharedNights(const Strand& earlier, const Strand& later)
{
    return std::ranges::count_if(later.nights, [&](std::size_t night) { return earlier.nights.contains(night); });
}

bool takeTurns(const Strand& earlier, const Strand& later)
{
    int turns = 0;
    auto last = earlier.nights.end();
    for (const std::size_t night : later.nights)
        if (const auto next = earlier.nights.lower_bound(night); std::exchange(last, next) != next)
            ++turns;
    return turns > leastLastingNights;
}

bool mayJoin(const Strand& earlier, const Strand& later, Joining joining, bool oneNight)
{
    const std::size_t shared = sharedNights(earlier, later);
    const bool follows = shared <= (later.hasLasted() ? 1 : 0) && !takeTurns(earlier, later);
    const auto contradicts = [&](const auto& setting) {
        return earlier.aspects.contains(setting.first) && earlier.aspects.at(setting.first) != setting.second;
    };
    switch (joining) {
    case Joining::Never:
        return false;
    case Joining::Settings:
        return follows && std::ranges::none_of(later.aspects, contradicts);
    case Joining::Choices:
        return follows && earlier.hasLasted() && later.hasLasted();
    case Joining::Software:
        return follows;
    default:
        if (!later.hasLasted() || !earlier.hasLasted())
            return true;
        if (joining == Joining::Paths && (oneNight || takeTurns(earlier, later)))
            return false;
        return 2 * shared < std::min(earlier.nights.size(), later.nights.size());
    }
}

/// One for each value of the aspects. Those that lasted come first, and then the earlier ones.
std::vector<Strand> strandsOf(const ReadingList& readings, const Distinction& distinction)
{
    const bool oneNight = isOneNight(readings);
    std::vector<Strand> strands;
    std::map<Aspects, std::size_t> known;
    for (std::size_t place = 0, night = 0; place < readings.size(); ++place) {
        if (oneNight || readings[place]->date - readings[night]->date >= nightSeconds)
            night = place;
        const auto [found, isNew] = known.try_emplace(distinction.aspectsOf(*readings[place]), strands.size());
        if (isNew)
            strands.push_back({found->first});
        strands[found->second].places.push_back(place);
        strands[found->second].nights.insert(night);
    }
    std::ranges::stable_partition(strands, &Strand::hasLasted);
    return strands;
}

std::vector<Strand> joinStrands(std::vector<Strand> strands, Joining joining, bool oneNight)
{
    // Past this many histories of one series, looking for a further join would cost more than reading them did.
    constexpr std::size_t mostTried = 256;
    std::vector<Strand> chains;
    for (Strand& strand : strands) {
        std::vector<Strand*> fitting;
        for (Strand& chain : std::span(chains).first(std::min(chains.size(), mostTried)))
            if (mayJoin(chain, strand, joining, oneNight))
                fitting.push_back(&chain);
        // What could continue either of two histories continues neither, unless one of them is its own leftovers.
        if (fitting.size() > 1 && joining >= Joining::Places && fitting.back()->aspects.empty())
            fitting = {fitting.back()};
        if (fitting.size() == 1) {
            fitting.front()->add(strand);
            if (strand.hasLasted())
                fitting.front()->aspects = strand.aspects;
            continue;
        }
        if (!fitting.empty() && !strand.hasLasted() && joining >= Joining::Places)
            strand.aspects.clear();
        chains.push_back(std::move(strand));
    }
    return chains;
}

std::string distinguishingText(const Strand& strand, std::span<const Strand> all, Joining joining)
{
    const Strand& other = &strand == &all.front() ? all[1] : all.front();
    if (joining == Joining::Paths && !strand.aspects.empty() && !other.aspects.empty())
        return differingPart(strand.aspects.at(""), other.aspects.at(""));
    std::vector<std::string> parts;
    for (const auto& [name, value] : strand.aspects) {
        const auto isAlike = [&, &name = name, &value = value](const Strand& one) {
            return one.aspects.contains(name) && one.aspects.at(name) == value;
        };
        if (!value.empty() && !std::ranges::all_of(all, isAlike))
            parts.push_back(fmt::format("{}{}{}", name, name.empty() ? "" : " ", value));
    }
    if (parts.empty())
        return joining == Joining::Choices ? "no further options" : "other runs";
    return joined(parts, ", ");
}

/// Whether two runs of each night, with these logarithms of their ratio, differ or come to differ. Repeats do not.
bool differBeyondChance(const std::vector<double>& ratios)
{
    constexpr double standardErrors = 5;
    constexpr double leastDifference = 0.08;
    if (std::ssize(ratios) < leastLastingNights)
        return false;
    if (ratios.size() < std::size_t{2} * leastLastingNights)
        return std::abs(median(ratios)) > std::log(plainlyOtherRatio);
    const double error = Track(ratios, 0).noise() / std::sqrt(ratios.size());
    return std::abs(median(ratios)) > std::max(std::log1p(leastDifference), standardErrors * error) ||
           !findChanges(transformed(ratios, [](double ratio) { return std::vector{std::exp(ratio)}; }),
                        {leastDifference})
                .changes.empty();
}

/// Holds each run against the nearest in time of the longest chain.
bool differInTimes(std::span<const Strand> chains, const ReadingList& readings)
{
    const Strand& longest = *std::ranges::max_element(chains, {}, [](const Strand& one) { return one.places.size(); });
    return std::ranges::any_of(chains, [&](const Strand& chain) {
        std::vector<double> sameNight;
        std::vector<double> all;
        for (const std::size_t place : chain.places) {
            auto nearest = std::min(std::ranges::lower_bound(longest.places, place), longest.places.end() - 1);
            const auto distance = [&](auto other) { return std::abs(readings[*other]->date - readings[place]->date); };
            if (nearest != longest.places.begin() && distance(nearest - 1) < distance(nearest))
                --nearest;
            all.push_back(logRatioOf(*readings[place], *readings[*nearest]));
            if (distance(nearest) < nightSeconds)
                sameNight.push_back(all.back());
        }
        return &chain != &longest &&
               (std::abs(median(all)) > std::log(plainlyOtherRatio) || differBeyondChance(sameNight));
    });
}

void divide(const LikeReadings& whole, const Distinction& distinction, std::vector<LikeReadings>& parts)
{
    auto chains = joinStrands(strandsOf(whole.readings, distinction), distinction.joining, isOneNight(whole.readings));
    for (Strand& chain : chains)
        std::ranges::sort(chain.places);
    if (distinction.needsOtherTimes && !differInTimes(chains, whole.readings)) {
        parts.push_back(whole);
        return;
    }
    for (const Strand& chain : chains) {
        parts.push_back({chains.size() == 1 ? whole.name
                                            : fmt::format("{}, {}", whole.name,
                                                          distinguishingText(chain, chains, distinction.joining)),
                         transformed(chain.places, [&](std::size_t place) { return whole.readings[place]; })});
    }
}

/// Whether the second or a later run of each night differs from the first, as in a loop over rank counts or nodes.
bool differsByPlace(std::span<const ReadingList> nights)
{
    std::vector<std::vector<double>> byPlace;
    for (const ReadingList& night : nights) {
        byPlace.resize(std::max(byPlace.size(), night.size()));
        for (std::size_t place = 1; place < night.size(); ++place)
            byPlace[place].push_back(logRatioOf(*night[place], *night.front()));
    }
    return std::ranges::any_of(byPlace, differBeyondChance);
}

/// For each run of the night, the index of a part, or one past them for a run that is left over.
std::vector<std::size_t> nearestParts(const ReadingList& night, std::span<const LikeReadings> parts)
{
    std::vector<std::size_t> chosen(night.size(), SIZE_MAX);
    if (night.size() != parts.size()) {
        std::vector<std::tuple<double, std::size_t, std::size_t>> distances;
        for (std::size_t place = 0; place < night.size(); ++place)
            for (std::size_t part = 0; part < parts.size(); ++part)
                distances.emplace_back(std::abs(logRatioOf(*night[place], *parts[part].readings.back())), place, part);
        std::ranges::sort(distances);
        std::set<std::size_t> taken;
        for (const auto& [distance, place, part] : distances)
            if (chosen[place] == SIZE_MAX && taken.insert(part).second)
                chosen[place] = part;
    }
    std::size_t next = night.size() == parts.size() ? 0 : parts.size();
    for (std::size_t& part : chosen)
        part = part == SIZE_MAX ? next++ : part;
    return chosen;
}

void divideByPlace(const LikeReadings& whole, std::vector<LikeReadings>& parts)
{
    const auto nights = byNight(whole.readings);
    if (!differsByPlace(nights)) {
        parts.push_back(whole);
        return;
    }
    const std::size_t first = parts.size();
    std::vector<std::size_t> partOfPlace;
    for (const ReadingList& night : nights) {
        // When a run is missing or is added, the places shift, so each goes to the history that it is nearest to.
        if (night.size() != partOfPlace.size())
            partOfPlace = nearestParts(night, std::span(parts).subspan(first));
        for (std::size_t place = 0; place < night.size(); ++place) {
            while (first + partOfPlace[place] >= parts.size())
                parts.push_back({fmt::format("{}, run {} of each night", whole.name, parts.size() - first + 1)});
            parts[first + partOfPlace[place]].readings.push_back(night[place]);
        }
    }
}

bool hasEarlierName(const TrendReading* one, const TrendReading* other)
{
    return strverscmp(one->firstFile.c_str(), other->firstFile.c_str()) < 0;
}

} // namespace

std::vector<ReadingList> byNight(const ReadingList& readings)
{
    const bool oneNight = isOneNight(readings);
    std::vector<ReadingList> nights;
    for (const TrendReading* reading : readings) {
        if (nights.empty() || oneNight || reading->date - nights.back().front()->date >= nightSeconds)
            nights.emplace_back();
        nights.back().push_back(reading);
    }
    return nights;
}

double logRatioOf(const TrendReading& one, const TrendReading& other)
{
    std::vector<double> ratios;
    for (const auto& [bytes, seconds] : one.seconds)
        if (const auto base = other.secondsAt(bytes))
            ratios.push_back(std::log(seconds / *base));
    return ratios.empty() ? 0 : mean(ratios);
}

bool isOneNight(const ReadingList& readings)
{
    const auto [first, last] = std::ranges::minmax(readings, {}, &TrendReading::date);
    return last->date - first->date < nightSeconds;
}

bool wereCopiedTogether(const ReadingList& readings)
{
    const auto byFileTime = [](const TrendReading* one) { return one->dateSource == DateSource::ModificationTime; };
    return isOneNight(readings) && std::ranges::all_of(readings, byFileTime);
}

std::vector<LikeReadings> sortLikeWithLike(std::span<const TrendReading> readings)
{
    std::map<std::string, ReadingList> byName;
    for (const TrendReading& reading : readings)
        byName[reading.identity.name].push_back(&reading);
    std::vector<LikeReadings> histories;
    for (auto& [name, list] : byName) {
        std::ranges::stable_sort(list, hasEarlierName);
        if (!wereCopiedTogether(list))
            std::ranges::stable_sort(list, {}, &TrendReading::date);
        histories.push_back({name, std::move(list)});
    }
    for (const Distinction& distinction : distinctions) {
        throwIfCancelled();
        for (const LikeReadings& whole : std::exchange(histories, {}))
            divide(whole, distinction, histories);
    }
    for (const LikeReadings& whole : std::exchange(histories, {}))
        divideByPlace(whole, histories);
    return histories;
}

} // namespace mpilens
