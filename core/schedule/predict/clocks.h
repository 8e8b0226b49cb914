// Simulates a job by advancing one clock for each rank through its kernels.
#pragma once

#include "core/schedule/predict/prediction.h"

#include <set>

namespace mpilens::schedule
{

class Simulation
{
public:
    /// A larger schedule is simulated in less detail, which bounds the cost.
    Simulation(const Schedule& schedule, const Profile& profile);

    /// Fills in the prediction for the body's kernels.
    void run(const Body& body, Prediction& prediction);

    const std::set<std::string>& missingCosts() const { return m_missing; }
    /// The costs that were needed at larger sizes than were measured.
    const std::set<std::string>& extrapolatedCosts() const { return m_extrapolated; }
    /// Whether the schedule is so large that each job has one clock, its busiest rank's.
    bool inLockstep() const { return m_lockstep; }

private:
    double cost(const Cost& cost, const char* name, double bytes);
    double broadcastSeconds(Bytes bytes);
    void runLocally(const Work& work, const Assignment& assign);
    void send(Count messages, double seconds);
    double chainLength(Count messages);
    void synchronise(double seconds);

    const Schedule& m_schedule;
    const Profile& m_profile;
    bool m_lockstep = false;
    Count m_mostSimulatedMessages = 0; ///< For one kernel.
    Count m_chainSteps = 0;
    int m_ranks = 1;
    bool m_unknown = false; ///< The current kernel needs a cost that the profile lacks.
    std::vector<double> m_clocks;
    std::map<int, std::vector<int>> m_chains; ///< By ranks: the longest chain among the first n messages.
    std::set<std::string> m_missing;
    std::set<std::string> m_extrapolated;
};

} // namespace mpilens::schedule
