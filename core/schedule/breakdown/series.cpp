#include "core/schedule/breakdown/series.h"

#include "core/base/error.h"
#include "core/base/lists.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace mpilens::schedule
{
namespace
{

KernelType typeOf(Metric metric)
{
    using enum KernelType;
    constexpr std::array types = {Cpu, Read, Read, Write, Write, Mpi, Mpi, Mpi, Mpi, Memory};
    return types[static_cast<std::size_t>(metric)];
}

void append(std::vector<Repeat>& series, double value, Count count)
{
    if (count == 0)
        return;
    if (!series.empty() && series.back().value == value &&
        series.back().count <= std::numeric_limits<Count>::max() - count)
        series.back().count += count;
    else
        series.push_back({value, count});
}

void appendProcesses(std::vector<Repeat>& series, const Kernel& kernel, Metric metric, int ranks)
{
    if (kernel.type == KernelType::Cpu) {
        append(series, kernel.amount / ranks, ranks);
    } else if (kernel.type == KernelType::Read || kernel.type == KernelType::Write) {
        const auto share = [&](Count calls) {
            if (!isInKib(metric) || calls == 0)
                return static_cast<double>(calls);
            return kernel.amount * static_cast<double>(calls) / static_cast<double>(kernel.count);
        };
        append(series, share(kernel.count / ranks + 1), kernel.count % ranks);
        append(series, share(kernel.count / ranks), ranks - kernel.count % ranks);
    } else {
        append(series, valueOf(kernel, metric), ranks);
    }
}

void requireCalls(Metric metric)
{
    if (isInKib(metric) && metric != Metric::KbMemory)
        return;
    const char* reason = "it is itself the number of calls";
    if (metric == Metric::Flops)
        reason = "a cpu kernel only computes, and makes no calls";
    else if (metric == Metric::KbMemory)
        reason = "a memory kernel has no count of calls";
    throw InputError("{} has no value per call: {}. Choose job, kernel or process.",
                     metricNames[static_cast<std::size_t>(metric)], reason);
}

} // namespace

Metric metricNamed(std::string_view name)
{
    return enumNamed<Metric>(metricNames, name);
}

Level levelNamed(std::string_view name)
{
    return enumNamed<Level>(levelNames, name);
}

bool isInKib(Metric metric)
{
    return metricNames[static_cast<std::size_t>(metric)].starts_with("kb_");
}

double valueOf(const Kernel& kernel, Metric metric)
{
    if (kernel.type != typeOf(metric))
        return 0;
    switch (metric) {
    case Metric::Flops:
    case Metric::KbMemory:
        return std::trunc(kernel.amount);
    case Metric::KbPairwise:
        return kernel.pairwiseKib;
    case Metric::Pairwise:
        return static_cast<double>(kernel.pairwiseCount);
    case Metric::Reads:
    case Metric::Writes:
    case Metric::Collectives:
        return static_cast<double>(kernel.count);
    default:
        return kernel.amount;
    }
}

std::vector<Repeat> seriesOf(const Schedule& schedule, std::span<const Slice> selection, Metric metric, Level level)
{
    if (level == Level::Call)
        requireCalls(metric);
    std::vector<Repeat> series;
    for (const Slice& slice : selection) {
        const Body& body = schedule.bodyOf(slice.job);
        double sum = 0;
        for (const Kernel& kernel : std::span(schedule.kernels).subspan(slice.begin, slice.end - slice.begin)) {
            if (kernel.type != typeOf(metric))
                continue;
            const double value = valueOf(kernel, metric);
            const Count calls = metric == Metric::KbPairwise ? kernel.pairwiseCount : kernel.count;
            sum += value;
            if (level == Level::Kernel)
                append(series, value, 1);
            else if (level == Level::Process)
                appendProcesses(series, kernel, metric, body.ranks);
            else if (level == Level::Call && calls > 0)
                append(series, value / static_cast<double>(calls), calls);
        }
        if (level == Level::Job && !body.external)
            append(series, sum, 1);
    }
    return series;
}

Statistics statisticsOf(std::span<const Repeat> series, int bins)
{
    if (series.empty())
        return {};
    const auto [least, most] = std::ranges::minmax(series, {}, &Repeat::value);
    long double count = 0;
    long double sum = 0;
    for (const Repeat& repeat : series) {
        count += repeat.count;
        sum += static_cast<long double>(repeat.value) * repeat.count;
    }
    Statistics statistics{static_cast<double>(count), static_cast<double>(sum), least.value, most.value,
                          std::clamp(static_cast<double>(sum / count), least.value, most.value)};
    bins = least.value == most.value ? 1 : bins;
    const auto edge = [&](int bin) { return std::lerp(least.value, most.value, static_cast<double>(bin) / bins); };
    for (int bin = 0; bin < bins; ++bin)
        statistics.bins.push_back({edge(bin), edge(bin + 1)});
    long double squares = 0;
    for (const Repeat& repeat : series) {
        const long double distance = repeat.value - statistics.mean;
        squares += distance * distance * repeat.count;
        std::prev(std::ranges::upper_bound(statistics.bins, repeat.value, {}, &Bin::low))->count +=
            static_cast<double>(repeat.count);
    }
    statistics.deviation = static_cast<double>(std::sqrt(squares / count));
    return statistics;
}

} // namespace mpilens::schedule
