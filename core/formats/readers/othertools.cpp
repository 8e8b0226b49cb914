#include "core/formats/readers/othertools.h"

#include "core/formats/collector.h"
#include "core/formats/lines.h"
#include "core/plan/catalogue.h"

#include <algorithm>
#include <set>

namespace mpilens::formats
{
namespace
{

constexpr const char* allBlocksSetting = "all ranks' parts together";

/// For names such as "allgatherv", "iallreduce" and "neighborhood_all_to_allv".
bool namesCollective(std::string name)
{
    std::erase(name, '_');
    const auto isPart = [&](std::string_view part) { return holds(name, part); };
    return !isPart("local") &&
           std::ranges::any_of(
               std::array{"barrier", "bcast", "broadcast", "reduce", "gather", "scatter", "alltoall", "scan"}, isPart);
}

/// An export of several files puts "FILE: " before each name.
bool isFrom(const std::string& tool, const Series& series)
{
    return series.name.starts_with(tool + ' ') || holds(series.name, ": " + tool + ' ');
}

/// OSU's and IMB-RMA's tests of atomic operations. IMB's aggregate mode and IMB-EXT time something else.
void nameAtomic(Series& series)
{
    static const std::set<std::string> operations = {"accumulate", "get-accumulate", "fetch-and-op",
                                                     "compare-and-swap"};
    const bool fromOsu = series.benchmark.starts_with("mpi_") && isFrom("OSU", series);
    const bool fromImb = isFrom("IMB", series) && series.setting("mode") == "non-aggregate" &&
                         series.traits.clock != RankClock::MeanOverRanks;
    const std::string operation = replaced(series.benchmark.substr(fromOsu ? std::size("mpi") : 0), "_", "-");
    if ((!fromOsu && !fromImb) || !operations.contains(operation))
        return;
    series.benchmark = "atomic";
    series.settings["operation"] = operation;
    if (fromImb)
        series.settings["creation"] = "create";
    if (operation.ends_with("accumulate") && (fromImb || series.settings.contains("datatype")))
        series.settings["type"] = fromImb ? "float" : replaced(lowerCase(series.setting("datatype")), "mpi_", "");
}

/// States what OSU's title and comments say in the terms of the engine's options.
void addOsuOptions(Series& series)
{
    static const std::map<std::string, std::string> syncs = {{"lock/unlock", "lock"},
                                                             {"post/start/complete/wait", "pscw"}};
    if (!isFrom("OSU", series))
        return;
    if (holds(series.name, " Persistent"))
        series.settings["mode"] = "persistent";
    for (const auto& [printed, option] : {std::pair{"window creation", "creation"}, {"synchronization", "sync"}})
        if (const std::string value = replaced(lowerCase(series.setting(printed)), "mpi_win_", ""); !value.empty())
            series.settings[option] = syncs.contains(value) ? syncs.at(value) : value;
}

/// Gives a collective the catalogue's name, and the options under which the engine measures the same.
void nameCollective(Series& series)
{
    if (!isFrom("OSU", series) && !isFrom("IMB", series))
        return;
    std::string name = replaced(series.benchmark, "neighborhood", "neighbor");
    for (const char* ending : {"_persistent", "_pure"})
        name = replaced(name, ending, "");
    const Benchmark* known = findBenchmark(collectiveNamed(name));
    if (known == nullptr)
        return;
    series.benchmark = known->name;
    if (std::ranges::count(known->options, "counts", &Option::name) > 0)
        series.settings.try_emplace("counts", "even");
}

} // namespace

std::string collectiveNamed(std::string_view name)
{
    const auto letters = [](std::string text) {
        std::erase_if(text, [](char c) { return c == '_' || c == '-'; });
        return text;
    };
    const std::string wanted = letters(columnName(name));
    for (const Benchmark& benchmark : benchmarks())
        if (benchmark.family == Family::Collective &&
            letters(benchmark.name) == (wanted == "broadcast" ? "bcast" : wanted))
            return benchmark.name;
    return {};
}

void setSizeToAllBlocks(Series& series)
{
    series.settings["size"] = allBlocksSetting;
}

void completeTraits(Series& series)
{
    // Earlier exports of OSU's NCCL tests have the library and the device in the benchmark's name.
    for (const std::string prefix : {"nccl_cuda_", "rccl_rocm_"})
        if (series.benchmark.starts_with(prefix) && !collectiveNamed(series.benchmark.substr(prefix.size())).empty())
            series.benchmark = collectiveNamed(series.benchmark.substr(prefix.size()));
    addOsuOptions(series);
    nameAtomic(series);
    nameCollective(series);
    applyCatalogue(series);
    SeriesTraits& traits = series.traits;
    if (traits.pattern == Pattern::Unknown && namesCollective(series.benchmark)) {
        traits.pattern = Pattern::Collective;
        traits.size = series.hasSizes() ? SizeKind::Block : SizeKind::None;
    }
    // This goes by the series' name, so that it also holds for exports that do not state the size.
    const Benchmark* known = findBenchmark(series.benchmark);
    const bool reducesAndScatters = holds(series.benchmark, "reduce") && holds(series.benchmark, "scatter");
    if ((reducesAndScatters && isFrom("OSU", series)) ||
        (known != nullptr && known->flow.hasBlockPerRank() && isFrom("NCCL", series)))
        setSizeToAllBlocks(series);
    if (series.hasSizes() && series.setting("size") == allBlocksSetting)
        traits.size = SizeKind::AllBlocks;
    // IMB's Uniband and Biband add up the rates of all pairs. Some exports of them state no transfers either.
    if ((traits.pattern == Pattern::Stream || traits.pattern == Pattern::BidirectionalStream) && series.transfers == 0)
        series.transfers = benchmarkNamed(series.benchmark).transfers * std::max(series.ranks / 2, 1);
    traits.deviceMemory |= series.settings.contains("device") && series.setting("memory") != "host to host";
    for (const Point& point : series.points)
        for (const auto& column : point.columns)
            series.declareColumn(column.first);
}

} // namespace mpilens::formats
