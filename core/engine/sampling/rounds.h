// Measures in rounds: each visits every size of every series once, in shuffled order, so that drift touches all alike.
// No batch is started unless its estimated cost fits in the budget.
#pragma once

#include "core/engine/sampling/costforecast.h"
#include "core/engine/sampling/pace.h"
#include "core/plan/variants.h"
#include "core/result/records.h"

#include <functional>
#include <random>
#include <set>

namespace mpilens
{

/// Takes whole record lines.
using RecordSink = std::function<void(const std::string&)>;

class Rounds
{
public:
    Rounds(Backend& backend, const Workload& workload, RecordSink sink);

    /// Tries these new slots, the cheapest first, and leaves out those that the budget has no room for.
    void add(const std::vector<Slot>& slots);
    /// One round over these slots. The most expensive are left out if the budget could not bring all of them to
    /// `samplesWanted`. Returns whether it measured any.
    bool measure(const std::vector<Slot>& slots, std::size_t samplesWanted = 0);

    /// For a launch that takes turns, all samples until now served only to choose sizes and repetitions, and were not
    /// sent. They are forgotten here, and rounds count from 0 again, as they do in the other launches.
    void beginTurns();
    /// One round, of which all launches of the group measure the same sizes within a few milliseconds of each other.
    void measureInTurns(const std::vector<Slot>& slots);

    /// Gives each slot that the budget left without a sample the time of its last trial.
    void keepTrials();

    void addStep(int series, const Step& step);
    void setProgress(Progress progress) { m_progress = std::move(progress); }
    /// Sends what has been held back. Writing wakes the launcher, which may share a core with a rank.
    void flush();

    const Run& run() const { return m_run; }
    std::vector<Slot> slots() const;
    std::size_t samplesAt(const Slot& slot) const;
    const Pace& paceAt(const Slot& slot) const { return m_states.at(slot).pace; }
    /// Whether one more batch fits in the budget, and is worth trying.
    bool canMeasure(const Slot& slot) const;
    /// Whether it was given up, because batch after batch was void.
    bool isAlwaysLate(const Slot& slot) const;
    /// Those with a sample from a shorter batch than the options ask for.
    const std::set<Slot>& shortened() const { return m_shortened; }

    double secondsLeft() const { return m_budgetSeconds - (m_backend.now() - m_start); }
    double budgetShareUsed() const { return 1 - secondsLeft() / m_budgetSeconds; }
    bool outOfBudget() const { return secondsLeft() <= 0; }

private:
    struct SlotState {
        Pace pace;
        std::optional<std::pair<BatchRequest, BatchTime>> lastTrial;
        int voidsInARow = 0;
    };

    int windowOf(const Slot& slot) const;
    BatchRequest firstVisit(const Slot& slot, bool firstOfCurve) const;
    /// For a first visit of this cost.
    bool hasRoomFor(double seconds, bool firstOfCurve);
    void findPace(const BatchRequest& request);
    /// A batch for each slot that the budget has room for.
    std::vector<BatchRequest> affordableBatches(const std::vector<Slot>& slots, std::size_t samplesWanted) const;
    /// In the order given.
    void measureStretches(std::span<const BatchRequest> requests);
    void measureLong(const BatchRequest& request);
    /// Keeps the sample, if it counts, and adjusts the pace.
    void take(const BatchRequest& request, const BatchTime& timing);
    /// Whether it is all that the options ask for.
    bool isWhole(const BatchRequest& request) const;
    /// Sorts a round's slots into a random order that is the same in all launches of the group.
    double placeInRound(const Slot& slot) const;
    void keep(const BatchRequest& request, const BatchTime& timing, int round);

    Backend& m_backend;
    RecordSink m_sink;
    double m_start;
    double m_budgetSeconds;
    BatchRule m_rule;
    CostForecast m_forecast;
    Run m_run;
    std::map<Slot, SlotState> m_states;
    double m_addedRoundSeconds = 0; ///< What a round cost, by the estimates made as its slots were added.
    std::set<Slot> m_shortened;
    std::map<std::pair<int, int>, std::vector<SampleRecord>> m_held; ///< By round and series.
    Progress m_progress;
    double m_nextFlush = 0;
    int m_round = 0;
    bool m_sendsSamples;
    std::mt19937 m_random{std::random_device()()};
};

} // namespace mpilens
