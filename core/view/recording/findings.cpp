#include "core/view/recording/findings.h"

#include "core/analysis/statistics.h"
#include "core/view/schedule/cells.h"

#include <fmt/format.h>

namespace mpilens::recording
{
namespace
{

using schedule::formatDuration;
using ProgramFindings = std::vector<ProgramFinding>;

/// A part of the run below this share is not worth a finding.
constexpr double matteringShare = 0.1;
constexpr double shortestTellingSeconds = 0.02;

/// Returns whether the ranks were stuck for so much of the run that its other figures say nothing about the program.
bool addEnding(ProgramFindings& findings, const Breakdown& breakdown)
{
    constexpr double leastStuckSeconds = 0.5;
    constexpr std::size_t mostPlaces = 4;
    const Recording& recording = *breakdown.recording;
    std::map<RankEnding, std::vector<int>> byEnding;
    std::map<std::string, std::pair<std::vector<int>, double>> stuck;
    double longest = 0;
    for (const Rank& rank : recording.ranks) {
        byEnding[rank.ending].push_back(rank.number);
        if (!rank.unfinished || rank.unfinished->seconds < leastStuckSeconds)
            continue;
        const CallRow& row = *rank.unfinished;
        auto& [ranks, seconds] =
            stuck[recording.calls[row.call].name + (row.site ? " in " + recording.sites[*row.site].text() : "")];
        seconds = ranks.empty() ? row.seconds : std::min(seconds, row.seconds);
        ranks.push_back(rank.number);
        longest = std::max(longest, row.seconds);
    }
    std::vector<std::string> parts;
    for (const auto& [ending, what] :
         {std::pair{RankEnding::Abort, "called MPI_Abort"},
          {RankEnding::Exit, "exited without MPI_Finalize"},
          {RankEnding::Unknown, recording.exitStatus ? "crashed, or had to be stopped"
                                                     : "crashed, had to be stopped, or had not ended yet"}})
        if (byEnding.contains(ending))
            parts.push_back(fmt::format("{} {}", ranksText(byEnding[ending]), what));
    if (parts.empty())
        return false;
    std::string text = fmt::format("The program did not finish: {}. The recording covers its first {}.",
                                   joined(parts, "; "), formatDuration(breakdown.wallSeconds));
    for (std::size_t said = 0; const auto& [place, ranks] : stuck)
        if (++said <= mostPlaces)
            text += fmt::format(" {} had been in {} for {}.", capitalised(ranksText(ranks.first)), place,
                                formatDuration(ranks.second));
    findings.push_back({"unfinished", text});
    return longest > 2 * matteringShare * breakdown.wallSeconds;
}

/// Returns whether there is one.
bool addImbalance(ProgramFindings& findings, const Breakdown& breakdown, const std::string& aboutNetwork)
{
    const double most = std::ranges::max(transformed(breakdown.ranks, &RankTime::compute));
    const double lost = most - breakdown.mean.compute;
    if (*breakdown.loadBalance > 0.95 || lost < matteringShare / 2 * breakdown.wallSeconds)
        return false;
    std::vector<int> slow;
    std::vector<double> slowTimes;
    std::vector<double> otherTimes;
    for (std::size_t index = 0; index < breakdown.ranks.size(); ++index) {
        const bool isSlow = breakdown.ranks[index].compute >= most - std::min(lost / 2, 0.05 * most);
        (isSlow ? slowTimes : otherTimes).push_back(breakdown.ranks[index].compute);
        if (isSlow)
            slow.push_back(breakdown.recording->ranks[index].number);
    }
    const double ratio = mean(slowTimes) / mean(otherTimes);
    std::string longer = fmt::format("{} longer than the rest", formatPercent(ratio - 1));
    if (ratio >= 2)
        longer = ratio < 100 ? fmt::format("{} times as long as the rest", formatDigits(ratio))
                             : "while the rest compute almost nothing";
    findings.push_back(
        {"imbalance", fmt::format("{} compute{} {}{}. Evenly spread work could save up to {} of the {}.",
                                  capitalised(ranksText(slow)), slow.size() == 1 ? "s" : "", longer, aboutNetwork,
                                  formatDuration(lost), formatDuration(breakdown.wallSeconds))});
    return true;
}

/// No network can shorten the run by more than the time that its busiest rank spends on messages.
void addCauses(ProgramFindings& findings, const Breakdown& breakdown)
{
    const RankTime& busiest = breakdown.ranks[breakdown.busiest];
    const double wall = breakdown.recording->isComplete() ? breakdown.wallSeconds
                                                          : breakdown.recording->ranks[breakdown.busiest].wallSeconds;
    const double share = wall > 0 ? 1 - busiest.busy() / wall : 0;
    const bool networkMatters = share > matteringShare;
    const std::string saving = formatPercent(std::max(share, 0.001));
    const std::string aboutNetwork = fmt::format(", so a faster network would {}: it could save {} at most",
                                                 share > matteringShare / 2 ? "help little" : "not help", saving);
    // A loop of polls counts as computation, whatever it waits for.
    const bool isUneven = addImbalance(findings, breakdown, networkMatters || breakdown.polls ? "" : aboutNetwork);
    if (!networkMatters && !isUneven && !breakdown.polls)
        findings.push_back({"compute-bound", fmt::format("Neither the network nor the load balance limits this run. A "
                                                         "faster network could save {} of its time at most.",
                                                         saving)});
    if (!networkMatters)
        return;
    const double waiting = busiest.waiting + busiest.early;
    const double messages = busiest.transfer - busiest.unexplained;
    const double notable = std::min(matteringShare * wall, std::max({waiting, messages, busiest.unexplained}));
    if (waiting >= notable)
        findings.push_back(
            {"ranks-take-turns",
             fmt::format("Even the busiest rank waits for others for {} of the run, so the ranks seem to take turns: "
                         "the work moves from one to another, or each needs another's result first.",
                         formatPercent(waiting / wall))});
    if (busiest.unexplained >= notable)
        findings.push_back(
            {"unexplained",
             fmt::format("For {} of the run, the busiest rank is in MPI for longer than its messages need. The "
                         "recording cannot tell why. MPI may be packing datatypes or making communicators, messages "
                         "may pass along a chain of ranks, or the link may be slower than assumed.",
                         formatPercent(busiest.unexplained / wall))});
    if (messages >= notable)
        findings.push_back(
            {"communication-bound",
             breakdown.bound == TransferBound::Profile
                 ? fmt::format("Transfers take {} of the run on the busiest rank, so a faster network would help.",
                               formatPercent(messages / wall))
                 : fmt::format("Communication takes {} of the run even on the busiest rank, so a faster network may "
                               "help. The recording alone cannot tell how much of that is waiting for a partner. A "
                               "profile of the machine that it was recorded on can.",
                               formatPercent(share))});
}

/// A collective's time beyond its own need is not the cost of its size, whatever else it is.
double sizeSecondsOf(const SizeTotal& size)
{
    return size.isCollective ? std::min(size.transferSeconds(), size.neededSeconds) : size.transferSeconds();
}

/// The sizes just above which a curve jumps, and stays up. Each comes with the last size below it.
std::vector<std::pair<Bytes, Bytes>> stepsIn(const schedule::Cost& cost)
{
    constexpr double leastJump = 1.3;
    const auto& points = cost.points;
    std::vector<std::pair<Bytes, Bytes>> steps;
    for (std::size_t index = 2; index + 1 < points.size(); ++index) {
        const auto& [below, before] = points[index - 1];
        if (below >= kibibyte / 2 && points[index].first - below <= below / 8 &&
            std::min(points[index].second, points[index + 1].second) >=
                leastJump * std::max(before, points[index - 2].second))
            steps.emplace_back(below, points[index].first);
    }
    return steps;
}

/// Returns whether most of the time is there.
bool addEagerLimit(ProgramFindings& findings, const Breakdown& breakdown, const schedule::Profile& profile,
                   double seconds)
{
    for (const schedule::Cost* curve : {&profile.oneWay, &profile.message}) {
        for (const auto& [below, above] : stepsIn(*curve)) {
            double there = 0;
            for (const SizeTotal& size : breakdown.bySize)
                if (!size.isCollective && size.meanBytes >= static_cast<double>(above) &&
                    size.meanBytes <= 1.5 * static_cast<double>(above))
                    there += size.transferSeconds();
            if (there <= seconds / 2)
                continue;
            findings.push_back(
                {"above-eager-limit",
                 fmt::format(
                     "Most of the transfer time ({}) is in messages just above the eager limit, if that is what the "
                     "step in the curve of '{}' is: a message of {} takes {} times as long as one of {}. Try smaller "
                     "messages, or a higher limit with 'mpilens tune --eager-limit'.",
                     formatPercent(there / seconds), profile.name, formatBytes(above),
                     formatDigits(curve->at(static_cast<double>(above)) / curve->at(static_cast<double>(below))),
                     formatBytes(below))});
            return true;
        }
    }
    return false;
}

/// Finds the narrowest span of sizes, of messages or of collectives, that holds most of the transfer time.
void addSizes(ProgramFindings& findings, const Analysis& analysis)
{
    const Breakdown& breakdown = analysis.first();
    const schedule::Profile* profile = analysis.curveProfile();
    const double seconds = breakdown.mean.transfer * static_cast<double>(breakdown.ranks.size());
    double sized = 0;
    for (const SizeTotal& size : breakdown.bySize)
        sized += size.transferSeconds();
    // Other tools give no size to the waits and receives, where most of the time may be.
    if (breakdown.mean.transfer < 0.01 * breakdown.wallSeconds || sized < 0.7 * seconds || sized <= 0)
        return;
    double whole = std::max(seconds - sized, 0.0);
    for (const SizeTotal& size : breakdown.bySize)
        whole += sizeSecondsOf(size);
    if (whole <= 0)
        return;
    if (profile != nullptr && addEagerLimit(findings, breakdown, *profile, whole))
        return;
    std::optional<std::tuple<double, const SizeTotal*, const SizeTotal*, double>> best;
    for (const SizeTotal& first : breakdown.bySize) {
        double sum = 0;
        for (const SizeTotal* last = &first; last <= &breakdown.bySize.back() && sum <= whole * 2 / 3; ++last) {
            if (last->isCollective != first.isCollective)
                continue;
            sum += sizeSecondsOf(*last);
            const double width = (last->meanBytes + 8) / (first.meanBytes + 8);
            if (sum > whole * 2 / 3 && (!best || width < std::get<0>(*best)))
                best = {width, &first, last, sum};
        }
    }
    if (!best)
        return;
    const auto [width, first, last, sum] = *best;
    std::string text = fmt::format(
        "{} of the transfer time is in {} of {}.", formatPercent(sum / whole),
        first->isCollective ? "collectives with blocks" : "messages",
        first == last ? formatRoughBytes(first->meanBytes)
                      : fmt::format("{} to {}", formatRoughBytes(first->meanBytes), formatRoughBytes(last->meanBytes)));
    if (profile != nullptr) {
        const schedule::Cost& curve = profile->oneWay.known() ? profile->oneWay : profile->message;
        if (curve.at(last->meanBytes) < 1.5 * curve.fixed())
            text += fmt::format(" On '{}', latency sets their time.", profile->name);
        else if (curve.at(first->meanBytes) > 5 * curve.fixed())
            text += fmt::format(" On '{}', bandwidth sets their time.", profile->name);
    }
    findings.push_back({"message-sizes", text});
}

void addCostliestCall(ProgramFindings& findings, const Breakdown& breakdown)
{
    if (breakdown.bySite.empty() || breakdown.bySite.front().seconds <= 0)
        return;
    const CallTotal& top = breakdown.bySite.front();
    double all = 0;
    for (const CallTotal& total : breakdown.bySite)
        all += total.seconds;
    findings.push_back({"costliest-call",
                        fmt::format("The costliest {} is {}{}, with {} of the time in MPI.{}",
                                    top.site.empty() ? "call" : "call site", breakdown.recording->calls[top.call].name,
                                    top.site.empty() ? "" : " in " + top.site, formatPercent(top.seconds / all),
                                    top.waitingSeconds < matteringShare * top.seconds
                                        ? ""
                                        : fmt::format(" About {} of its time is waiting.",
                                                      formatPercent(top.waitingSeconds / top.seconds)))});
}

} // namespace

std::vector<ProgramFinding> findingsOf(const Analysis& analysis)
{
    const Breakdown& breakdown = analysis.first();
    const Recording& recording = analysis.recording();
    ProgramFindings findings;
    if (addEnding(findings, breakdown))
        return findings;
    if (recording.oversubscribed)
        findings.push_back(
            {"oversubscribed",
             "The ranks shared cores, so these times measure the scheduler too. Counts and bytes are exact."});
    if (breakdown.profileIsTooSlow)
        findings.push_back(
            {"wrong-profile", fmt::format("On '{}', these messages would take longer than the whole run did. So it was "
                                          "not recorded there, and waiting is counted as transfer.",
                                          breakdown.recordedOn->name)});
    if (breakdown.polls)
        findings.push_back(
            {"polling",
             "The program polls with tests or probes. The time between those counts as computation, even where a rank "
             "only waits. So the load balance may be worse than it seems, and the network may matter more."});
    if (breakdown.hasThreads())
        findings.push_back({"threads", "Several threads of a rank call MPI, and others may compute meanwhile. So the "
                                       "recording cannot tell the load balance, or what the network costs the run."});
    else if (!breakdown.loadBalance)
        findings.push_back(
            {"cannot-tell", recording.hasAllRanks() && !recording.mayLackCalls
                                ? "No rank has any time outside MPI, so there is no load balance."
                                : "The load balance is not known, since some ranks or calls were not recorded."});
    else if (recording.size == 1)
        findings.push_back(
            {"one-rank", "The program ran on one rank, so it has no load balance and needs no network."});
    else if (breakdown.wallSeconds < shortestTellingSeconds)
        findings.push_back(
            {"too-short",
             "The run is too short to tell what limits it, since the ranks leave MPI_Init at different times."});
    else if (!recording.oversubscribed && !breakdown.profileIsTooSlow)
        addCauses(findings, breakdown);
    if (breakdown.mean.files > matteringShare * breakdown.wallSeconds)
        findings.push_back(
            {"file-io", fmt::format("MPI-IO takes {} of the run, with any waiting in its collective calls.",
                                    formatPercent(breakdown.mean.files / breakdown.wallSeconds))});
    addSizes(findings, analysis);
    addCostliestCall(findings, breakdown);
    return findings;
}

} // namespace mpilens::recording
