// The real machine. Rank 0's sampler chooses the batches, and the other ranks follow.
#pragma once

#include "core/engine/commonclock.h"
#include "core/engine/samplingplan.h"
#include "core/engine/turns/ranksleep.h"
#include "core/engine/turns/turntoken.h"
#include "core/engine/watchdog.h"

#include <functional>
#include <set>

namespace mpilens
{

class MpiBackend : public Backend
{
public:
    /// Collective. Throws InputError on all ranks, before allocating, if the buffers cannot fit in memory.
    MpiBackend(const World& world, const Clock& clock, const SamplingPlan& plan, Bytes lastCacheBytes,
               const std::optional<Membership>& membership);

    /// On rank 0 of a launch that takes turns: waits for the other launches and for its first turn. Throws PartnerLost.
    void meet();
    /// On ranks other than 0: carries out batches until rank 0 dismisses them.
    void follow();
    /// On rank 0, after the last batch: the records of what the experiments have kept until then.
    std::string closingRecords();
    /// Other launches of the group finish too if this one is `complete`, and otherwise find that it has ended.
    void dismiss(bool complete);

    std::vector<BatchTime> request(std::span<const BatchRequest> requests) override;
    double now() override { return Clock::now() - m_asleepSeconds; }
    std::string group() const override { return m_membership ? m_membership->group : ""; }
    double endTurn(double value) override;
    double shortestBatchSeconds() const override;
    bool hasEagerLimit(int series) const override { return m_experiments[series]->hasEagerLimit(); }
    std::string knownFaultAt(const Slot& slot) const override
    {
        return m_experiments[slot.series]->knownFaultAt(slot.bytes);
    }

private:
    struct Outcome {
        BatchTime timing;
        double corruptRank = notMine;
    };

    /// How long the launches of a group wait for each other to start.
    double meetingSeconds() const;
    /// For a sleep during which member `next` begins its turn, or the launches meet if that is negative.
    DeadlinePause pauseFor(int next) const;
    /// On rank 0: keeps the other ranks asleep while it calls `wait`.
    void sleepDuring(int next, const std::function<void()>& wait);
    /// Collective; every rank gets the combined outcomes.
    std::vector<Outcome> carryOut(const std::vector<BatchRequest>& requests);
    Outcome carryOut(const BatchRequest& request);
    /// Collective; only rank 0 gets them.
    std::string gatherClosingRecords();

    const World& m_world;
    const Clock& m_clock;
    const Workload& m_workload;
    std::optional<CommonClock> m_commonClock;
    std::vector<std::unique_ptr<Experiment>> m_experiments;
    std::set<std::pair<int, Bytes>> m_visited;
    std::optional<Membership> m_membership;
    std::optional<RankSleep> m_sleep;
    std::optional<TurnToken> m_token;
    double m_asleepSeconds = 0;
};

} // namespace mpilens
