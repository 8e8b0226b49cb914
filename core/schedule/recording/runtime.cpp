#include "core/schedule/recording/runtime.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/schedule/recording/network.h"

#include <cmath>

namespace mpilens::recording
{
namespace
{

/// A share of the predicted time that is worth a caution.
constexpr double notableShare = 0.1;

void addCautions(RunTime& time, const Breakdown& breakdown)
{
    const Recording& recording = *breakdown.recording;
    const double notable = notableShare * time.seconds();
    const auto caution = [&](bool applies, std::string text) {
        if (applies)
            time.cautions.push_back(std::move(text));
    };
    caution(!recording.isComplete(), "The program did not finish, so this is the time of the recorded part alone.");
    caution(recording.oversubscribed, "Ranks shared cores, so their recorded times include waiting for a core.");
    caution(
        time.uncheckedSeconds > notable,
        fmt::format("It takes {} of the recorded time for transfer. If ranks were waiting for each other instead, the "
                    "time is up to {}. A profile of the machine that it was recorded on would show which is the case.",
                    formatSeconds(time.uncheckedSeconds), formatSeconds(time.seconds() + time.uncheckedSeconds)));
    caution(time.ifInTurn > notable,
            fmt::format("Messages that cross are taken to use the link in both directions at once. If they take turns "
                        "on it, as long sequences of large messages do over TCP, the time is up to {}.",
                        formatSeconds(time.seconds() + time.ifInTurn)));
    caution(!recording.onSharedMemory && time.pointToPoint + time.collective + notable < breakdown.mean.transfer &&
                time.compute > 5 * notable,
            "Over TCP, the kernel's work for the network slows the recorded computation. Without it, the program may "
            "be faster than this.");
    caution(time.waiting > notable, fmt::format("It keeps the {} that every rank waited for others. If they waited for "
                                                "messages between other ranks, that time changes with the network too.",
                                                formatSeconds(time.waiting)));
    caution(time.unexplained > notable,
            fmt::format("It keeps {} in MPI that the messages' sizes do not explain. If that was the network, and not "
                        "work such as packing, it changes too.",
                        formatSeconds(time.unexplained)));
    const double mayOverlap = std::min(time.compute, time.pointToPoint + time.collective);
    caution(mayOverlap > notable,
            fmt::format("No message is taken to overlap computation. If all do, the time is as little as {}.",
                        formatSeconds(time.seconds() - mayOverlap)));
    caution(breakdown.polls,
            "The program polls, and its time between polls counts as computation even where it only waited.");
    caution(!recording.hasReceives,
            "The file has no sizes of receives, so each is taken to get a message of the mean cost.");
    const bool mayBeLocal = time.pointToPoint > notable && recording.size > 2;
    caution(mayBeLocal, "Every message is taken to cross the link that the profile measured. Those between ranks of "
                        "one node would cost less.");
    caution(time.profile.message.measured && recording.size > time.profile.ranks && mayBeLocal,
            fmt::format("The profile was measured with {} ranks, so it does not show how {} compete for links. Measure "
                        "it with the program's own layout.",
                        time.profile.ranks, recording.size));
}

} // namespace

std::string whyNotPredictable(const Breakdown& breakdown)
{
    if (!breakdown.recording->hasAllRanks())
        return "the run time cannot be predicted, since some ranks were not recorded, and any of them may be the "
               "slowest.";
    if (breakdown.recording->mayLackCalls)
        return "the run time cannot be predicted, since calls may be missing.";
    return breakdown.hasThreads()
               ? "the run time cannot be predicted, since a rank's threads may have computed while another was in MPI."
               : "";
}

RunTime predictRunTime(const Breakdown& breakdown, const schedule::Profile& profile, const schedule::WhatIf& whatIf)
{
    const Recording& recording = *breakdown.recording;
    if (const std::string reason = whyNotPredictable(breakdown); !reason.empty())
        throw InputError("{}", reason);
    const schedule::Profile changed = withWhatIf(profile, whatIf);
    Network network(recording, changed);
    RunTime slowest;
    double leastWaiting = HUGE_VAL;
    double leastTransfer = HUGE_VAL;
    for (std::size_t index = 0; index < recording.ranks.size(); ++index) {
        throwIfCancelled();
        const RankTime& recorded = breakdown.ranks[index];
        const NetworkTime messages = network.timeOf(recording.ranks[index]);
        const RunTime time{.compute = recorded.compute / whatIf.computeRate,
                           .pointToPoint = messages.pointToPoint * recording.ranks[index].shareForOtherRanks(),
                           .collective = messages.collective,
                           .files = recorded.files / whatIf.ioRate,
                           .unexplained = recorded.unexplained,
                           .ifInTurn = messages.ifInTurn * recording.ranks[index].shareForOtherRanks()};
        if (time.seconds() > slowest.seconds())
            slowest = time;
        leastWaiting = std::min(leastWaiting, recorded.waiting + recorded.early);
        leastTransfer =
            std::min(leastTransfer, recorded.waiting + recorded.early + recorded.transfer - recorded.unexplained);
    }
    slowest.profile = changed;
    slowest.waiting = leastWaiting / whatIf.computeRate;
    slowest.uncheckedSeconds = breakdown.bound == TransferBound::Profile ? 0 : leastTransfer - leastWaiting;
    addCautions(slowest, breakdown);
    slowest.cautions.insert(slowest.cautions.end(), network.cautions().begin(), network.cautions().end());
    return slowest;
}

} // namespace mpilens::recording
