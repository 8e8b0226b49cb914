#include "core/plan/repeat.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/plan/arguments.h"

#include <regex>

namespace mpilens
{
namespace
{

/// The inverse of shellCommand. Nothing is expanded.
std::vector<std::string> commandWords(std::string_view command)
{
    std::vector<std::string> words(1);
    bool quoted = false;
    for (std::size_t at = 0; at < command.size(); ++at) {
        if (command[at] == '\'')
            quoted = !quoted;
        else if (!quoted && command[at] == ' ')
            words.emplace_back();
        else if (!quoted && command[at] == '\\' && at + 1 < command.size())
            words.back() += command[++at];
        else
            words.back() += command[at];
    }
    return words;
}

} // namespace

Plan planRepeating(const Run& run, std::size_t series)
{
    if (const auto words = commandWords(run.command);
        words.size() > 2 && words[1] == "run" && findBenchmark(words[2]) != nullptr)
        return {words[2],
                parseArguments({"mpilens run", "", planOptions(benchmarkNamed(words[2]))}, std::span(words).subspan(3))
                    .userOptions};

    const Series chosen = series < run.series.size() ? identityOf(run.series[series]) : Series();
    Plan plan{run.launches.empty() ? chosen.benchmark : run.launches.front().benchmark};
    if (findBenchmark(plan.benchmark) == nullptr)
        throw InputError("mpilens has no benchmark that repeats this run. Choose one in the form.");
    const Benchmark& benchmark = benchmarkNamed(plan.benchmark);
    int ranks = chosen.ranks;
    if (!run.launches.empty()) {
        ranks = static_cast<int>(run.launches.front().environment.ranks.size());
        const Settings& recorded = run.launches.front().options;
        for (const Option& option : engineOptions(benchmark))
            if (recorded.has(option.name) && recorded.list(option.name) != std::vector{option.defaultValue})
                plan.userOptions.values[option.name] = recorded.list(option.name);
    }
    if (ranks > 0 && ranks != benchmark.usualRanks())
        plan.userOptions.set("ranks", std::to_string(ranks));
    return plan;
}

bool isTuningParameter(std::string_view setting)
{
    static const std::regex allowed(
        R"((btl|pml|mtl|coll|osc|io|fcoll)=[a-z0-9_,;^]+)"
        R"(|btl_(vader|sm)_single_copy_mechanism=[a-z,;]+)"
        R"(|(?!\w*(file|path|dir|port_))(btl|pml|mtl|coll|osc|mpi|mpool|rcache|io|fcoll)_\w+=([0-9,;]|true|false)+)"
        R"(|coll_tuned_[a-z_]+_algorithm=[a-z0-9_,;]+)");
    // std::regex recurses for each character.
    constexpr std::size_t longest = 400;
    return setting.size() <= longest && std::regex_match(setting.begin(), setting.end(), allowed);
}

std::string removePrograms(Plan& plan)
{
    std::vector<std::string> removed;
    for (const std::string name : {"mpirun", "engine", "program", "mca", "sweep-mca"}) {
        const auto values = plan.userOptions.list(name);
        plan.userOptions.values.erase(name);
        for (const auto& value : values) {
            if (name.ends_with("mca") && isTuningParameter(value))
                plan.userOptions.values[name].push_back(value);
            else
                removed.insert(removed.end(), {"--" + name, value});
        }
    }
    return shellCommand(removed);
}

} // namespace mpilens
