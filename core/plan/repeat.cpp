#include "core/plan/repeat.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/plan/arguments.h"

#include <regex>

namespace mpilens
{

Plan planRepeating(const Run& run, std::size_t series)
{
    if (const auto words = shellWords(run.command);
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

std::string removePrograms(Plan& plan, bool isOwn, const Settings& typed)
{
    Settings removed;
    const auto remove = [&](const std::string& name, const auto& isKept) {
        const auto values = plan.userOptions.list(name);
        plan.userOptions.values.erase(name);
        for (const auto& value : values)
            (isKept(value) ? plan.userOptions : removed).values[name].push_back(value);
    };
    for (const char* name : {"mpirun", "engine", "program", "install"})
        remove(name, [&](const std::string&) { return isOwn; });
    for (const char* name : {"mca", "sweep-mca"})
        remove(name, [&](const std::string& value) { return isOwn || isTuningParameter(value); });
    // Even the user's own file may have been replaced since the run. It holds no secrets, so the typed values stay.
    const Settings recordable = withoutSecrets(typed);
    for (const char* name : {"env", "sweep-env", "sbatch-arg", "launcher-arg", "wrapper", "program-arg", "mpicxx"}) {
        if (typed.has(name) && plan.userOptions.list(name) == recordable.list(name))
            plan.userOptions.values[name] = typed.list(name);
        else
            remove(name, [](const std::string&) { return false; });
    }
    return shellCommand(toArguments(launchOptions(), removed));
}

} // namespace mpilens
