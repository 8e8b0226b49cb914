#include "core/analysis/compare.h"

#include "core/base/text.h"

#include <algorithm>

namespace mpilens
{
namespace
{

/// Each label's distinct values over one side's launches.
using SideFacts = std::map<std::string, std::set<std::string>>;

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

SideFacts factsOf(const ComparedSide& side, const ComparedSide& other, std::vector<std::string>& labels)
{
    static const std::set<std::string> beside = {"Started", "Clock", "--launches", "--output", "--seed"};
    SideFacts facts;
    const auto add = [&](const std::string& label, const std::string& value) {
        if (beside.contains(label) || value.empty())
            return;
        if (!facts.contains(label) && std::ranges::find(labels, label) == labels.end())
            labels.push_back(label);
        facts[label].insert(value);
    };
    for (const ComparedRun& compared : side) {
        const Run& run = *compared.run;
        add("Tool", run.tool);
        for (const Series* series : compared.series)
            add("Ranks", series->ranks > 0 ? std::to_string(series->ranks) : "");
        for (const Launch* launch : launchesBehind(compared)) {
            for (const Settings* settings : {&launch->options, &launch->launcher})
                for (const auto& [name, values] : settings->values)
                    add("--" + name, values.empty() || values.front().empty() ? "on" : joined(values, " "));
            for (const auto& [label, value] : describe(launch->environment))
                add(label, value);
        }
        // Two series of one launch have all options in common.
        const auto isThisFile = [&](const ComparedRun& one) { return one.run->source == run.source; };
        if (run.launches.empty() || std::ranges::any_of(other, isThisFile))
            for (const Series* series : compared.series)
                for (const auto& [name, value] : series->settings)
                    add(name, value);
    }
    return facts;
}

} // namespace

std::vector<Difference> differencesBetween(const ComparedSide& base, const ComparedSide& changed)
{
    std::vector<std::string> labels;
    SideFacts baseFacts = factsOf(base, changed, labels);
    SideFacts newFacts = factsOf(changed, base, labels);
    const auto text = [](const std::set<std::string>& values) {
        return joined(std::vector(values.begin(), values.end()), " | ");
    };
    std::vector<Difference> differences;
    for (const std::string& label : labels)
        if (baseFacts[label] != newFacts[label])
            differences.push_back({label, text(baseFacts[label]), text(newFacts[label])});
    return differences;
}

} // namespace mpilens
