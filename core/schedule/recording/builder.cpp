#include "core/schedule/recording/builder.h"

#include "core/base/text.h"

#include <cmath>

namespace mpilens::recording
{

RecordingBuilder::RecordingBuilder(const std::string& source, std::string tool) : m_recording{source, std::move(tool)}
{
}

void RecordingBuilder::fail(std::string_view what) const
{
    throw InputError("{}{}{}: {}", m_recording.source, m_place.empty() ? "" : ", ", m_place, what);
}

double RecordingBuilder::within(std::optional<double> value, double most, std::string_view what) const
{
    if (!value || *value < 0 || *value > most)
        fail(fmt::format("{} must be a number from 0 to {:g}. Use the file as its tool wrote it.", what, most));
    return *value;
}

double RecordingBuilder::seconds(std::optional<double> value, std::string_view what) const
{
    // Far below any clock's resolution, a time would only make ratios overflow.
    const double checked = within(value, maxRecordedSeconds, what);
    return checked < 1e-15 ? 0 : checked;
}

double RecordingBuilder::amount(std::optional<double> value, std::string_view what) const
{
    return std::round(within(value, maxRecordedAmount, what));
}

int RecordingBuilder::rankNumber(std::optional<double> value, std::string_view what) const
{
    return static_cast<int>(within(value, maxRecordedRanks, what));
}

int RecordingBuilder::call(const std::string& name)
{
    const auto [place, isNew] = m_calls.try_emplace(name, static_cast<int>(m_calls.size()));
    if (m_calls.size() > maxCallNames)
        fail(fmt::format("it names more than {} different calls, which is the limit.", maxCallNames));
    if (isNew)
        m_recording.calls.push_back(CallKind::named(name));
    return place->second;
}

int RecordingBuilder::site(CallSite site)
{
    const auto [place, isNew] = m_sites.try_emplace({site.module, site.address}, static_cast<int>(m_sites.size()));
    if (m_sites.size() > maxCallSites)
        fail(fmt::format("it has more than {} call sites, which is the limit.", maxCallSites));
    if (isNew)
        m_recording.sites.push_back(std::move(site));
    return place->second;
}

void RecordingBuilder::setBytes(CallRow& row, double bytes, bool holdsAllBlocks) const
{
    const CallKind& kind = m_recording.calls[row.call];
    const bool isCollective = kind.group == CallClass::Collective;
    const bool movesData =
        kind.group == CallClass::OneSided || (kind.group == CallClass::File && bytes > 0) ||
        (kind.group == CallClass::PointToPoint && !kind.name.ends_with("_init") && !kind.name.starts_with("MPI_Start"));
    if (row.count == 0 || (!isCollective && !movesData))
        return;
    row.ranks = isCollective ? m_recording.size : 0;
    const double blocks = kind.sendsToEach() ? std::max(m_recording.size, 1) : 1;
    const double all = holdsAllBlocks ? bytes : bytes * blocks;
    (kind.onlyReceives ? row.received : row.sent) = {row.count, all};
    row.blockBytes = isCollective ? all / blocks : 0;
    row.range = sizeRangeOf(all / blocks / row.count);
}

void RecordingBuilder::warn(const std::string& sentence)
{
    if (std::ranges::count(m_recording.warnings, sentence) == 0)
        m_recording.warnings.push_back(sentence);
}

Recording RecordingBuilder::finish()
{
    setPlace({});
    auto& ranks = m_recording.ranks;
    if (ranks.empty())
        fail("it holds no rank's times. The file may be cut off.");
    std::ranges::sort(ranks, {}, &Rank::number);
    if (m_recording.size == 1 && ranks.size() > 1 && ranks.back().number == 0)
        fail(fmt::format("it holds {} runs of one rank each. If they were launched as one job, the program was built "
                         "with another MPI library than the launcher. Name its own launcher with --mpirun.",
                         ranks.size()));
    if (const auto twice = std::ranges::adjacent_find(ranks, {}, &Rank::number); twice != ranks.end())
        fail(fmt::format(
            "rank {} appears twice, so it holds more than one run. Give each run a file or a folder of its own.",
            twice->number));
    if (ranks.back().number >= m_recording.size)
        fail(fmt::format("it has a rank {}, but only {} ranks.", ranks.back().number, m_recording.size));
    for (Rank& rank : ranks) {
        // mpiP rounds both to three digits.
        if (rank.mpiSeconds > 1.02 * rank.wallSeconds + 1e-6)
            warn("Some rank's time in MPI exceeds its run time, as it does when several threads call MPI. Its "
                 "computation time is taken to be zero.");
        rank.mpiSeconds = std::min(rank.mpiSeconds, rank.wallSeconds);
        if (std::ranges::any_of(rank.peers, [&](const Peer& peer) { return peer.rank >= m_recording.size; }))
            fail(fmt::format("rank {} has a peer beyond its {} ranks.", rank.number, m_recording.size));
    }
    std::vector<int> missing;
    for (int number = 0, index = 0; number < m_recording.size; ++number)
        if (index < std::ssize(ranks) && ranks[index].number == number)
            ++index;
        else
            missing.push_back(number);
    if (!missing.empty())
        warn(fmt::format("Nothing was recorded of {}, so all sums are too low, and the load balance is not known.",
                         ranksText(missing)));
    m_recording.onSharedMemory &= missing.empty() && m_recording.hostCount() == 1 && !ranks.front().host.empty();
    return std::move(m_recording);
}

void assumeDuplex(Recording& recording)
{
    for (Rank& rank : recording.ranks) {
        const bool overlaps = std::ranges::any_of(rank.rows, [&](const CallRow& row) {
            const std::string& name = recording.calls[row.call].name;
            return name == "MPI_Isend" || name == "MPI_Irecv";
        });
        for (CallRow& row : rank.rows) {
            if (recording.calls[row.call].group != CallClass::PointToPoint)
                continue;
            const bool exchanges = recording.calls[row.call].name.starts_with("MPI_Sendrecv");
            row.duplex = overlaps || exchanges ? row.sent.messages : 0;
        }
    }
}

} // namespace mpilens::recording
