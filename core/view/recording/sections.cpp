#include "core/view/recording/sections.h"

#include "core/view/recording/sentences.h"

#include <cmath>

namespace mpilens::recording
{
namespace
{

std::vector<std::string> notesOf(const Analysis& analysis, View view)
{
    const Recording& recording = analysis.recording();
    switch (view) {
    case View::Calls:
        return {"Counts, bytes and times are sums over ranks. Bytes are those sent, or for a call that only receives, "
                "those received."};
    case View::Sites:
        if (!recording.sites.empty() &&
            std::ranges::all_of(recording.sites, [](const CallSite& site) { return site.line == 0; }))
            return {recording.command.empty() && recording.tool == "mpilens"
                        ? "To get functions and lines, combine the ranks' files with 'mpilens record --collect FOLDER "
                          "-o FILE'."
                        : "No line numbers were found. For those, compile the program with -g, and install addr2line "
                          "on the host where it runs."};
        return {};
    case View::Ranks:
        return {waitingMethodOf(analysis.first())};
    case View::Messages:
        return {"The time of a wait counts for the largest message that it completed. A collective's size is its mean "
                "block between two ranks."};
    case View::Peers:
        return {"Only point-to-point and one-sided calls have peers."};
    case View::Prediction:
        return predictionNotes(analysis);
    default:
        return {};
    }
}

} // namespace

std::string headingOf(View view)
{
    constexpr std::array headings = {"Calls",    "Call sites", "Ranks",      "Over time",
                                     "Messages", "Peers",      "Prediction", "Side by side"};
    return headings[static_cast<std::size_t>(view)];
}

Section sectionOf(const Analysis& analysis, View view, Audience audience)
{
    Section section{figureOf(analysis, view)};
    if (section.figure.panels.empty())
        return section;
    section.table = tableOf(analysis, view, audience);
    section.leftColumns = view == View::Sites || view == View::Ranks ? 2 : 1;
    if (view == View::Prediction || view == View::Comparison)
        section.conclusions = view == View::Prediction ? predictionSentences(analysis) : comparisonSentences(analysis);
    section.notes = notesOf(analysis, view);
    return section;
}

std::vector<PeerTraffic> trafficOf(const Recording& recording)
{
    std::vector<PeerTraffic> both;
    for (const Rank& rank : recording.ranks) {
        for (const Peer& peer : rank.peers) {
            if (peer.sent.messages > 0)
                both.push_back({rank.number, peer.rank, peer.sent});
            if (peer.received.messages > 0)
                both.push_back({peer.rank, rank.number, peer.received});
        }
    }
    const auto endsOf = [](const PeerTraffic& traffic) { return std::pair(traffic.from, traffic.to); };
    std::ranges::sort(both, {}, [&](const PeerTraffic& traffic) {
        return std::tuple(endsOf(traffic), -traffic.flow.bytes, -traffic.flow.messages);
    });
    both.erase(std::ranges::unique(both, {}, endsOf).begin(), both.end());
    std::ranges::stable_sort(both, std::greater(), [](const PeerTraffic& traffic) { return traffic.flow.bytes; });
    return both;
}

std::vector<CourseSlice> courseOf(const Recording& recording)
{
    constexpr double mostSlices = 256;
    const double wall = std::ranges::max(transformed(recording.ranks, &Rank::wallSeconds));
    const double width = std::ranges::max(transformed(recording.ranks, &Rank::sliceSeconds));
    if (width <= 0 || wall <= 0 || wall > mostSlices * width)
        return {};
    const auto count = static_cast<std::size_t>(std::ceil(wall / width));
    std::vector<CourseSlice> course(count, {.leastShare = 1});
    std::vector<double> ranksThere(count);
    for (const Rank& rank : recording.ranks) {
        std::vector<TimeSlice> merged(count);
        for (std::size_t index = 0; index < rank.slices.size(); ++index) {
            // No slice is wider than those of the result, so it falls into at most two of them.
            const double start = static_cast<double>(index) * rank.sliceSeconds / width;
            const double inFirst =
                rank.sliceSeconds > 0 ? std::min((std::floor(start) + 1 - start) * width / rank.sliceSeconds, 1.0) : 1;
            for (const auto& [place, share] : {std::pair{start, inFirst}, {start + 1, 1 - inFirst}}) {
                TimeSlice& sums = merged[std::min(static_cast<std::size_t>(place), count - 1)];
                sums.mpiSeconds += share * rank.slices[index].mpiSeconds;
                sums.sentBytes += share * rank.slices[index].sentBytes;
            }
        }
        for (std::size_t index = 0; index < count; ++index) {
            CourseSlice& slice = course[index];
            slice.start = static_cast<double>(index) * width;
            const double seconds = std::min(width, rank.wallSeconds - slice.start);
            if (seconds <= 0)
                break;
            const double share = std::min(merged[index].mpiSeconds / seconds, 1.0);
            slice.leastShare = std::min(slice.leastShare, share);
            slice.mostShare = std::max(slice.mostShare, share);
            slice.meanShare += (share - slice.meanShare) / ++ranksThere[index];
            slice.bytesPerSecond += merged[index].sentBytes / std::min(width, wall - slice.start);
        }
    }
    return course;
}

} // namespace mpilens::recording
