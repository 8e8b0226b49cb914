#include "core/plan/catalogue.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/plan/families/families.h"
#include "core/plan/tunables.h"

#include <algorithm>

namespace mpilens
{
namespace
{

const Benchmark* findTask(std::string_view name)
{
    for (const Benchmark* task : {&calibrationTask(), &replayTask(), &algorithmsTask()})
        if (task->name == name)
            return task;
    return nullptr;
}

} // namespace

const std::vector<Benchmark>& benchmarks()
{
    using namespace families;
    static const std::vector<Benchmark> all = [] {
        std::vector<Benchmark> list;
        for (const auto family : {pointToPoint, localCopies, collectives, applications})
            std::ranges::move(family(), std::back_inserter(list));
        return list;
    }();
    return all;
}

const Benchmark& defaultBenchmark()
{
    return benchmarks().front();
}

const Benchmark* findBenchmark(std::string_view name)
{
    const auto found = std::ranges::find(benchmarks(), name, &Benchmark::name);
    return found == benchmarks().end() ? nullptr : &*found;
}

const Benchmark& benchmarkNamed(std::string_view name)
{
    for (const Benchmark* found : {findTask(name), findBenchmark(lowerCase(name))})
        if (found != nullptr)
            return *found;
    throw InputError("'{}' is not a benchmark. Choose from {}.", name,
                     joined(benchmarks(), ", ", std::mem_fn(&Benchmark::name)));
}

void applyCatalogue(Series& series)
{
    SeriesTraits& traits = series.traits;
    traits.oneSided |= series.setting("mode") == "put" || series.setting("mode") == "get";
    // Before the engine gave each one-sided message of a window its own place, it had no such setting.
    if (traits.oneSided && traits.statistic == TimeStatistic::Samples && series.settings.contains("window") &&
        series.settings.contains("buffers") && series.setting("buffers") != "cold")
        series.settings.try_emplace("places", "shared");
    const Benchmark* benchmark = findBenchmark(series.benchmark);
    if (benchmark == nullptr)
        benchmark = findTask(series.benchmark);
    if (benchmark == nullptr)
        return;
    traits.pattern = benchmark->traits.pattern;
    traits.operation = benchmark->traits.operation;
    if (series.hasSizes() && benchmark->traits.size != SizeKind::None)
        traits.size = benchmark->traits.size;
    if (series.hasSizes() && benchmark->adjustTraits != nullptr)
        benchmark->adjustTraits(series);
}

Series seriesOf(const Benchmark& benchmark, int ranks, std::map<std::string, std::string> settings)
{
    Series series{.name = benchmark.name,
                  .benchmark = benchmark.name,
                  .ranks = ranks,
                  .settings = std::move(settings),
                  .traits = benchmark.traits,
                  .transfers = benchmark.transfers,
                  .columns = benchmark.columns};
    applyCatalogue(series);
    return series;
}

std::vector<Option> engineOptions(const Benchmark& benchmark)
{
    using families::operator+;
    return findTask(benchmark.name) ? benchmark.options : benchmark.options + samplingOptions(benchmark);
}

} // namespace mpilens
