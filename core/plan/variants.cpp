#include "core/plan/variants.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/plan/partners.h"

#include <algorithm>
#include <climits>
#include <set>

namespace mpilens
{
namespace
{

/// `userOptions` with defaults, less the options that have no effect with these values.
Settings effective(std::span<const Option> options, const Settings& userOptions)
{
    Settings settings = withDefaults(options, userOptions);
    for (const Option& option : options)
        if (!applies(option, settings))
            settings.values.erase(option.name);
    return settings;
}

/// The cross product of the swept values. The catalogue lists an option after the one that it needs.
std::vector<Settings> combinations(const Benchmark& benchmark, const Settings& settings, int ranks)
{
    std::vector<Settings> all(1);
    for (const Option& option : benchmark.options) {
        std::vector<Settings> extended;
        for (const Settings& partial : all) {
            if (!settings.has(option.name) || !applies(option, partial)) {
                extended.push_back(partial);
                continue;
            }
            auto values = settings.list(option.name);
            if (option.name == "distance" && std::ranges::count(values, "all") > 0) {
                values.clear();
                const int greatest = std::min<int>(greatestDistance(partial, ranks), maxVariants + 1);
                for (int distance = 1; distance <= greatest; ++distance)
                    values.push_back(std::to_string(distance));
            }
            for (const auto& value : values)
                extended.emplace_back(partial).set(option.name, value);
            if (extended.size() > maxVariants)
                throw InputError("the swept options make more than {} curves. Sweep fewer values.", maxVariants);
        }
        all = std::move(extended);
    }
    return all;
}

void refuseMeaningless(const Settings& settings)
{
    const std::string mode = settings.text("mode");
    const std::string buffers = settings.text("buffers");
    if (mode == "persistent" && buffers == "cold")
        throw InputError("--mode persistent binds a request to one buffer, and --buffers cold moves the buffer at "
                         "every message. Choose one of them.");
    if (buffers == "forward" && mode != "blocking" && mode != "ssend")
        throw InputError("--buffers forward has one buffer, which --mode {} would receive into while it is being "
                         "sent. Use --mode blocking or ssend.",
                         mode);
    if (settings.text("neighbours") == "shift" && mode == "ready")
        throw InputError("--mode ready needs to know that the receive is posted, and in --neighbours shift nothing "
                         "comes back from the receiver. Use another mode.");
}

Series seriesFor(const Benchmark& benchmark, const Settings& settings, const Settings& swept, int ranks)
{
    static const std::set<std::string> selfExplaining = {"mode",    "sync",  "layout", "buffers", "algorithm",
                                                         "traffic", "edges", "type",   "timing",  "element"};
    Series series = seriesOf(benchmark, ranks);
    for (const Option& option : benchmark.options) {
        if (!settings.has(option.name))
            continue;
        const std::string value = settings.text(option.name);
        series.settings[option.name] = value;
        if (value != option.defaultValue || swept.text(option.name) != value)
            series.name +=
                selfExplaining.contains(option.name) ? " " + value : fmt::format(" {}={}", option.name, value);
    }
    applyCatalogue(series);
    if (benchmark.configure != nullptr)
        benchmark.configure(settings, ranks, series);
    return series;
}

Bytes sizeMultipleOf(const Settings& settings)
{
    static const std::map<std::string, Bytes> sizeOf = {{"int", 4},    {"long", 8},    {"double", 8},
                                                        {"vector", 8}, {"resized", 8}, {"work", 8}};
    for (const char* option : {"type", "element", "layout", "axis"})
        if (const auto found = sizeOf.find(settings.text(option)); found != sizeOf.end())
            return found->second;
    return 1;
}

void refuseIdleOptions(std::span<const Option> options, const Settings& userOptions, const Workload& workload)
{
    for (const Option& option : options) {
        if (!userOptions.has(option.name) || workload.settings.has(option.name))
            continue;
        const Option& needed = *std::ranges::find(options, option.needs.option, &Option::name);
        const Condition& unmet = workload.settings.has(needed.name) ? option.needs : needed.needs;
        throw InputError("--{} has an effect only with --{} {}. Add that, or leave it out.", option.name, unmet.option,
                         joined(unmet.values, " or "));
    }
    if (userOptions.has("pair") && (userOptions.has("distance") || userOptions.has("neighbours")))
        throw InputError(
            "--pair names both ranks, so --distance and --neighbours have nothing to choose. Leave one out.");
    if (workload.settings.text("refine") == "auto" && !workload.sizes.doubling)
        for (const Option& option : options)
            if (option.needs.option == "refine" && userOptions.has(option.name))
                throw InputError("--{} has no effect on sizes that are measured as given. Add --refine all, or use "
                                 "--sizes A:B.",
                                 option.name);
}

/// MPI-3 counts are int, and libraries multiply them by the number of ranks.
void refuseOverflow(const Benchmark& benchmark, const Workload& workload, int ranks)
{
    const Bytes limit = INT_MAX / (benchmark.flow.hasBlockPerRank() ? ranks : 1);
    if (benchmark.family == Family::Collective && workload.sizes.values.back() > limit)
        throw InputError("--sizes: {} on {} ranks overflows MPI's 32-bit counts past {} B. Use smaller sizes.",
                         benchmark.name, ranks, limit);
}

} // namespace

const Benchmark& trafficOf(const Benchmark& benchmark, const Settings& variant)
{
    return variant.has("traffic") ? benchmarkNamed(variant.text("traffic")) : benchmark;
}

Workload workloadOf(const Benchmark& benchmark, const Settings& userOptions, int ranks)
{
    if (ranks < benchmark.leastRanks)
        throw InputError("{} needs at least {} ranks, and has {}. Run it with -n {}.", benchmark.name,
                         benchmark.leastRanks, ranks, benchmark.leastRanks);
    const auto options = engineOptions(benchmark);
    Workload workload{.settings = effective(options, userOptions)};
    // With an explicit budget, sampling may use all of it.
    if (workload.settings.text("max-rounds") == "auto")
        workload.settings.set("max-rounds", userOptions.has("budget") ? "2000" : "30");
    if (benchmark.family == Family::Application) {
        if (benchmark.checkOptions != nullptr)
            benchmark.checkOptions(userOptions, workload.settings, ranks);
        return {.settings = workload.settings, .sizes = {{0}}, .refine = "off"};
    }
    for (Settings& settings : combinations(benchmark, workload.settings, ranks)) {
        refuseMeaningless(settings);
        workload.sizeMultiple = std::max(workload.sizeMultiple, sizeMultipleOf(settings));
        Series series = seriesFor(benchmark, settings, workload.settings, ranks);
        workload.variants.push_back({std::move(settings), std::move(series)});
    }
    workload.sizes = parseSizes(benchmark.sizes.empty() ? "0" : workload.settings.text("sizes"), workload.sizeMultiple);
    workload.refine = workload.settings.has("refine") ? workload.settings.text("refine") : "off";
    if (workload.refine == "auto")
        workload.refine = workload.sizes.doubling ? "all" : "off";
    refuseIdleOptions(options, userOptions, workload);
    refuseOverflow(benchmark, workload, ranks);
    return workload;
}

} // namespace mpilens
