#include "core/plan/variants.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/plan/partners.h"

#include <algorithm>
#include <bit>
#include <climits>
#include <numeric>
#include <set>

namespace mpilens
{
namespace
{

/// `userOptions` with defaults, less the options that have no effect with these values. A benchmark that paces
/// itself splits a default that is a list on its own.
Settings effective(std::span<const Option> options, const Settings& userOptions, bool splitsLists)
{
    Settings settings = withDefaults(options, userOptions);
    if (splitsLists)
        settings = checked(options, settings);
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
    if ((mode == "persistent" || mode == "partitioned") && buffers == "cold")
        throw InputError("--mode {} binds a request to one buffer, and --buffers cold moves the buffer at "
                         "every message. Choose one of them.",
                         mode);
    if (mode == "partitioned" && settings.text("layout") != "contiguous")
        throw InputError("--mode partitioned cuts a message into equal runs of bytes. Leave out --layout.");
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
    static const std::set<std::string> selfExplaining = {"mode",    "sync",    "layout",   "buffers", "algorithm",
                                                         "traffic", "edges",   "type",     "timing",  "element",
                                                         "counts",  "arrival", "operation"};
    Series series = seriesOf(benchmark, ranks);
    for (const Option& option : benchmark.options) {
        if (!settings.has(option.name))
            continue;
        const std::string value = settings.text(option.name);
        if (option.recordsDefault || value != option.defaultValue)
            series.settings[option.name] = value;
        if (value != option.defaultValue || swept.text(option.name) != value)
            series.name +=
                selfExplaining.contains(option.name) ? " " + value : fmt::format(" {}={}", option.name, value);
    }
    applyCatalogue(series);
    if (series.settings.contains("places"))
        series.settings["places"] = "own";
    if (benchmark.configure != nullptr)
        benchmark.configure(settings, ranks, series);
    return series;
}

Bytes sizeMultipleOf(const Settings& settings)
{
    static const std::map<std::string, Bytes> sizeOf = {{"int", 4},    {"float", 4},   {"long", 8}, {"double", 8},
                                                        {"vector", 8}, {"resized", 8}, {"work", 8}};
    if (settings.has("partitions"))
        return settings.integer("partitions");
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

/// How many blocks or messages of one size lie side by side in a buffer, at the most.
Bytes blocksOf(const Benchmark& benchmark, const Variant& variant)
{
    const Settings& settings = variant.settings;
    const CollectiveFlow& flow = benchmark.flow;
    if (settings.has("partners"))
        return settings.integer("partners");
    if (settings.has("dimensions"))
        return Bytes{2} * settings.integer("dimensions");
    // The last rank receives nearly twice the average from every other.
    const bool doubles = settings.text("counts") == "skewed" && flow.sendsBlockPerRank && flow.receivesBlockPerRank;
    return flow.hasBlockPerRank() ? Bytes{variant.series.ranks} * (doubles ? 2 : 1) : 1;
}

/// MPI-3 counts are int, and libraries multiply them by the number of ranks.
void refuseOverflow(const Benchmark& benchmark, const Variant& variant, Bytes largest)
{
    const bool countsElements = benchmark.family == Family::Collective || benchmark.traits.pattern == Pattern::Atomic;
    if (const Bytes limit = INT_MAX / blocksOf(benchmark, variant); countsElements && largest > limit)
        throw InputError("--sizes: {} on {} ranks overflows MPI's 32-bit counts above {} B. Use smaller sizes.",
                         benchmark.name, variant.series.ranks, limit);
}

void refuseSmallPool(const Benchmark& benchmark, const Variant& variant, Bytes largest)
{
    const Settings& settings = variant.settings;
    if (!settings.has("pool") || settings.text("pool") == "auto")
        return;
    if (settings.has("message"))
        largest = parseBytes(settings.text("message")).value_or(0);
    const Bytes stride = settings.has("stride") ? settings.integer("stride") : 1;
    const Bytes needed = 2 * wholeLines(largest * stride) * blocksOf(benchmark, variant);
    if (settings.bytes("pool") < needed)
        throw InputError(
            "--pool: {} does not hold two messages or calls of {}, so every one would use the same buffer, as "
            "with --buffers reuse. Give at least {}, or use smaller --sizes.",
            formatBytes(settings.bytes("pool")), formatBytes(largest), formatBytes(needed));
}

bool isIntegerWidth(Bytes bytes)
{
    return bytes <= 8 && std::has_single_bit(static_cast<std::uint64_t>(bytes));
}

} // namespace

std::vector<Bytes> sizesAskedOf(const Workload& workload, const Variant& variant)
{
    auto sizes = workload.sizes.values;
    if (variant.singleElement())
        std::erase_if(sizes, std::not_fn(isIntegerWidth));
    return sizes.empty() ? std::vector<Bytes>{4} : sizes;
}

int mostThreads(const Settings& options)
{
    int most = 1;
    for (const std::string& threads : options.list("threads"))
        most = std::max(most, static_cast<int>(std::clamp(parseNumber(threads).value_or(1), 1.0, 1e6)));
    return most;
}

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
    Workload workload{.settings = effective(options, userOptions, benchmark.family != Family::Application)};
    // With an explicit budget, sampling may use all of it.
    if (workload.settings.text("max-rounds") == "auto") {
        workload.settings.set("max-rounds", userOptions.has("budget") ? "2000" : "30");
        workload.isQuick =
            std::ranges::none_of(std::array{"budget", "until", "precision", "goal", "repetitions", "warm-up"},
                                 [&](const char* name) { return userOptions.has(name); });
    }
    // Threads start some microseconds apart, which must be a small part of a batch.
    if (mostThreads(workload.settings) > 1 && workload.settings.has("goal") && !userOptions.has("goal"))
        workload.settings.set("goal", "1ms");
    if (benchmark.family == Family::Application) {
        if (benchmark.checkOptions != nullptr)
            benchmark.checkOptions(userOptions, workload.settings, ranks);
        return {.settings = workload.settings, .sizes = {{0}}, .refine = "off"};
    }
    for (Settings& settings : combinations(benchmark, workload.settings, ranks)) {
        refuseMeaningless(settings);
        workload.sizeMultiple = std::lcm(workload.sizeMultiple, sizeMultipleOf(settings));
        Series series = seriesFor(benchmark, settings, workload.settings, ranks);
        workload.variants.push_back({std::move(settings), std::move(series)});
    }
    workload.sizes = parseSizes(benchmark.sizes.empty() ? "0" : workload.settings.text("sizes"), workload.sizeMultiple);
    workload.refine = workload.settings.has("refine") ? workload.settings.text("refine") : "off";
    if (workload.refine == "auto")
        workload.refine = workload.sizes.doubling ? "all" : "off";
    refuseIdleOptions(options, userOptions, workload);
    for (const Variant& variant : workload.variants) {
        refuseOverflow(benchmark, variant, workload.sizes.values.back());
        refuseSmallPool(benchmark, variant, workload.sizes.values.back());
    }
    if (std::ranges::all_of(workload.variants, &Variant::singleElement) &&
        std::ranges::none_of(workload.sizes.values, isIntegerWidth))
        throw InputError("--sizes: {} acts on one integer. Give 1, 2, 4 or 8.", workload.settings.text("operation"));
    return workload;
}

} // namespace mpilens
