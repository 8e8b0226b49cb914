#include "core/schedule/recording/breakdown.h"

#include "core/base/cancellation.h"
#include "core/schedule/recording/network.h"

#include <cmath>
#include <numeric>

namespace mpilens::recording
{
namespace
{

schedule::Profile slowestProfileFor(const Recording& recording)
{
    SlowestLink link = slowestSharedMemory;
    if (!recording.onSharedMemory) {
        link = slowestNetwork;
        link.bytesPerSecond *= static_cast<double>(recording.hostCount()) / static_cast<double>(recording.ranks.size());
    }
    return {.message = {{{0, link.latencySeconds}, {gibibyte, link.latencySeconds + gibibyte / link.bytesPerSecond}},
                        false}};
}

bool isFileRow(const Recording& recording, const CallRow& row)
{
    return recording.calls[row.call].group == CallClass::File;
}

/// The times of the calls add up to more than the rank's time in MPI where its threads are in MPI together.
double threadOverlapOf(const Rank& rank)
{
    double seconds = 0;
    for (const CallRow& row : rank.rows)
        seconds += row.seconds;
    return seconds > rank.mpiSeconds && rank.mpiSeconds > 0 ? seconds / rank.mpiSeconds : 1;
}

bool cannotWait(const Recording& recording, const CallRow& row)
{
    const CallKind& kind = recording.calls[row.call];
    return kind.isLocal || (kind.group == CallClass::Collective && row.ranks == 1);
}

double localSecondsOf(const Recording& recording, const Rank& rank)
{
    double seconds = 0;
    for (const CallRow& row : rank.rows)
        seconds += cannotWait(recording, row) ? row.seconds : 0;
    return seconds / threadOverlapOf(rank);
}

/// What even the quickest call of a kind and size took, on any rank, may be MPI's own work and no waiting.
class QuickestCalls
{
public:
    explicit QuickestCalls(const Recording& recording) : m_recording(recording)
    {
        for (const Rank& rank : recording.ranks)
            for (const CallRow& row : rank.rows)
                if (row.count > 0) {
                    double& quickest = m_seconds.try_emplace(keyOf(row), row.shortestSeconds).first->second;
                    quickest = std::min(quickest, row.shortestSeconds);
                }
    }

    /// In a pipeline every receive waits, the quickest too. So a message gets no more than slow packing would take.
    double secondsOf(const Rank& rank) const
    {
        constexpr double typicalOverQuickest = 1.5;
        constexpr double slowestPackingRate = 20e6;
        double seconds = 0;
        for (const CallRow& row : rank.rows) {
            if (row.count == 0 || isFileRow(m_recording, row))
                continue;
            const double bytes = std::max(static_cast<double>(row.range.value_or(0)) * std::max(row.ranks, 1),
                                          row.sent.bytes / row.count);
            const double most =
                m_recording.calls[row.call].group == CallClass::Other ? HUGE_VAL : bytes / slowestPackingRate;
            seconds +=
                std::min(row.seconds, row.count * std::min(typicalOverQuickest * m_seconds.at(keyOf(row)), most));
        }
        return seconds / threadOverlapOf(rank);
    }

private:
    using Key = std::tuple<int, std::optional<Bytes>, int>;
    static Key keyOf(const CallRow& row) { return {row.call, row.range, row.ranks}; }

    const Recording& m_recording;
    std::map<Key, double> m_seconds;
};

/// A loop that sleeps between its tests spends little time in them.
bool pollsIn(const Recording& recording, const Rank& rank)
{
    double polls = 0;
    double seconds = 0;
    double messages = 0;
    for (const CallRow& row : rank.rows) {
        const CallKind& kind = recording.calls[row.call];
        polls += kind.polls ? row.count : 0;
        seconds += kind.polls ? row.seconds : 0;
        messages += kind.onlyReceives ? row.count : row.sent.messages;
    }
    return polls > 10 * (messages + 2) || (polls > messages && seconds > 0.1 * rank.wallSeconds);
}

/// Leaves all time in MPI, other than for files, as transfer.
RankTime undividedTimeOf(const Recording& recording, const Rank& rank, double wallSeconds)
{
    RankTime time{.compute = rank.wallSeconds - rank.mpiSeconds};
    for (const CallRow& row : rank.rows)
        time.files += isFileRow(recording, row) ? row.seconds : 0;
    time.files = std::min(time.files / threadOverlapOf(rank), rank.mpiSeconds);
    time.transfer = rank.mpiSeconds - time.files;
    time.early = rank.ending == RankEnding::Finalize ? wallSeconds - rank.wallSeconds : 0;
    return time;
}

/// Waiting goes first to the time by which collectives took longer than they need, then to that of the other calls, and
/// only then to the rest.
std::vector<double> waitingByRow(const Recording& recording, const Rank& rank, double waiting, Network& network)
{
    enum Tier { CollectiveExcess, OtherExcess, Rest, Count };
    std::array<std::vector<double>, Count> tiers;
    tiers.fill(std::vector<double>(rank.rows.size()));
    for (std::size_t index = 0; index < rank.rows.size(); ++index) {
        const CallRow& row = rank.rows[index];
        const CallKind& kind = recording.calls[row.call];
        const double seconds = isFileRow(recording, row) || cannotWait(recording, row) ? 0 : row.seconds;
        const double excess = std::max(seconds - row.count * network.secondsOf(row), 0.0);
        tiers[kind.group == CallClass::Collective ? CollectiveExcess : OtherExcess][index] = excess;
        tiers[Rest][index] = seconds - excess;
    }
    std::vector<double> shares(rank.rows.size());
    waiting *= threadOverlapOf(rank);
    for (const auto& parts : tiers) {
        const double sum = std::reduce(parts.begin(), parts.end());
        const double taken = std::min(waiting, sum);
        for (std::size_t row = 0; row < shares.size() && sum > 0; ++row)
            shares[row] += parts[row] * taken / sum;
        waiting -= taken;
    }
    return shares;
}

void addRow(CallSums& sums, const CallRow& row, double waiting)
{
    sums.count += row.count;
    sums.seconds += row.seconds;
    sums.waitingSeconds = std::min(sums.waitingSeconds + waiting, sums.seconds);
    sums.sent.add(row.sent);
    sums.received.add(row.received);
}

/// Adds up rows by call and, if wanted, by the text of their site. Rows must come rank by rank.
class CallTotals
{
public:
    void add(const Recording& recording, int rank, const CallRow& row, double waiting, const std::string& site)
    {
        auto& [total, lastRank, secondsOnRank] = m_totals[{row.call, site}];
        if (total.ranks == 0)
            total = {{}, row.call, site};
        if (total.ranks == 0 || lastRank != rank) {
            ++total.ranks;
            lastRank = rank;
            secondsOnRank = 0;
        }
        if (row.count > 0)
            total.shortestSeconds =
                total.count == 0 ? row.shortestSeconds : std::min(total.shortestSeconds, row.shortestSeconds);
        addRow(total, row, waiting);
        secondsOnRank += row.seconds;
        total.mostSecondsOnARank = std::max(total.mostSecondsOnARank, secondsOnRank);
        const CallKind& kind = recording.calls[row.call];
        const bool onlyFetches = kind.group == CallClass::OneSided && total.sent.messages == 0;
        total.bytes = kind.onlyReceives || onlyFetches ? total.received.bytes : total.sent.bytes;
        if (!recording.hasReceives && kind.onlyReceives && total.received.messages == 0)
            total.bytes = NAN;
    }

    std::vector<CallTotal> longestFirst() const
    {
        auto totals = transformed(m_totals, [](const auto& entry) { return entry.second.total; });
        std::ranges::stable_sort(totals, std::greater(), &CallTotal::seconds);
        return totals;
    }

private:
    struct Entry {
        CallTotal total;
        int lastRank = 0;
        double secondsOnRank = 0;
    };

    std::map<std::pair<int, std::string>, Entry> m_totals;
};

class SizeTotals
{
public:
    void add(const Recording& recording, const CallRow& row, double waiting, Network& network)
    {
        const CallKind& kind = recording.calls[row.call];
        if (!row.range || kind.group == CallClass::File)
            return;
        const bool isCollective = row.ranks > 0;
        auto& [total, blocks] = m_totals[{*row.range, isCollective}];
        std::tie(total.range, total.isCollective) = std::pair(*row.range, isCollective);
        addRow(total, row, waiting);
        total.neededSeconds += isCollective ? row.sent.messages * network.secondsOf(row) : 0;
        blocks.add({row.sent.messages, isCollective ? row.blockBytes : row.sent.bytes});
        blocks.add(row.received);
        total.meanBytes = blocks.messages > 0 ? blocks.bytes / blocks.messages : static_cast<double>(*row.range);
    }

    std::vector<SizeTotal> bySize() const
    {
        return transformed(m_totals, [](const auto& entry) { return entry.second.first; });
    }

private:
    std::map<std::pair<Bytes, bool>, std::pair<SizeTotal, Flow>> m_totals;
};

/// The ranks of a run that did not finish were last written at different times, so their shares are compared.
double computeShareOf(const Breakdown& breakdown, std::size_t index)
{
    const Rank& rank = breakdown.recording->ranks[index];
    const double seconds = rank.ending == RankEnding::Finalize ? breakdown.wallSeconds : rank.wallSeconds;
    return seconds > 0 ? breakdown.ranks[index].compute / seconds : 0;
}

void addEfficiencies(Breakdown& breakdown)
{
    double sum = 0;
    double most = 0;
    const auto count = static_cast<double>(breakdown.ranks.size());
    for (std::size_t index = 0; index < breakdown.ranks.size(); ++index) {
        for (const auto part :
             {&RankTime::compute, &RankTime::waiting, &RankTime::transfer, &RankTime::files, &RankTime::early})
            breakdown.mean.*part += breakdown.ranks[index].*part / count;
        sum += computeShareOf(breakdown, index);
        most = std::max(most, computeShareOf(breakdown, index));
    }
    if (most > 0 && breakdown.recording->hasAllRanks() && !breakdown.hasThreads() &&
        !breakdown.recording->mayLackCalls) {
        breakdown.loadBalance = sum / count / most;
        breakdown.communicationEfficiency = most;
    }
}

} // namespace

bool Breakdown::hasThreads() const
{
    return std::ranges::any_of(recording->ranks, [](const Rank& rank) { return rank.threads > 1; });
}

Breakdown breakdownOf(std::shared_ptr<const Recording> recorded, std::shared_ptr<const schedule::Profile> recordedOn)
{
    Breakdown breakdown{.recording = std::move(recorded), .recordedOn = std::move(recordedOn)};
    const Recording& recording = *breakdown.recording;
    breakdown.bound = recording.onSharedMemory ? TransferBound::SharedMemory : TransferBound::AnyNetwork;
    if (breakdown.recordedOn)
        breakdown.bound = TransferBound::Profile;
    const schedule::Profile profile = breakdown.recordedOn ? *breakdown.recordedOn : slowestProfileFor(recording);
    Network network(recording, profile);

    breakdown.wallSeconds = std::ranges::max(transformed(recording.ranks, &Rank::wallSeconds));
    breakdown.ranks = transformed(
        recording.ranks, [&](const Rank& rank) { return undividedTimeOf(recording, rank, breakdown.wallSeconds); });
    breakdown.busiest = std::ranges::max_element(breakdown.ranks, {}, &RankTime::busy) - breakdown.ranks.begin();
    const double mostBusy = breakdown.ranks[breakdown.busiest].busy();
    const auto busy = transformed(breakdown.ranks, &RankTime::busy);
    const double allBusy = recording.hasAllRanks() ? std::reduce(busy.begin(), busy.end()) : HUGE_VAL;
    const QuickestCalls quickest(recording);
    const auto sites = transformed(recording.sites, &CallSite::text);
    CallTotals byCall;
    CallTotals bySite;
    SizeTotals bySize;
    for (std::size_t index = 0; index < recording.ranks.size(); ++index) {
        throwIfCancelled();
        const Rank& rank = recording.ranks[index];
        RankTime& time = breakdown.ranks[index];
        const double needed = network.timeOf(rank).total();
        const double imbalance = mostBusy - time.busy() - (breakdown.wallSeconds - rank.wallSeconds);
        const double mayWait = std::max(time.transfer - localSecondsOf(recording, rank), 0.0);
        // It can have waited for the others' work only for as long as they worked.
        const double beyondNeed =
            std::min(time.transfer - std::max(needed, quickest.secondsOf(rank)), allBusy - time.busy());
        time.waiting = std::clamp(std::max(imbalance, beyondNeed), 0.0, mayWait);
        time.transfer -= time.waiting;
        time.unexplained = std::max(time.transfer - needed, 0.0);
        breakdown.polls |= pollsIn(recording, rank);
        // Even if all of it were hidden behind computation, the transfer could not outlast the run.
        breakdown.profileIsTooSlow |= breakdown.recordedOn && needed > 1.5 * breakdown.wallSeconds;
        const auto waiting = waitingByRow(recording, rank, time.waiting, network);
        for (std::size_t place = 0; place < rank.rows.size(); ++place) {
            const CallRow& row = rank.rows[place];
            byCall.add(recording, rank.number, row, waiting[place], {});
            bySite.add(recording, rank.number, row, waiting[place], row.site ? sites[*row.site] : "");
            bySize.add(recording, row, waiting[place], network);
        }
    }
    breakdown.byCall = byCall.longestFirst();
    breakdown.bySite = bySite.longestFirst();
    breakdown.bySize = bySize.bySize();
    if (breakdown.recordedOn)
        breakdown.cautions.assign(network.cautions().begin(), network.cautions().end());
    addEfficiencies(breakdown);
    return breakdown;
}

} // namespace mpilens::recording
