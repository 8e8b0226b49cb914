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
    return static_cast<std::int64_t>(std::clamp(std::round(count), count > 0 ? 1.0 : 0.0, schedule::maxAmount));
}

/// Kronos drops the fraction of a KiB.
double kronosKib(double bytes)
{
    return std::min(std::ceil(bytes / kibibyte), schedule::maxAmount);
}

/// Kronos has no collective but the broadcast, which every rank makes. Its messages are counted for the whole job. What
/// stays within one rank is left out.
void addMpiKernels(KronosJson& kernels, const Recording& recording)
{
    std::map<Bytes, std::pair<Flow, Flow>> bySize;
    for (const Rank& rank : recording.ranks) {
        const double share = rank.shareForOtherRanks();
        for (const CallRow& row : rank.rows) {
            const CallClass group = recording.calls[row.call].group;
            const Flow& flow = group == CallClass::OneSided && row.sent.messages == 0 ? row.received : row.sent;
            if (!row.range || flow.messages == 0 || group == CallClass::File)
                continue;
            auto& [messages, broadcasts] = bySize[*row.range];
            if (group != CallClass::Collective)
                messages.add({share * flow.messages * std::max(row.ranks, 1), share * flow.bytes});
            else if (row.ranks > 1)
                broadcasts.add({flow.messages / recording.size, flow.bytes / recording.size});
        }
    }
    for (const auto& [range, flows] : bySize)
        if (const auto& [messages, broadcasts] = flows;
            recording.size > 1 && messages.messages + broadcasts.messages > 0)
            kernels.push_back({{"name", "mpi"},
                               {"kb_collective", kronosKib(broadcasts.bytes)},
                               {"n_collective", kronosCount(broadcasts.messages)},
                               {"kb_pairwise", kronosKib(messages.bytes)},
                               {"n_pairwise", kronosCount(messages.messages)}});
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
    addMpiKernels(kernels, recording);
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
