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

/// What a rank sends to itself crosses no link.
double shareForOtherRanks(const Rank& rank)
{
    double allBytes = 0;
    double ownBytes = 0;
    for (const Peer& peer : rank.peers) {
        allBytes += peer.sent.bytes + peer.received.bytes;
        ownBytes += peer.rank == rank.number ? peer.sent.bytes + peer.received.bytes : 0;
    }
    return allBytes > 0 ? 1 - ownBytes / allBytes : 1;
}

void addCautions(RunTime& time, const Breakdown& breakdown)
{
    const Recording& recording = *breakdown.recording;
    const double notable = notableShare * time.seconds();
    const auto caution = [&](bool applies, std::string text) {
        if (applies)
            time.cautions.push_back(std::move(text));
    };
    caution(!recording.isComplete(), "The program did not finish, so this is the time of the recorded part alone.");
    caution(breakdown.hasThreads(), "Several threads of a rank called MPI, and any that computed meanwhile are not "
                                    "counted. The prediction may be far too low.");
    caution(recording.oversubscribed, "Ranks shared cores, so their recorded times include waiting for a core.");
    caution(time.uncheckedSeconds > notable,
            fmt::format("It takes {} of the recorded time for transfer. If ranks were waiting for each other instead, "
                        "the time is up to {}. A profile of the machine that it was recorded on tells which.",
                        formatSeconds(time.uncheckedSeconds), formatSeconds(time.seconds() + time.uncheckedSeconds)));
    caution(time.ifInTurn > notable,
            fmt::format("Messages that cross are taken to use the link in both directions at once. If they take turns "
                        "on it, as long rows of large messages do over TCP, the time is up to {}.",
                        formatSeconds(time.seconds() + time.ifInTurn)));
    caution(!recording.onSharedMemory && time.pointToPoint + time.collective + notable < breakdown.mean.transfer &&
                time.compute > 5 * notable,
            "Over TCP, the kernel's work for the network slows the recorded computation. Without it, the program may "
            "be faster than this.");
    caution(time.waiting > notable, fmt::format("It keeps the {} that every rank waited for others. If they waited for "
                                                "messages between other ranks, that time changes with the network too.",
                                                formatSeconds(time.waiting)));
    caution(breakdown.pollingSeconds > notableShare * breakdown.wallSeconds * recording.size,
            "The program polls, so it may compute while its messages are under way, and its time between polls counts "
            "as computation.");
    caution(!recording.hasReceives, "Each rank is taken to receive what it sends, since the file does not say.");
    const bool mayBeLocal = time.pointToPoint > notable && recording.size > 2;
    caution(mayBeLocal, "Every message is taken to cross the link that the profile measured. Those between ranks of "
                        "one node would cost less.");
    caution(time.profile.message.measured && recording.size > time.profile.ranks && mayBeLocal,
            fmt::format("The profile was measured with {} ranks, so it does not show how {} compete for links. Measure "
                        "it with the program's own layout.",
                        time.profile.ranks, recording.size));
}

} // namespace

RunTime predictRunTime(const Breakdown& breakdown, const schedule::Profile& profile, const schedule::WhatIf& whatIf)
{
    const Recording& recording = *breakdown.recording;
    if (!recording.hasAllRanks())
        throw InputError("the run time cannot be predicted, since some ranks were not recorded, and any of them may be "
                         "the slowest.");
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
                           .pointToPoint = messages.pointToPoint * shareForOtherRanks(recording.ranks[index]),
                           .collective = messages.collective,
                           .files = recorded.files / whatIf.ioRate,
                           .ifInTurn = messages.ifInTurn * shareForOtherRanks(recording.ranks[index])};
        if (time.seconds() > slowest.seconds())
            slowest = time;
        leastWaiting = std::min(leastWaiting, recorded.waiting + recorded.early);
        leastTransfer = std::min(leastTransfer, recorded.waiting + recorded.early + recorded.transfer);
    }
    slowest.profile = changed;
    slowest.waiting = leastWaiting / whatIf.computeRate;
    slowest.uncheckedSeconds = breakdown.bound == TransferBound::Profile ? 0 : leastTransfer - leastWaiting;
    addCautions(slowest, breakdown);
    slowest.cautions.insert(slowest.cautions.end(), network.cautions().begin(), network.cautions().end());
    return slowest;
}

} // namespace mpilens::recording
