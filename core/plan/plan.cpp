#include "core/plan/plan.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <algorithm>

#include <fmt/ranges.h>

namespace mpilens
{
namespace
{

constexpr std::size_t maxLaunches = 10'000;

/// The NAME of NAME=VALUE.
std::string parameterName(const std::string& option, const std::string& setting)
{
    const auto equals = setting.find_first_not_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
    if (equals == 0 || equals == std::string::npos || setting[equals] != '=' || equals + 1 == setting.size())
        throw InputError("--{}: '{}' is not NAME=VALUE. Write, for example, btl_vader_eager_limit=8192.", option,
                         setting);
    return setting.substr(0, equals);
}

/// A NAME=VALUE for each value of --sweep-mca; one empty text without it.
std::vector<std::string> sweptParameters(const Settings& userOptions)
{
    std::vector<std::string> names;
    for (const char* option : {"mca", "sweep-mca"}) {
        for (const auto& setting : userOptions.list(option)) {
            names.push_back(parameterName(option, setting));
            if (std::ranges::count(names, names.back()) > 1)
                throw InputError("--{}: {} is set twice. Keep one; --sweep-mca compares values.", option, names.back());
        }
    }
    if (!userOptions.has("sweep-mca"))
        return {""};
    const std::string values = userOptions.text("sweep-mca").substr(names.back().size() + 1);
    auto settings = split(values, values.find(';') == std::string::npos ? ',' : ';');
    std::erase(settings, "");
    if (settings.empty())
        throw InputError("--sweep-mca: there are no values after {}=. Give at least one.", names.back());
    for (auto& setting : settings)
        setting.insert(0, names.back() + "=");
    return settings;
}

} // namespace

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

std::vector<PlannedLaunch> launchesOf(const Plan& plan)
{
    const Benchmark& benchmark = benchmarkNamed(plan.benchmark);
    const Settings userOptions = checked(planOptions(benchmark), plan.userOptions);
    const auto rankCounts =
        userOptions.has("ranks") ? userOptions.list("ranks") : std::vector{std::to_string(benchmark.usualRanks())};
    const auto parameters = sweptParameters(userOptions);
    const auto placements =
        userOptions.list("placement").size() > 1 ? userOptions.list("placement") : std::vector<std::string>{""};
    const int repeats = withDefaults(launchOptions(), userOptions).integer("launches");
    if (rankCounts.size() * parameters.size() * placements.size() * repeats > maxLaunches)
        throw InputError("the plan takes more than {} launches. Sweep fewer values.", maxLaunches);

    std::vector<PlannedLaunch> sweep;
    for (const auto& placement : placements) {
        for (const auto& ranks : rankCounts) {
            PlannedLaunch launch{benchmark.name, std::stoi(ranks), restrictedTo(launchOptions(), userOptions),
                                 restrictedTo(engineOptions(benchmark), userOptions)};
            launch.refines = workloadOf(benchmark, launch.engine, launch.ranks).refine != "off";
            launch.launcher.set("ranks", ranks);
            launch.launcher.values.erase("sweep-mca");
            if (!placement.empty())
                launch.launcher.set("placement", placement);
            for (const auto& parameter : parameters) {
                PlannedLaunch& added = sweep.emplace_back(launch);
                std::vector<std::string> labels = {rankCounts.size() > 1 ? ranks + " ranks" : "", parameter, placement};
                std::erase(labels, "");
                added.label = joined(labels, ", ");
                added.mca = parameter;
                if (!parameter.empty())
                    added.launcher.values["mca"].push_back(parameter);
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
