// Starts the ranks of a collective at agreed times on the common clock, and discards the calls for which one was late.
#pragma once

#include "core/engine/benchmarks/experiment.h"
#include "core/engine/commonclock.h"

#include <random>

namespace mpilens
{

/// Means over the calls of one batch that count.
struct CallTimes {
    double seconds = notMine;    ///< The same on all ranks. notMine if no call counts.
    double ownSeconds = 0;       ///< How long this rank spent in a call.
    double batchSeconds = 0;     ///< The whole batch, with the time between its calls.
    double fromFirstArrival = 0; ///< This and the rest are only of a start by the clock.
    double clockError = 0;
};

class ClockStart
{
public:
    /// Collective over the group.
    ClockStart(const Settings& settings, const Communicator& group, const Clock& clock, const CommonClock& commonClock);

    /// Collective: the time from the last arrival to the last exit. Late calls are made again, up to a limit.
    /// `rootOfNextCall` gives -1 where there is no root.
    CallTimes time(Bytes bytes, int repetitions, const std::function<void()>& call,
                   const std::function<int()>& rootOfNextCall);

    /// Counts the last batch among those that gatherArrivals() describes.
    void keepLastBatch(Bytes bytes);
    /// Collective. For each size, the call of median length among one from each kept batch. Only rank 0 gets them.
    std::map<Bytes, Arrivals> gatherArrivals();

private:
    /// One call. The first two times are this rank's, from the first arrival; the rest is the same on all ranks.
    struct Call {
        double arrival = 0;
        double exit = 0;
        double lastArrival = 0;
        double lastExit = 0;
        double lateness = 0; ///< Of the rank that missed its time by most.
        double clockError = 0;
        int root = -1;

        double seconds() const { return lastExit - lastArrival; }
    };
    struct Tally {
        std::vector<Call> typical;
        long calls = 0;
        long lateCalls = 0;
    };

    void agreeOnStart();
    Call makeCall(const std::function<void()>& call, int root, double ownDelay);
    double ownDelay(int root);
    bool isLate(const Call& call, Bytes bytes);

    const Communicator& m_group;
    const Clock& m_clock;
    const CommonClock& m_commonClock;
    std::string m_pattern;
    double m_delaySeconds;
    std::mt19937 m_random;
    bool m_yields;
    double m_toleratedSeconds = 0; ///< The same on all ranks, which must all judge a call alike.
    double m_ready = 0;            ///< When the last rank was ready for the next call.
    double m_leadSeconds = 1e-4;   ///< From then to the start: long enough for every rank to learn of it.
    std::map<Bytes, double> m_shortestSeconds;
    Tally m_lastBatch;
    std::map<Bytes, Tally> m_kept;
};

} // namespace mpilens
