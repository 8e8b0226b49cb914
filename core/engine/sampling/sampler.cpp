#include "core/engine/sampling/sampler.h"

#include "core/engine/sampling/refinement.h"

#include <algorithm>
#include <fmt/format.h>

namespace mpilens
{
namespace
{

/// Enough for a median with an interval, so that bends are told from noise.
constexpr std::size_t surveyRounds = 7;
/// An interval from fewer samples is narrow too often by luck.
constexpr std::size_t leastRounds = 20;
constexpr int spikeRounds = 10;
/// A settled size that costs less than this stays in the rounds, which keeps all sizes in the same machine states.
constexpr double longBatchSeconds = 2e-3;

class Sampler
{
public:
    Sampler(Backend& backend, const Workload& workload, const RecordSink& sink)
        : m_backend(backend), m_workload(workload), m_settings(workload.settings), m_sink(sink),
          m_rounds(backend, workload, sink), m_fixedRounds(!m_settings.has("until")),
          m_mostRounds(m_settings.integer(m_fixedRounds ? "rounds" : "max-rounds"))
    {
    }

    void run()
    {
        std::vector<Slot> slots;
        for (const Bytes bytes : m_workload.sizes.values)
            for (int series = 0; series < std::ssize(m_workload.variants); ++series)
                slots.push_back({series, bytes});
        m_rounds.setProgress({0.05, "trying the sizes"});
        if (m_backend.group().empty()) {
            m_rounds.add(slots);
            refine();
            settle();
            remeasureSpikes();
        } else {
            takeTurns(slots);
        }
        m_rounds.setProgress({1, "done"});
        m_rounds.flush();
        reportStops();
    }

    void flush() { m_rounds.flush(); }

private:
    std::vector<Slot> slotsWithFewerThan(std::size_t samples) const
    {
        auto slots = m_rounds.slots();
        std::erase_if(slots, [&](const Slot& slot) { return m_rounds.samplesAt(slot) >= samples; });
        return slots;
    }

    /// Only new sizes are measured here, so that all sizes share all the later rounds. Were the first sizes to finish
    /// early, a machine that then changed state would put them on another curve than the rest.
    void survey()
    {
        const std::size_t wanted = std::min(surveyRounds, m_mostRounds);
        do
            m_rounds.measure(slotsWithFewerThan(wanted));
        while (m_rounds.budgetShareUsed() < 0.6 && !slotsWithFewerThan(wanted).empty());
    }

    void refine()
    {
        const std::string& what = m_workload.refine;
        survey();
        if (what == "all" || what == "steps") {
            m_rounds.setProgress({0.1, "locating steps"});
            m_rounds.flush();
            addStepSizes(m_backend, m_workload, m_rounds);
            survey();
        }
        if (what == "all" || what == "bends") {
            m_rounds.setProgress({0.4, "refining bends"});
            while (m_rounds.budgetShareUsed() < 0.6 && addBendSizes(m_workload, m_rounds))
                survey();
        }
    }

    bool meetsRule(const Point& point, const Summary& summary) const
    {
        if (m_fixedRounds)
            return point.samples.size() >= m_mostRounds;
        if (m_settings.text("until") == "minimum") {
            const auto best = std::ranges::min_element(point.samples, {}, &Sample::seconds);
            return point.samples.end() - best > m_settings.integer("patience");
        }
        return point.samples.size() >= std::min(leastRounds, m_mostRounds) && summary.interval &&
               summary.interval->high - summary.interval->low <= 2 * m_settings.number("precision") * *summary.median;
    }

    /// Calls `action` with each measured slot, and whether it meets the stopping rule.
    void judge(const std::function<void(const Slot&, bool)>& action) const
    {
        const auto curves = summarise(m_rounds.run());
        for (int series = 0; series < std::ssize(curves); ++series) {
            const auto& points = m_rounds.run().series[series].points;
            for (std::size_t i = 0; i < points.size(); ++i)
                action({series, points[i].bytes}, meetsRule(points[i], curves[series].points[i]));
        }
    }

    void settle()
    {
        for (std::size_t done = 0; !m_rounds.outOfBudget();) {
            std::vector<Slot> slots;
            std::size_t fewest = m_mostRounds;
            judge([&](const Slot& slot, bool settled) {
                if (!settled)
                    fewest = std::min(fewest, m_rounds.samplesAt(slot));
                if (!settled || m_rounds.batchSeconds(slot) < longBatchSeconds)
                    slots.push_back(slot);
            });
            if (fewest == m_mostRounds)
                return;
            const double share = static_cast<double>(fewest) / static_cast<double>(m_mostRounds);
            m_rounds.setProgress({std::lerp(m_workload.refine == "off" ? 0.05 : 0.5, 1.0, share), "sampling"});
            // Judging reads every sample, so it is done ever more rarely to keep its cost in proportion.
            for (const std::size_t until = done + std::max<std::size_t>(5, done / 5); done < until; ++done) {
                std::erase_if(slots, [&](const Slot& slot) { return m_rounds.samplesAt(slot) >= m_mostRounds; });
                m_rounds.measure(slots);
            }
        }
    }

    /// Each launch of the group chooses its sizes alone. Then all measure the same rounds of all their sizes, until
    /// every launch meets its stopping rule or one is out of budget.
    void takeTurns(const std::vector<Slot>& asked)
    {
        enum Vote { MustStop, WantsMore, Satisfied };
        m_rounds.flush();
        m_backend.endTurn(0); // Lets the others announce themselves before this launch's long turn.
        m_rounds.add(asked);
        if (m_workload.refine != "off")
            refine();
        m_rounds.beginTurns();
        Vote vote = WantsMore;
        for (std::size_t done = 0, judgeAt = 1;;) {
            const auto agreed = static_cast<Vote>(m_backend.endTurn(vote));
            m_groupOutOfBudget = agreed == MustStop;
            if (agreed != WantsMore)
                return;
            m_rounds.measureInTurns(slotsWithFewerThan(m_mostRounds));
            const double share = static_cast<double>(++done) / static_cast<double>(m_mostRounds);
            m_rounds.setProgress({share, "taking turns"});
            if (m_rounds.outOfBudget()) {
                vote = MustStop;
            } else if (slotsWithFewerThan(m_mostRounds).empty()) {
                vote = Satisfied;
            } else if (!m_fixedRounds && done >= judgeAt) {
                judgeAt = done + std::max<std::size_t>(5, done / 5);
                vote = slotsWithFewerThan(1).empty() ? Satisfied : WantsMore;
                judge([&](const Slot&, bool settled) { vote = settled ? vote : WantsMore; });
            }
        }
    }

    /// A fixed number of rounds is kept to the letter.
    void remeasureSpikes()
    {
        if (m_fixedRounds || m_rounds.outOfBudget())
            return;
        std::vector<Slot> slots;
        const auto curves = summarise(m_rounds.run());
        for (int series = 0; series < std::ssize(curves); ++series)
            for (std::size_t i = 0; i < curves[series].points.size(); ++i)
                if (isSpike(curves[series], i))
                    for (const std::size_t near : {i - 1, i, i + 1})
                        slots.push_back({series, curves[series].points[near].bytes});
        slots.erase(std::unique(slots.begin(), slots.end()), slots.end());
        for (int round = 0; round < spikeRounds && !slots.empty(); ++round)
            m_rounds.measure(slots);
    }

    void reportStops() const
    {
        std::map<std::pair<int, std::string>, std::vector<Bytes>> sizes;
        std::size_t measured = 0;
        judge([&](const Slot& slot, bool settled) {
            const std::string rule = m_fixedRounds ? "rounds" : m_settings.text("until");
            std::string limit = m_rounds.outOfBudget() || m_groupOutOfBudget ? "budget" : rule;
            if (m_rounds.samplesAt(slot) >= m_mostRounds)
                limit = "max-rounds";
            sizes[{slot.series, settled ? rule : limit}].push_back(slot.bytes);
            measured += std::ranges::binary_search(m_workload.sizes.values, slot.bytes) ? 1 : 0;
        });
        for (const auto& [key, list] : sizes)
            m_sink(record::stop(key.first, key.second, list));
        if (const auto asked = m_workload.sizes.values.size() * m_workload.variants.size(); measured < asked)
            m_sink(record::warning(
                fmt::format("the budget ran out before {} of the {} sizes were measured. Raise --budget.",
                            asked - measured, asked)));
    }

    Backend& m_backend;
    const Workload& m_workload;
    const Settings& m_settings;
    const RecordSink& m_sink;
    Rounds m_rounds;
    bool m_fixedRounds;
    std::size_t m_mostRounds;
    bool m_groupOutOfBudget = false;
};

} // namespace

void sample(Backend& backend, const Workload& workload, const RecordSink& sink)
{
    Sampler sampler(backend, workload, sink);
    try {
        sampler.run();
    } catch (const std::runtime_error&) {
        sampler.flush();
        throw;
    }
}

} // namespace mpilens
