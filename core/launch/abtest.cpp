#include "core/launch/abtest.h"

#include "core/result/arguments.h"

namespace mpilens
{
namespace
{

Plan sideOf(Plan plan, const std::string& flags)
{
    const Benchmark& benchmark = benchmarkNamed(plan.benchmark);
    std::vector<std::string> words;
    for (const QString& word : QProcess::splitCommand(QString::fromStdString(flags)))
        words.push_back(word.toStdString());
    for (const auto& [name, values] : parseArguments({"mpilens ab", "", planOptions(benchmark)}, words).given.values) {
        auto& kept = plan.given.values[name];
        if (name != "mca")
            kept.clear();
        kept.insert(kept.end(), values.begin(), values.end());
    }
    if (!plan.given.has("launches"))
        plan.given.set("launches", std::to_string(abLaunches));
    if (!plan.given.has("refine") && !plan.given.has("program") && launchesOf(plan).front().refines)
        plan.given.set("refine", "off");
    return plan;
}

} // namespace

std::vector<Job> abJobs(const Plan& common, const std::string& baseFlags, const std::string& newFlags,
                        const std::string& stem)
{
    return {{sideOf(common, baseFlags), stem.empty() ? "" : stem + "-base.mpilens"},
            {sideOf(common, newFlags), stem.empty() ? "" : stem + "-new.mpilens"}};
}

} // namespace mpilens
