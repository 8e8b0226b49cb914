#include "core/plan/plan.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/base/variables.h"

#include <algorithm>
#include <set>

#include <fmt/ranges.h>

namespace mpilens
{
namespace
{

constexpr std::size_t maxLaunches = 10'000;
/// The fewest samples whose median has a distribution-free 95% interval.
constexpr int launchesForAnInterval = 6;

void requireSetting(const std::string& option, const std::string& setting)
{
    const std::string name = nameOfSetting(setting);
    const bool isName =
        !name.empty() && (name.front() < '0' || name.front() > '9') &&
        name.find_first_not_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") == std::string::npos;
    if (!isName || (option != "env" && name.size() + 1 >= setting.size()))
        throw InputError("--{}: '{}' is not NAME=VALUE. Write, for example, {}.", option, setting,
                         option.ends_with("mca") ? "btl_vader_eager_limit=8192" : "UCX_RNDV_THRESH=8192");
}

/// For "mca" or "env": a NAME=VALUE for each value of its sweep, or one empty text if there is no sweep.
std::vector<std::string> sweptSettings(const Settings& userOptions, const std::string& fixed)
{
    const std::string sweep = "sweep-" + fixed;
    std::vector<std::string> names;
    for (const std::string& option : {fixed, sweep}) {
        for (const auto& setting : userOptions.list(option)) {
            requireSetting(option, setting);
            names.push_back(nameOfSetting(setting));
            if (std::ranges::count(names, names.back()) > 1)
                throw InputError("--{}: {} is set twice. Keep one; --{} compares values.", option, names.back(), sweep);
        }
    }
    if (!userOptions.has(sweep))
        return {""};
    const std::string values = userOptions.text(sweep).substr(names.back().size() + 1);
    std::vector<std::string> settings;
    for (const std::string& value : split(values, values.find(';') == std::string::npos ? ',' : ';'))
        if (const auto setting = fmt::format("{}={}", names.back(), value);
            !value.empty() && std::ranges::count(settings, setting) == 0)
            settings.push_back(setting);
    if (settings.empty())
        throw InputError("--{}: there are no values after {}=. Give at least one.", sweep, names.back());
    if (std::ranges::any_of(settings, holdsSecret))
        throw InputError("--{}: {} looks like a secret, and its values would name the curves. Make a run for each "
                         "value, with --{}.",
                         sweep, names.back(), fixed);
    return settings;
}

/// The variable that a setting of this option comes down to.
std::string variableOf(const std::string& option, const std::string& setting)
{
    return (option.ends_with("mca") ? "OMPI_MCA_" : "") + nameOfSetting(setting);
}

std::multiset<std::string> variablesSetBy(const Settings& options)
{
    std::multiset<std::string> names;
    for (const char* option : {"mca", "sweep-mca", "env", "sweep-env"})
        for (const auto& setting : options.list(option))
            names.insert(variableOf(option, setting));
    return names;
}

} // namespace

Settings overlaid(Settings base, const Settings& own)
{
    const auto names = variablesSetBy(own);
    for (const std::string option : {"mca", "env"}) {
        std::erase_if(base.values[option],
                      [&](const std::string& setting) { return names.contains(variableOf(option, setting)); });
        if (base.values[option].empty())
            base.values.erase(option);
    }
    for (const auto& [name, values] : own.values) {
        auto& kept = base.values[name];
        if (name != "mca" && name != "env" && !name.ends_with("-arg"))
            kept.clear();
        kept.insert(kept.end(), values.begin(), values.end());
    }
    return base;
}

Settings withoutSecrets(Settings options, std::vector<std::string>* secrets)
{
    for (auto& [name, values] : options.values) {
        if (name == "mca" || name == "env" || name.ends_with("-arg"))
            values = withoutSecrets(values, secrets);
        if (name != "wrapper")
            continue;
        for (std::string& command : values)
            if (const auto words = withoutSecrets(shellWords(command), secrets); words != shellWords(command))
                command = shellCommand(words);
    }
    return options;
}

std::vector<Option> planOptions(const Benchmark& benchmark)
{
    auto options = launchOptions();
    std::ranges::copy(engineOptions(benchmark), std::back_inserter(options));
    return options;
}

Settings restrictedTo(std::span<const Option> options, Settings settings)
{
    std::erase_if(settings.values,
                  [&](const auto& entry) { return std::ranges::count(options, entry.first, &Option::name) == 0; });
    return settings;
}

std::string benchmarkPartOf(const std::string& command)
{
    constexpr std::string_view prefix = "mpilens run ";
    return command.starts_with(prefix) ? command.substr(prefix.size()) : "";
}

std::string commandOf(const Plan& plan)
{
    std::vector<std::string> words = {"mpilens", "run", plan.benchmark};
    std::ranges::copy(toArguments(planOptions(benchmarkNamed(plan.benchmark)), plan.userOptions),
                      std::back_inserter(words));
    return shellCommand(words);
}

std::string recordedCommandOf(Plan plan)
{
    plan.userOptions.values.erase("install");
    return commandOf({plan.benchmark, withoutSecrets(plan.userOptions)});
}

std::vector<PlannedLaunch> launchesOf(const Plan& plan)
{
    const Benchmark& benchmark = benchmarkNamed(plan.benchmark);
    const Settings userOptions = checked(planOptions(benchmark), plan.userOptions);
    const auto rankCounts =
        userOptions.has("ranks") ? userOptions.list("ranks") : std::vector{std::to_string(benchmark.usualRanks())};
    std::vector<std::pair<std::string, std::string>> settings;
    const auto variables = sweptSettings(userOptions, "env");
    for (const auto& parameter : sweptSettings(userOptions, "mca"))
        for (const auto& variable : variables)
            if (settings.size() <= maxLaunches)
                settings.emplace_back(parameter, variable);
    const auto names = variablesSetBy(userOptions);
    if (const auto twice = std::ranges::adjacent_find(names); twice != names.end())
        throw InputError("{} is set twice, as a variable and as an MCA parameter. Keep one.", *twice);
    const auto placements =
        userOptions.list("placement").size() > 1 ? userOptions.list("placement") : std::vector<std::string>{""};
    const int repeats = benchmark.oneSamplePerLaunch && !userOptions.has("launches")
                            ? launchesForAnInterval
                            : withDefaults(launchOptions(), userOptions).integer("launches");
    if (rankCounts.size() * settings.size() * placements.size() * repeats > maxLaunches)
        throw InputError("the plan takes more than {} launches. Sweep fewer values.", maxLaunches);

    std::vector<PlannedLaunch> sweep;
    for (const auto& placement : placements) {
        for (const auto& ranks : rankCounts) {
            PlannedLaunch launch{benchmark.name, std::stoi(ranks), restrictedTo(launchOptions(), userOptions),
                                 restrictedTo(engineOptions(benchmark), userOptions)};
            launch.refines = workloadOf(benchmark, launch.engine, launch.ranks).refine != "off";
            launch.launcher.set("ranks", ranks);
            for (const char* option : {"sweep-mca", "sweep-env", "install"})
                launch.launcher.values.erase(option);
            if (!placement.empty())
                launch.launcher.set("placement", placement);
            for (const auto& [parameter, variable] : settings) {
                PlannedLaunch& added = sweep.emplace_back(launch);
                std::vector<std::string> labels = {rankCounts.size() > 1 ? ranks + " ranks" : "", parameter, variable,
                                                   placement};
                std::erase(labels, "");
                added.label = joined(labels, ", ");
                added.mca = parameter;
                if (!parameter.empty())
                    added.launcher.values["mca"].push_back(parameter);
                added.env = variable;
                if (!variable.empty())
                    added.launcher.values["env"].push_back(variable);
            }
        }
    }
    std::vector<PlannedLaunch> launches;
    for (int repeat = 0; repeat < repeats; ++repeat)
        launches.insert(launches.end(), sweep.begin(), sweep.end());
    return launches;
}

void fixSizes(PlannedLaunch& launch, std::span<const Bytes> sizes)
{
    for (const Option& option : samplingOptions(benchmarkNamed(launch.benchmark)))
        if (option.name == "refine" || option.needs.option == "refine")
            launch.engine.values.erase(option.name);
    launch.engine.set("sizes", fmt::to_string(fmt::join(sizes, ",")));
}

} // namespace mpilens
