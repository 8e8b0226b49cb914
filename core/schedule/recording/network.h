// What one rank's recorded messages would cost on a machine, if no rank ever had to wait for another.
#pragma once

#include "core/schedule/predict/profile.h"
#include "core/schedule/recording/recording.h"

#include <set>

namespace mpilens::recording
{

struct NetworkTime {
    double pointToPoint = 0; ///< One-sided calls too.
    double collective = 0;
    double ifInTurn = 0; ///< How much longer it would take if messages that cross took turns instead.

    double total() const { return pointToPoint + collective; }
};

class Network
{
public:
    /// Both must outlive it. Throws InputError if the profile has no cost for a message.
    Network(const Recording& recording, const schedule::Profile& profile);

    NetworkTime timeOf(const Rank& rank);
    /// For one call of this row, taken alone.
    double secondsOf(const CallRow& row);
    /// What was extrapolated or stood in for a missing cost, in the calls so far.
    const std::set<std::string>& cautions() const { return m_cautions; }

private:
    double at(const schedule::Cost& cost, double bytes);
    double textbookSeconds(Operation operation, double bytes, int ranks) const;
    double collectiveSeconds(Operation operation, double bytes, int ranks);
    /// One direction of a rank's messages, at the cost of each way in which they can be sent.
    struct DirectionTime {
        double messages = 0;
        double streamed = 0;
        double inTurn = 0;
        double exchanged = 0;
    };

    void add(DirectionTime& sums, const Flow& flow);
    DirectionTime estimatedReceives(const Rank& rank) const;
    NetworkTime messageTime(const Rank& rank);

    const Recording& m_recording;
    const schedule::Profile& m_profile;
    const schedule::Cost& m_oneWay;
    const schedule::Cost& m_exchange;
    std::set<std::string> m_cautions;
    DirectionTime m_allSent; ///< Only for a recording without the sizes of receives.
};

} // namespace mpilens::recording
