#include "core/engine/sampling/race.h"

#include "core/analysis/tuning/choice.h"
#include "core/engine/sampling/shortfalls.h"

#include <fmt/format.h>

namespace mpilens::tuning
{
namespace
{

/// A candidate that loses this many rounds in a row is out.
constexpr int roundsToLose = 3;
/// Before there is an interval, only a loss by this factor to another candidate counts.
constexpr double earlyLoss = 1.25;
constexpr int roundsToWin = 10;
constexpr int mostRounds = 30;
/// Each halves the gap at a switch, so that three leave it at 9% of the size.
constexpr int bisections = 3;
/// Most algorithms give way to another for small sizes, so each is also tried at a size up to this.
constexpr Bytes largestTrialBytes = 64 * kibibyte;

class Race
{
public:
    Race(Backend& backend, const Workload& workload, double margin, const RecordSink& sink)
        : m_backend(backend), m_workload(workload), m_margin(margin), m_sink(sink), m_rounds(backend, workload, sink),
          m_candidates(transformed(tableOfSearch(m_rounds.run()).candidates, &MeasuredCandidate::candidate))
    {
        m_candidates.insert(m_candidates.begin(), defaultCandidate());
    }

    void run()
    {
        m_rounds.setProgress({0.05, "trying the algorithms"});
        std::vector<Slot> asked;
        for (int series = 0; series < std::ssize(m_candidates); ++series)
            if (series == 0 || givesRightResults(series))
                for (const Bytes bytes : m_workload.sizes.values)
                    if (suits({series, bytes}))
                        asked.push_back({series, bytes});
        runHeat(asked, {0.1, 0.7}, "racing the algorithms");
        for (int level = 0; level < bisections; ++level)
            runHeat(slotsAtSwitches(), {0.7 + 0.1 * level, 0.8 + 0.1 * level}, "placing the switches");
        m_rounds.keepTrials();
        m_rounds.setProgress({1, "done"});
        m_rounds.flush();
        reportShortfalls(m_rounds, asked, m_workload.settings, m_sink);
    }

    void flush() { m_rounds.flush(); }

private:
    /// A library may force an algorithm on a call that it was not written for.
    bool givesRightResults(int series)
    {
        try {
            const Bytes largest = std::min(m_workload.sizes.values.back(), largestTrialBytes);
            for (const Bytes bytes : std::set{std::min(m_workload.sizes.values.front(), largest), largest}) {
                const BatchRequest request{BatchRequest::First, series, bytes, 1, 0};
                m_backend.request({&request, 1});
            }
            return true;
        } catch (const CorruptData&) {
            m_sink(record::warning(
                fmt::format("'{}' gave a wrong result, and was left out.", m_workload.variants[series].series.name)));
            return false;
        }
    }

    bool suits(const Slot& slot) const { return m_candidates[slot.series].suits(slot.bytes); }

    void runHeat(const std::vector<Slot>& slots, Interval progress, const char* phase)
    {
        m_rounds.add(slots);
        std::vector<Slot> running;
        std::ranges::set_intersection(m_rounds.slots(), std::set(slots.begin(), slots.end()),
                                      std::back_inserter(running));
        for (int round = 1; round <= mostRounds; ++round) {
            m_rounds.setProgress({std::lerp(progress.low, progress.high, std::sqrt(1.0 * round / mostRounds)), phase});
            if (!m_rounds.measure(running))
                return;
            if (round >= roundsToLose)
                running = stillRunning(running);
        }
    }

    std::optional<PairedRatio> ratioOf(const Slot& slot, int baseSeries) const
    {
        const auto pointOf = [&](int series) {
            const auto& points = m_rounds.run().series[series].points;
            return std::ranges::lower_bound(points, slot.bytes, {}, &Point::bytes);
        };
        if (m_rounds.samplesAt(slot) == 0 || m_rounds.samplesAt({baseSeries, slot.bytes}) == 0)
            return std::nullopt;
        return pairedRatio(*pointOf(slot.series), *pointOf(baseSeries));
    }

    bool hasLost(const Slot& slot, std::span<const int> rivals) const
    {
        // A later round may yet show a small gain, with which a candidate can carry a rule across this size.
        const auto own = ratioOf(slot, 0);
        if (!own ||
            (own->rounds >= roundsToLose && own->band.low > (own->rounds < roundsToWin ? 1 : 1 / (1 + m_margin))))
            return true;
        return std::ranges::any_of(rivals, [&](int rival) {
            // A faster candidate with a caveat may be passed over for this one.
            if (m_candidates[rival].caveat != Caveat::None && m_candidates[slot.series].caveat == Caveat::None)
                return false;
            const auto ratio = ratioOf(slot, rival);
            return ratio && ratio->rounds >= roundsToLose &&
                   ratio->band.low > (ratio->hasInterval() ? 1 + m_margin : earlyLoss);
        });
    }

    std::vector<Slot> stillRunning(const std::vector<Slot>& slots) const
    {
        std::map<Bytes, std::vector<int>> bySize;
        for (const Slot& slot : slots)
            if (slot.series != 0)
                bySize[slot.bytes].push_back(slot.series);
        std::vector<Slot> running;
        for (const auto& [bytes, rivals] : bySize) {
            std::vector<Slot> left;
            for (const int series : rivals)
                if (!hasLost({series, bytes}, rivals))
                    left.push_back({series, bytes});
            const bool isDecided = left.size() <= 1 && std::ranges::all_of(left, [&](const Slot& slot) {
                                       const PairedRatio ratio = *ratioOf(slot, 0);
                                       return ratio.rounds >= roundsToWin && ratio.band.high * (1 + m_margin) < 1;
                                   });
            if (isDecided)
                continue;
            running.push_back({0, bytes});
            running.insert(running.end(), left.begin(), left.end());
        }
        return running;
    }

    /// A size between each two neighbours whose choice differs, for the default and those two choices.
    std::vector<Slot> slotsAtSwitches() const
    {
        const SearchTable table = tableOfSearch(m_rounds.run());
        const auto rules = chooseRules(table, m_margin);
        const auto seriesAt = [&](Bytes bytes) {
            const auto rule = std::ranges::find_if(rules, [&](const Rule& one) { return one.covers(bytes); });
            return rule == rules.end() ? 0 : static_cast<int>(rule->candidate) + 1;
        };
        const auto known = m_rounds.slots();
        std::set<Slot> slots;
        Bytes previous = 0;
        for (const auto& [bytes, seconds] : table.defaultSeconds) {
            const auto between = sizeBetween(previous, bytes, m_workload.sizeMultiple);
            if (between && areNeighbours(previous, bytes) && seriesAt(previous) != seriesAt(bytes))
                for (const int series : {0, seriesAt(previous), seriesAt(bytes)})
                    if (const Slot slot{series, *between}; suits(slot) && !std::ranges::binary_search(known, slot))
                        slots.insert(slot);
            previous = bytes;
        }
        return {slots.begin(), slots.end()};
    }

    Backend& m_backend;
    const Workload& m_workload;
    double m_margin;
    const RecordSink& m_sink;
    Rounds m_rounds;
    std::vector<Candidate> m_candidates; ///< By series.
};

} // namespace

void race(Backend& backend, const Workload& workload, double margin, const RecordSink& sink)
{
    Race running(backend, workload, margin, sink);
    try {
        running.run();
    } catch (const std::runtime_error&) {
        running.flush();
        throw;
    }
}

} // namespace mpilens::tuning
