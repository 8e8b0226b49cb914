#include "core/analysis/compare.h"

#include "core/base/cpus.h"
#include "core/base/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <unordered_map>

namespace mpilens
{
namespace
{

/// If more hosts or ranks than this differ, one line stands for all of them.
constexpr std::size_t mostListed = 8;

/// Each label's distinct values over the launches of the base side and of the new side.
class FactTable
{
public:
    struct Row {
        std::string label;
        EnvironmentFact::Scope scope;
        std::array<std::set<std::string>, 2> values;
    };

    void add(std::size_t side, const EnvironmentFact& fact)
    {
        static const std::set<std::string> irrelevant = {"--launches", "--output", "--seed"};
        if (fact.scope == EnvironmentFact::OneLaunch || irrelevant.contains(fact.label) || fact.value.empty())
            return;
        const auto [place, isNew] = m_rowByLabel.try_emplace(fact.label, m_rows.size());
        if (isNew)
            m_rows.push_back({fact.label, fact.scope});
        m_rows[place->second].values[side].insert(fact.value);
    }

    /// In the order in which their labels were first seen.
    std::vector<Row> takeDifferingRows()
    {
        std::erase_if(m_rows, [](const Row& row) { return row.values[0] == row.values[1]; });
        return std::move(m_rows);
    }

private:
    std::vector<Row> m_rows;
    std::unordered_map<std::string, std::size_t> m_rowByLabel;
};

std::string alternatives(const std::set<std::string>& values)
{
    return joined(std::vector(values.begin(), values.end()), " | ");
}

/// One line for all the rows of a scope: on each side, how many there are, and the first.
Difference summaryOf(std::string label, std::span<const FactTable::Row> rows, EnvironmentFact::Scope scope)
{
    const auto onSide = [&](std::size_t side) -> std::string {
        const auto counts = [&](const FactTable::Row& row) { return row.scope == scope && !row.values[side].empty(); };
        const auto first = std::ranges::find_if(rows, counts);
        if (first == rows.end())
            return {};
        return fmt::format("{}, such as {}: {}", std::ranges::count_if(rows, counts), first->label,
                           *first->values[side].begin());
    };
    return {std::move(label), onSide(0), onSide(1)};
}

/// Those in which the series were measured; all if the series do not say.
std::vector<const Launch*> launchesBehind(const ComparedRun& compared)
{
    std::set<int> used;
    for (const Series* series : compared.series)
        for (const Point& point : series->points)
            for (const Sample& sample : point.samples)
                used.insert(sample.launch);
    std::vector<const Launch*> launches;
    for (int index = 0; index < std::ssize(compared.run->launches); ++index)
        if (used.empty() || used.contains(index))
            launches.push_back(&compared.run->launches[index]);
    return launches;
}

/// `bindings` gets each rank's CPUs without its host.
void addFacts(FactTable& facts, FactTable& bindings, std::size_t column, const ComparedSide& side,
              const ComparedSide& other)
{
    const auto add = [&](const std::string& label, const std::string& value) { facts.add(column, {label, value}); };
    for (const ComparedRun& compared : side) {
        const Run& run = *compared.run;
        add("Tool", run.tool);
        for (const Series* series : run.launches.empty() ? compared.series : std::vector<const Series*>()) {
            const Origin logged = originOf(run, *series);
            add("MPI library", logged.mpi);
            add("Hosts", logged.hosts);
            add("Kernel", logged.kernel);
        }
        for (const Series* series : compared.series)
            add("Ranks", series->ranks > 0 ? std::to_string(series->ranks) : "");
        for (const Launch* launch : launchesBehind(compared)) {
            for (const Settings* settings : {&launch->options, &launch->launcher})
                for (const auto& [name, values] : settings->values)
                    add("--" + name, values.empty() || values.front().empty() ? "on" : joined(values, " "));
            for (const EnvironmentFact& fact : describe(launch->environment))
                facts.add(column, fact);
            const auto& ranks = launch->environment.ranks;
            for (std::size_t rank = 0; rank < ranks.size(); ++rank)
                bindings.add(column, {fmt::format("Rank {}", rank), "CPU " + formatCpuList(ranks[rank].cpus),
                                      EnvironmentFact::OneRank});
        }
        // Two series of one launch have all options in common.
        const auto isThisFile = [&](const ComparedRun& one) { return one.run->source == run.source; };
        if (run.launches.empty() || std::ranges::any_of(other, isThisFile))
            for (const Series* series : compared.series)
                for (const auto& [name, value] : series->settings)
                    add(name, value);
    }
}

} // namespace

std::vector<Difference> differencesBetween(const ComparedSide& base, const ComparedSide& changed)
{
    FactTable facts;
    FactTable bindings;
    addFacts(facts, bindings, 0, base, changed);
    addFacts(facts, bindings, 1, changed, base);
    const auto rows = facts.takeDifferingRows();
    std::map<EnvironmentFact::Scope, std::size_t> counts;
    for (const FactTable::Row& row : rows)
        ++counts[row.scope];
    std::vector<Difference> differences;
    for (const FactTable::Row& row : rows)
        if (row.scope == EnvironmentFact::Job || counts[row.scope] <= mostListed)
            differences.push_back({row.label, alternatives(row.values[0]), alternatives(row.values[1])});
    if (counts[EnvironmentFact::OneHost] > mostListed)
        differences.push_back(summaryOf("Hosts that differ", rows, EnvironmentFact::OneHost));
    if (counts[EnvironmentFact::OneRank] > mostListed) {
        differences.push_back(summaryOf("Ranks placed differently", rows, EnvironmentFact::OneRank));
        if (const auto rebound = bindings.takeDifferingRows(); !rebound.empty())
            differences.push_back(summaryOf("Ranks on other CPUs", rebound, EnvironmentFact::OneRank));
    }
    return differences;
}

} // namespace mpilens
