#include "core/view/recording/sentences.h"

#include "core/view/schedule/cells.h"

#include <fmt/format.h>

#include <filesystem>

namespace mpilens::recording
{

using schedule::formatDuration;
using schedule::speedUpText;

std::string describe(const Recording& recording)
{
    const std::string program = std::filesystem::path(recording.program).filename();
    return fmt::format("{} on {} of {}{}, recorded by {}", program.empty() ? "a program" : program,
                       counted(recording.size, "rank", "ranks"), counted(recording.hostCount(), "host", "hosts"),
                       recording.hasAllRanks() ? "" : " or more", recording.tool);
}

std::string summaryOf(const Breakdown& breakdown)
{
    const double inMpi = breakdown.mean.waiting + breakdown.mean.transfer + breakdown.mean.files;
    const double all = inMpi + breakdown.mean.compute + breakdown.mean.early;
    std::string text = fmt::format("{}, {} of it in MPI.", formatDuration(breakdown.wallSeconds),
                                   formatPercent(all > 0 ? inMpi / all : 0));
    if (breakdown.loadBalance)
        text += fmt::format(" Load balance {:.2f}, communication efficiency {:.2f}.", *breakdown.loadBalance,
                            *breakdown.communicationEfficiency);
    return text;
}

std::string waitingMethodOf(const Breakdown& breakdown)
{
    const std::string start = "Waiting is estimated from totals. Until its own MPI_Finalize, a rank waits for as long "
                              "as it computes less than the busiest rank. While others compute, it also waits for any "
                              "time in MPI beyond what its messages would need ";
    if (breakdown.bound == TransferBound::Profile)
        return fmt::format("{}on '{}'. The rest is transfer.{}{}", start, breakdown.recordedOn->name,
                           breakdown.cautions.empty() ? "" : " ", joined(breakdown.cautions, " "));
    const bool isShared = breakdown.bound == TransferBound::SharedMemory;
    const SlowestLink link = isShared ? slowestSharedMemory : slowestNetwork;
    return fmt::format("{}on {} ({} and {}). The rest is called transfer, but may include more waiting. A profile of "
                       "the machine that it was recorded on would separate the two.",
                       start, isShared ? "slow shared memory" : "a very slow network",
                       formatSeconds(link.latencySeconds), formatBandwidth(link.bytesPerSecond));
}

std::vector<std::string> predictionSentences(const Analysis& analysis)
{
    if (!analysis.problem.empty())
        return {capitalised(analysis.problem)};
    std::vector<std::string> sentences;
    for (const RunTime& time : analysis.runTimes) {
        const bool isFirst = sentences.empty();
        const bool isWhatIf = !isFirst && analysis.machines.back().profile == analysis.machines.front().profile;
        const RunTime& first = analysis.runTimes.front();
        const std::string where =
            isWhatIf ? "With " + describe(analysis.machines.back().whatIf) : fmt::format("On '{}'", time.profile.name);
        const std::string other = isWhatIf ? "without that" : fmt::format("on '{}'", first.profile.name);
        sentences.push_back(
            fmt::format("{}, it would take about {}: {} {}.", where, formatDuration(time.seconds()),
                        speedUpText(isFirst ? analysis.first().wallSeconds : first.seconds(), time.seconds()),
                        isFirst ? "the recorded run" : other));
    }
    return sentences;
}

std::vector<std::string> predictionNotes(const Analysis& analysis)
{
    std::vector<std::string> notes;
    for (const RunTime& time : analysis.runTimes) {
        for (const std::string& caution : time.cautions) {
            const auto& ofFirst = analysis.runTimes.front().cautions;
            if (notes.size() < ofFirst.size())
                notes.push_back(caution);
            else if (std::ranges::count(ofFirst, caution) == 0)
                notes.push_back(fmt::format("For '{}': {}", time.profile.name, caution));
        }
    }
    if (!analysis.runTimes.empty())
        notes.emplace_back("A prediction from totals takes the processors and disks to be those of the recording, "
                           "unless a factor says otherwise. It leaves out the order of events: messages that "
                           "overlap computation, delays that pass from rank to rank, and other jobs on the network.");
    return notes;
}

std::vector<std::string> comparisonSentences(const Analysis& analysis)
{
    if (analysis.breakdowns.size() < 2)
        return {};
    const Breakdown& first = analysis.first();
    const Breakdown& second = analysis.breakdowns.back();
    const std::string firstTitle = titleOf(*first.recording, second.recording.get());
    const std::string secondTitle = titleOf(*second.recording, first.recording.get());
    if (!first.recording->isComplete() || !second.recording->isComplete())
        return {"One of the two did not finish, or lacks ranks, so their run times cannot be compared."};
    std::vector sentences = {
        fmt::format("{} took {}: {} {}, which took {}.", secondTitle, formatDuration(second.wallSeconds),
                    speedUpText(first.wallSeconds, second.wallSeconds), firstTitle, formatDuration(first.wallSeconds))};
    const auto change = [](double seconds) { return (seconds < 0 ? "−" : "+") + formatDuration(std::abs(seconds)); };
    const auto inMpi = [](const RankTime& time) { return time.waiting + time.transfer + time.files; };
    sentences.push_back(fmt::format("Averaged over ranks, computation changed by {}, and the time in MPI by {}.",
                                    change(second.mean.compute - first.mean.compute),
                                    change(inMpi(second.mean) - inMpi(first.mean))));
    if (first.recording->size != second.recording->size)
        sentences.push_back(fmt::format("They ran on {} and {} ranks. Counts and bytes are sums over ranks.",
                                        first.recording->size, second.recording->size));
    sentences.emplace_back("Each is one run, so a small difference may be noise.");
    return sentences;
}

} // namespace mpilens::recording
