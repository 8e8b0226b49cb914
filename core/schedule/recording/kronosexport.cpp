#include "core/schedule/recording/kronosexport.h"

#include "core/base/dates.h"
#include "core/base/error.h"
#include "core/schedule/schedule.h"

#include <nlohmann/json.hpp>

#include <filesystem>

namespace mpilens::recording
{
namespace
{

using KronosJson = nlohmann::ordered_json;

std::int64_t kronosCount(double count)
{
    return static_cast<std::int64_t>(std::clamp(std::round(count), 0.0, schedule::maxAmount));
}

/// Kronos drops the fraction of a KiB.
double kronosKib(double bytes)
{
    return std::min(std::ceil(bytes / kibibyte), schedule::maxAmount);
}

/// Kronos has no collective but the broadcast, which every rank makes. Its messages are counted for the whole job.
KronosJson mpiKernel(const SizeTotal& size, int ranks)
{
    const double broadcasts = size.isCollective ? std::ceil(size.sent.messages / ranks) : 0;
    const Flow messages =
        size.isCollective ? Flow() : std::max(size.sent, size.received, [](const Flow& one, const Flow& other) {
            return one.messages < other.messages;
        });
    return {{"name", "mpi"},
            {"kb_collective",
             size.isCollective ? kronosKib(broadcasts * size.sent.bytes / std::max(size.sent.messages, 1.0)) : 0},
            {"n_collective", kronosCount(broadcasts)},
            {"kb_pairwise", kronosKib(messages.bytes)},
            {"n_pairwise", kronosCount(messages.messages)}};
}

} // namespace

std::string kronosScheduleText(const Breakdown& breakdown, const schedule::Profile* profile)
{
    const double iterationSeconds =
        profile != nullptr && profile->iteration.known() ? profile->iteration.fixed() : nominalIterationSeconds;
    const Recording& recording = *breakdown.recording;
    if (!recording.hasAllRanks())
        throw InputError("{}: some ranks were not recorded, so a schedule would lack their work.", recording.source);
    const double iterations = breakdown.ranks[breakdown.busiest].compute / std::max(iterationSeconds, 1e-15);
    KronosJson kernels = KronosJson::array();
    kernels.push_back(
        {{"name", "cpu"}, {"flops", std::min(std::round(iterations) * recording.size, schedule::maxFlops)}});
    for (const SizeTotal& size : breakdown.bySize)
        if (recording.size > 1 && size.sent.messages + size.received.messages > 0)
            kernels.push_back(mpiKernel(size, recording.size));
    Flow read;
    Flow written;
    for (const CallTotal& total : breakdown.byCall) {
        if (recording.calls[total.call].group == CallClass::File) {
            read.add(total.received);
            written.add(total.sent);
        }
    }
    if (read.messages > 0)
        kernels.push_back({{"name", "file-read"},
                           {"kb_read", kronosKib(read.bytes)},
                           {"n_read", kronosCount(read.messages)},
                           {"mmap", false}});
    if (written.messages > 0)
        kernels.push_back({{"name", "file-write"},
                           {"kb_write", kronosKib(written.bytes)},
                           {"n_write", kronosCount(written.messages)},
                           {"n_files", kronosCount(std::min<double>(written.messages, recording.size))}});
    const KronosJson job = {
        {"metadata",
         {{"job_name", std::filesystem::path(recording.program).filename().string()}, {"workload_name", "recorded"}}},
        {"num_procs", recording.size},
        {"frames", KronosJson::array({kernels})}};
    const KronosJson document = {{"tag", "KRONOS-KSCHEDULE-MAGIC"},
                                 {"version", 3},
                                 {"created", isoTime(std::time(nullptr))},
                                 {"jobs", KronosJson::array({job})}};
    return document.dump(1, ' ', false, KronosJson::error_handler_t::replace) + '\n';
}

} // namespace mpilens::recording
