// Measures in rounds: each visits every size of every series once, in shuffled order, so that drift touches all alike.
#pragma once

#include "core/engine/sampling/backend.h"
#include "core/plan/variants.h"
#include "core/result/records.h"

#include <functional>
#include <random>

namespace mpilens
{

/// Takes whole record lines.
using RecordSink = std::function<void(const std::string&)>;

/// One size of one series.
struct Slot {
    int series = 0;
    Bytes bytes = 0;

    auto operator<=>(const Slot&) const = default;
};

class Rounds
{
public:
    Rounds(Backend& backend, const Workload& workload, RecordSink sink);

    /// Finds how many operations make a batch at each of these new slots.
    void add(const std::vector<Slot>& slots);
    /// One round over these slots. It ends early if the budget does.
    void measure(std::vector<Slot> slots);

    /// For a launch that takes turns, all samples until now served only to choose sizes and repetitions, and were not
    /// sent. They are forgotten here, and rounds count from 0 again, as they do in the other launches.
    void beginTurns();
    /// One round, of which all launches of the group measure the same sizes within a few milliseconds of each other.
    void measureInTurns(const std::vector<Slot>& slots);

    void addStep(int series, const Step& step);
    void setProgress(Progress progress) { m_progress = std::move(progress); }
    /// Sends what has been held back. Writing wakes the launcher, which may share a core with a rank.
    void flush();

    const Run& run() const { return m_run; }
    std::vector<Slot> slots() const;
    std::size_t samplesAt(const Slot& slot) const;
    int repetitionsAt(const Slot& slot) const { return m_paces.at(slot).repetitions; }
    /// Roughly what one more batch costs. A probe follows others of much the same size, so it needs little warming up.
    double batchSeconds(const Slot& slot, BatchRequest::Kind kind = BatchRequest::Sample) const;

    double budgetShareUsed() const { return (m_backend.now() - m_start) / m_budgetSeconds; }
    bool outOfBudget() const { return budgetShareUsed() >= 1; }

private:
    struct Pace {
        int repetitions = 1;
        double operationSeconds = 0; ///< The least seen, counting all that a batch does for one operation.
    };

    /// Of sizes in the order given.
    void measureStretches(std::vector<Slot> slots);
    /// Sorts a round's slots into a random order that is the same in all launches of the group.
    double placeInRound(const Slot& slot) const;
    std::vector<BatchTime> request(std::span<const Slot> slots);
    int warmUpsAt(const Slot& slot) const;
    void adjustPace(const Slot& slot, const BatchTime& timing);
    void keep(const Slot& slot, const BatchTime& timing, int round);

    Backend& m_backend;
    RecordSink m_sink;
    double m_start;
    double m_budgetSeconds;
    double m_goalSeconds; ///< 0 when the repetitions are fixed.
    int m_fixedRepetitions;
    std::optional<int> m_fixedWarmUps;
    Run m_run;
    std::map<Slot, Pace> m_paces;
    std::map<std::pair<int, int>, std::vector<SampleRecord>> m_held; ///< By round and series.
    Progress m_progress;
    double m_nextFlush = 0;
    int m_round = 0;
    bool m_sendsSamples;
    std::mt19937 m_random{std::random_device()()};
};

} // namespace mpilens
