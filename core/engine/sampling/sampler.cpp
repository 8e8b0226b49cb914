#include "core/engine/sampling/sampler.h"

#include "core/engine/sampling/refinement.h"
#include "core/engine/sampling/shortfalls.h"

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
constexpr std::size_t spikeRounds = 10;
/// In a quick run, a size gets as many samples as fit in this time, but at least a few.
constexpr double quickSizeSeconds = 0.02;
constexpr std::size_t leastQuickRounds = 10;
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
        const std::vector<Slot> slots = askedSlots();
        m_rounds.setProgress({0.05, "trying the sizes"});
        if (m_backend.group().empty()) {
            m_rounds.add(slots);
            refine();
            settle();
            remeasureSpikes();
        } else {
            takeTurns(slots);
        }
        m_rounds.keepTrials();
        m_rounds.setProgress({1, "done"});
        m_rounds.flush();
        reportStops();
        reportShortfalls(m_rounds, slots, m_settings, m_sink);
    }

    void flush() { m_rounds.flush(); }

private:
    std::vector<Slot> askedSlots() const
    {
        std::vector<Slot> slots;
        std::set<std::string> faults;
        for (int series = 0; series < std::ssize(m_workload.variants); ++series) {
            for (const Bytes bytes : sizesAskedOf(m_workload, m_workload.variants[series])) {
                if (const std::string fault = m_backend.knownFaultAt({series, bytes}); fault.empty())
                    slots.push_back({series, bytes});
                else
                    faults.insert(fault);
            }
        }
        if (slots.empty())
            throw NothingMeasured(*faults.begin());
        for (const std::string& fault : faults)
            m_sink(record::warning(fault));
        return slots;
    }

    std::size_t mostSamplesAt(const Slot& slot) const
    {
        // Launches that take turns must all visit a size in the same rounds.
        if (!m_workload.isQuick || !m_backend.group().empty())
            return m_mostRounds;
        const Pace& pace = m_rounds.paceAt(slot);
        const auto affordable = static_cast<std::size_t>(quickSizeSeconds / pace.leastSeconds(pace.batch()));
        return std::clamp(affordable, leastQuickRounds, m_mostRounds);
    }

    double shareSampled(const Slot& slot) const
    {
        return static_cast<double>(m_rounds.samplesAt(slot)) / static_cast<double>(mostSamplesAt(slot));
    }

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
        while (m_rounds.measure(slotsWithFewerThan(wanted), wanted) && m_rounds.budgetShareUsed() < 0.6) {
        }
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

    /// Calls `action` with each slot, and whether it meets the stopping rule.
    void judge(const std::function<void(const Slot&, bool)>& action) const
    {
        const auto curves = summarise(m_rounds.run());
        for (int series = 0; series < std::ssize(curves); ++series) {
            const auto& points = m_rounds.run().series[series].points;
            for (std::size_t i = 0; i < points.size(); ++i)
                action({series, points[i].bytes}, meetsRule(points[i], curves[series].points[i]));
        }
        for (const Slot& slot : slotsWithFewerThan(1))
            action(slot, false);
    }

    void settle()
    {
        for (std::size_t done = 0; !m_rounds.outOfBudget();) {
            std::vector<Slot> slots;
            double share = 1;
            judge([&](const Slot& slot, bool settled) {
                if (!settled && m_rounds.canMeasure(slot))
                    share = std::min(share, shareSampled(slot));
                if (!settled || m_rounds.paceAt(slot).batch().expectedSeconds < longBatchSeconds)
                    slots.push_back(slot);
            });
            if (share == 1)
                return;
            m_rounds.setProgress({std::lerp(m_workload.refine == "off" ? 0.05 : 0.5, 1.0, share), "sampling"});
            // Judging reads every sample, so it is done ever more rarely to keep its cost in proportion.
            for (const std::size_t until = done + std::max<std::size_t>(5, done / 5); done < until; ++done) {
                share += 1 / static_cast<double>(m_mostRounds);
                std::erase_if(slots, [&](const Slot& slot) { return shareSampled(slot) >= 1; });
                // A size that gets fewer samples sits rounds out, so that its last is as late as the others'.
                auto due = slots;
                std::erase_if(due, [&](const Slot& slot) {
                    return mostSamplesAt(slot) < m_mostRounds && shareSampled(slot) > share;
                });
                m_rounds.measure(due);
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
            auto wanting = slotsWithFewerThan(m_mostRounds);
            std::erase_if(wanting, [&](const Slot& slot) { return m_rounds.isAlwaysLate(slot); });
            if (wanting.empty()) {
                vote = Satisfied;
            } else if (std::ranges::none_of(wanting, [&](const Slot& slot) { return m_rounds.canMeasure(slot); })) {
                vote = MustStop;
            } else if (!m_fixedRounds && done >= judgeAt) {
                judgeAt = done + std::max<std::size_t>(5, done / 5);
                vote = Satisfied;
                judge([&](const Slot& slot, bool settled) {
                    if (!settled && m_rounds.canMeasure(slot))
                        vote = WantsMore;
                });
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
        for (std::size_t round = 0; !slots.empty(); ++round) {
            std::erase_if(slots, [&](const Slot& slot) {
                return round >= (mostSamplesAt(slot) < m_mostRounds ? mostSamplesAt(slot) / 3 : spikeRounds);
            });
            m_rounds.measure(slots);
        }
    }

    void reportStops() const
    {
        std::map<std::pair<int, std::string>, std::vector<Bytes>> sizes;
        judge([&](const Slot& slot, bool settled) {
            const std::string rule = m_fixedRounds ? "rounds" : m_settings.text("until");
            std::string limit = !m_rounds.canMeasure(slot) || m_groupOutOfBudget ? "budget" : rule;
            if (m_rounds.isAlwaysLate(slot))
                limit = "late";
            if (shareSampled(slot) >= 1)
                limit = "max-rounds";
            if (m_rounds.samplesAt(slot) > 0)
                sizes[{slot.series, settled ? rule : limit}].push_back(slot.bytes);
        });
        for (const auto& [key, list] : sizes)
            m_sink(record::stop(key.first, key.second, list));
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
