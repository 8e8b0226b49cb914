#include "core/analysis/compare.h"

#include "core/result/text.h"

#include <algorithm>

namespace mpilens
{
namespace
{

/// Each label's distinct values over one side's launches.
using SideFacts = std::map<std::string, std::set<std::string>>;

SideFacts factsOf(std::span<const Run> runs, std::vector<std::string>& labels)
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
    for (const Run& run : runs) {
        add("Tool", run.tool);
        for (const Series& series : run.series)
            add("Ranks", series.ranks > 0 ? std::to_string(series.ranks) : "");
        for (const Launch& launch : run.launches) {
            for (const Settings* settings : {&launch.options, &launch.launcher})
                for (const auto& [name, values] : settings->values)
                    add("--" + name, values.empty() || values.front().empty() ? "on" : joined(values, " "));
            for (const auto& [label, value] : describe(launch.environment))
                add(label, value);
        }
        if (run.launches.empty())
            for (const Series& series : run.series)
                for (const auto& [name, value] : series.settings)
                    add(name, value);
    }
    return facts;
}

} // namespace

std::vector<Difference> differencesBetween(std::span<const Run> base, std::span<const Run> changed)
{
    std::vector<std::string> labels;
    SideFacts baseFacts = factsOf(base, labels);
    SideFacts newFacts = factsOf(changed, labels);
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
