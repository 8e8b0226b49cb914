#include "core/schedule/schedule.h"

#include "core/base/text.h"

#include <algorithm>
#include <cmath>

namespace mpilens::schedule
{
namespace
{

/// Kronos drops a fraction of a KiB. A fraction that scaling left must stay, or calls would change their size.
Bytes bytesPerCall(const Kernel& kernel, double kib, Count calls)
{
    const auto bytes =
        kernel.scaled ? static_cast<Bytes>(std::llround(kib * kibibyte)) : static_cast<Bytes>(kib) * kibibyte;
    return calls > 0 ? bytes / calls : 0;
}

void scaleCalls(double& kib, Count& calls, double share)
{
    const double wanted = static_cast<double>(calls) * share;
    const Count kept = std::min(calls, std::max<Count>(std::llround(wanted), 1));
    kib = std::floor(kib);
    kib *= wanted < 1 ? share : static_cast<double>(kept) / static_cast<double>(calls);
    calls = kept;
}

} // namespace

Selection selectJobs(const Schedule& schedule, std::string_view filter)
{
    const std::string wanted = lowerCase(trimmed(filter));
    std::vector<bool> matches;
    matches.reserve(schedule.bodies.size());
    for (const Body& body : schedule.bodies)
        matches.push_back(wanted.empty() || lowerCase(body.workload).find(wanted) != std::string::npos ||
                          lowerCase(body.name).find(wanted) != std::string::npos);
    Selection selection;
    for (std::size_t job = 0; job < schedule.jobs.size(); ++job)
        if (matches[schedule.jobs[job].body])
            selection.push_back({job, schedule.bodyOf(job).begin, schedule.bodyOf(job).end});
    return selection;
}

Work workOf(const Kernel& kernel, int ranks)
{
    const Action mappedRead = kernel.invalidates ? Action::ReadUncached : Action::ReadMapped;
    switch (kernel.type) {
    case KernelType::Cpu:
        return {Action::Compute, static_cast<Count>(kernel.amount) / ranks};
    case KernelType::Mpi: {
        const Count messages = ranks > 1 ? kernel.pairwiseCount : 0;
        return {Action::Communicate, kernel.count, bytesPerCall(kernel, kernel.amount, kernel.count), messages,
                bytesPerCall(kernel, kernel.pairwiseKib, messages)};
    }
    case KernelType::Read:
        return {.action = kernel.mapped ? mappedRead : Action::Read,
                .count = kernel.count,
                .bytes = std::max(bytesPerCall(kernel, kernel.amount, kernel.count), leastReadBytes),
                .readLimit = kernel.smallestFile < mostReadBytes ? kernel.smallestFile : 0};
    case KernelType::Write: {
        const Count writes = std::max<Count>(kernel.count, ranks);
        return {.action = Action::Write,
                .count = writes,
                .bytes = bytesPerCall(kernel, kernel.amount, writes),
                .files = std::max<Count>(kernel.files, ranks)};
    }
    case KernelType::Metadata:
        return {Action::MakeFolders, kernel.count};
    default:
        return {Action::FillMemory, 0, bytesPerCall(kernel, kernel.amount, 1)};
    }
}

Schedule scaled(Schedule schedule, double share, int ranks)
{
    for (Body& body : schedule.bodies)
        body.ranks = std::min(body.ranks, ranks);
    for (Kernel& kernel : schedule.kernels) {
        scaleCalls(kernel.amount, kernel.count, share);
        scaleCalls(kernel.pairwiseKib, kernel.pairwiseCount, share);
        kernel.scaled = true;
        double none = 0;
        scaleCalls(none, kernel.files, share);
    }
    return schedule;
}

double secondsOf(std::span<const KernelTime> times, std::size_t begin, std::size_t end)
{
    if (end == begin)
        return 0;
    const double start = begin > 0 ? times[begin - 1].finish : 0;
    return end - begin == 1 ? times[begin].longest : times[end - 1].finish - start;
}

} // namespace mpilens::schedule
