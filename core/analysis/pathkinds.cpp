#include "core/analysis/pathkinds.h"

#include "core/analysis/timings.h"
#include "core/analysis/trend/paths.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace mpilens
{
namespace
{

/// The words of the path's pattern, its counts, and the number of nodes.
std::vector<std::string> wordsOfKind(const Run& run, const Series& series)
{
    std::string pattern = patternOfPath(run.source);
    std::ranges::replace_if(
        pattern, [](char c) { return std::string_view("/*-_. ").find(c) != std::string_view::npos; }, '/');
    auto words = split(pattern, '/');
    std::ranges::copy(split(countsInPath(run.source), ' '), std::back_inserter(words));
    if (const std::size_t nodes = hostCountOf(originOf(run, series).hosts); nodes > 0)
        words.push_back(counted(nodes, "node", "nodes"));
    std::erase(words, "");
    return words;
}

} // namespace

PathKinds::PathKinds(std::span<Run> runs)
{
    std::map<std::string, std::map<std::vector<std::string>, std::vector<Series*>>> all;
    for (Run& run : runs)
        for (Series& series : run.series)
            if (run.launches.empty() && !series.settings.contains(pathSetting))
                all[pooledName(series)][wordsOfKind(run, series)].push_back(&series);
    for (const auto& [name, kinds] : all) {
        std::map<std::string, std::size_t> uses;
        for (const auto& kind : kinds)
            for (const std::string& word : std::set(kind.first.begin(), kind.first.end()))
                ++uses[word];
        auto& labelled = m_kinds[name];
        for (const auto& [words, members] : kinds) {
            auto own = words;
            std::erase_if(own, [&, count = kinds.size()](const std::string& word) { return uses[word] == count; });
            std::ranges::copy(members, std::back_inserter(labelled[own.empty() ? "other" : joined(own, " ")]));
        }
    }
    // Files that each have a name of their own, such as that of a node, are launches of one thing.
    std::erase_if(m_kinds, [](const auto& named) {
        return named.second.size() < 2 ||
               std::ranges::all_of(named.second, [](const auto& kind) { return kind.second.size() < 2; });
    });
}

std::set<std::string> PathKinds::names() const
{
    std::set<std::string> names;
    for (const auto& [name, kinds] : m_kinds)
        for (const auto& kind : kinds)
            names.insert(fmt::format("{}, {}", name, kind.first));
    return names;
}

bool PathKinds::differInTimes() const
{
    constexpr double leastRatio = 1.25;
    for (const auto& named : m_kinds) {
        const Curve first = summariseAlone(*named.second.begin()->second.front());
        const auto levels = transformed(named.second, [&](const auto& kind) {
            std::vector<double> ratios;
            for (const Series* series : kind.second) {
                const Curve curve = summariseAlone(*series);
                for (const auto& [base, own] : pairedTimings(first, curve))
                    ratios.push_back(std::log(own.seconds / base.seconds));
            }
            return ratios.empty() ? 1 : std::exp(mean(ratios));
        });
        if (std::ranges::max(levels) > leastRatio * std::ranges::min(levels))
            return true;
    }
    return false;
}

void PathKinds::mark() const
{
    for (const auto& named : m_kinds) {
        for (const auto& [label, members] : named.second) {
            for (Series* series : members) {
                series->name += ", " + label;
                series->repeats += series->repeats.empty() ? "" : ", " + label;
                series->settings[pathSetting] = label;
            }
        }
    }
}

} // namespace mpilens
