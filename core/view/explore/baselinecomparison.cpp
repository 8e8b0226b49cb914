#include "core/view/explore/baselinecomparison.h"

#include "core/base/cancellation.h"
#include "core/base/error.h"

#include <algorithm>
#include <utility>

namespace mpilens
{
namespace
{

bool areOneSide(const Entry& one, const Entry& other)
{
    return one.id == other.id || (!one.group.empty() && one.group == other.group);
}

} // namespace

const std::string& sideNameOf(const Entry& entry)
{
    return entry.group.empty() ? entry.title : entry.group;
}

std::string wholeLabelOf(const Entry& base, const Entry& other)
{
    return sideNameOf(other) + " against " + sideNameOf(base);
}

const Series& BaselineComparisons::seriesAt(const SeriesKey& key) const
{
    return m_workspace.find(key.entry)->analysed->run.series[key.series];
}

/// Within one run or group, a repeated table stands for itself, so that two of them can be compared.
std::vector<SeriesKey> BaselineComparisons::launchesOf(const SeriesKey& key, const SeriesKey& against) const
{
    const Entry& own = *m_workspace.find(key.entry);
    const bool withRepeats = !areOneSide(own, *m_workspace.find(against.entry));
    const auto nameOf = [&](const Series& series) -> const std::string& {
        return withRepeats ? pooledName(series) : series.name;
    };
    const std::string& name = nameOf(seriesAt(key));
    std::vector<SeriesKey> keys;
    for (const Entry& entry : m_workspace.entries)
        for (std::size_t index = 0; index < entry.series.size() && areOneSide(entry, own); ++index)
            if (!entry.series[index].withheld && nameOf(entry.analysed->run.series[index]) == name)
                keys.push_back({entry.id, index});
    return keys;
}

ComparedSide BaselineComparisons::sideOfKeys(const std::vector<SeriesKey>& keys) const
{
    ComparedSide side;
    for (const SeriesKey& key : keys) {
        const AnalysedRun& analysed = *m_workspace.find(key.entry)->analysed;
        const Run* run = &analysed.run;
        if (side.empty() || side.back().run != run)
            side.push_back({run, {}, analysed.checks});
        side.back().series.push_back(&run->series[key.series]);
    }
    return side;
}

ComparedSide BaselineComparisons::wholeSideOf(const Entry& own) const
{
    ComparedSide side;
    for (const Entry& entry : m_workspace.entries) {
        if (!areOneSide(entry, own))
            continue;
        ComparedRun compared{&entry.analysed->run, {}, entry.analysed->checks};
        for (std::size_t index = 0; index < entry.series.size(); ++index)
            if (!entry.series[index].withheld)
                compared.series.push_back(&compared.run->series[index]);
        if (!compared.series.empty() || entry.series.empty())
            side.push_back(std::move(compared));
    }
    return side;
}

WholeComparison BaselineComparisons::whole(const Entry& base, const Entry& other)
{
    if (areOneSide(base, other))
        return {};
    const ComparedSide baseSide = wholeSideOf(base);
    const ComparedSide otherSide = wholeSideOf(other);
    if (baseSide.empty() || otherSide.empty())
        return {};
    const auto [known, isNew] = m_wholes.try_emplace({baseSide.front().run, otherSide.front().run});
    try {
        if (isNew)
            known->second.comparison =
                std::make_shared<const Comparison>(compareSides(baseSide, otherSide, {m_workspace.view.leastEffect}));
    } catch (const InputError& error) {
        known->second.refusal = error.what();
    }
    return known->second;
}

BaselineComparison BaselineComparisons::between(const std::vector<SeriesKey>& base, const std::vector<SeriesKey>& other,
                                                const std::string& label)
{
    const Entry& baseEntry = *m_workspace.find(base.front().entry);
    const Entry& otherEntry = *m_workspace.find(other.front().entry);
    BaselineComparison compared{.label = label,
                                .whole = whole(baseEntry, otherEntry).comparison,
                                .wholeLabel = wholeLabelOf(baseEntry, otherEntry),
                                .live = baseEntry.live || otherEntry.live};
    if (compared.whole)
        compared.comparison = partAbout(*compared.whole, sideOfKeys(base), sideOfKeys(other));
    if (compared.comparison && compared.comparison->series.size() == compared.whole->series.size() &&
        compared.comparison->unjudged.size() == compared.whole->unjudged.size())
        compared.comparison = *std::exchange(compared.whole, nullptr);
    try {
        if (!compared.comparison)
            compared.comparison = compareSides(sideOfKeys(base), sideOfKeys(other), {m_workspace.view.leastEffect});
    } catch (const InputError& error) {
        compared.refusal = error.what();
    }
    return compared;
}

std::vector<BaselineComparison>
BaselineComparisons::withBaseline(const std::vector<std::pair<SeriesKey, std::string>>& labelled)
{
    const SeriesKey baseline = *m_workspace.baseline;
    const Entry& baseEntry = *m_workspace.find(baseline.entry);
    const auto elsewhere = std::ranges::find_if(
        labelled, [&](const auto& one) { return !areOneSide(baseEntry, *m_workspace.find(one.first.entry)); });
    std::set<const Series*> taken;
    for (const SeriesKey& key : launchesOf(baseline, elsewhere == labelled.end() ? baseline : elsewhere->first))
        taken.insert(&seriesAt(key));
    std::vector<BaselineComparison> comparisons;
    for (const auto& [key, label] : labelled) {
        throwIfCancelled();
        if (taken.contains(&seriesAt(key)))
            continue;
        const Entry& entry = *m_workspace.find(key.entry);
        const auto side = launchesOf(key, baseline);
        const bool grouped = side.front().entry != side.back().entry;
        BaselineComparison& compared =
            comparisons.emplace_back(between(launchesOf(baseline, key), side, grouped ? entry.group : label));
        compared.style = entry.series[key.series].style;
        for (const SeriesKey& member : side)
            taken.insert(&seriesAt(member));
        if (compared.comparison)
            taken.insert(compared.comparison->series.front().members.begin(),
                         compared.comparison->series.front().members.end());
    }
    return comparisons;
}

} // namespace mpilens
