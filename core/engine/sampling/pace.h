// How many operations make a batch at one size of one curve, and what such a batch costs.
#pragma once

#include "core/engine/sampling/backend.h"
#include "core/plan/option.h"

#include <optional>

namespace mpilens
{

/// What the options and the clock demand of every batch.
struct BatchRule {
    BatchRule(const Settings& settings, double clockLimitSeconds);

    double goalSeconds;     ///< 0 when the repetitions are fixed.
    double shortestSeconds; ///< A shorter batch is too short for the clock.
    int leastRepetitions;
    std::optional<int> fixedWarmUps;
};

class Pace
{
public:
    /// The rule must outlive it.
    Pace(const Slot& slot, const BatchRule& rule, int messagesPerOperation)
        : m_slot(slot), m_rule(rule), m_messagesPerOperation(messagesPerOperation)
    {
    }

    /// Takes the outcome of a request at this size. There must be one before any question below.
    void learn(const BatchRequest& request, const BatchTime& timing);

    /// The batch that the rule asks for.
    BatchRequest batch(BatchRequest::Kind kind = BatchRequest::Sample) const;
    /// The same, shortened to about that cost if need be. It keeps one timed operation.
    BatchRequest batchWithin(double seconds) const;
    /// What its operations alone take at best. BatchRequest::expectedSeconds also counts checks and further columns.
    double leastSeconds(const BatchRequest& request) const
    {
        return (request.repetitions + request.warmUps) * m_operationSeconds;
    }
    /// Judged by the pace and not by the batch's own time, since dropping quick batches would bias what is kept.
    bool outlastsClock(const BatchRequest& request) const;

private:
    BatchRequest batchOf(BatchRequest::Kind kind, int repetitions, int warmUps) const;

    Slot m_slot;
    const BatchRule& m_rule;
    int m_messagesPerOperation;
    int m_shortWindow = 0; ///< See BatchRequest::window.
    int m_repetitions = 1;
    int m_probeRepetitions = 1;
    double m_operationSeconds = 0; ///< The least seen, counting all that a batch does for one operation.
    double m_costSeconds = 0;      ///< The last visit's time, over its timed and untimed operations.
};

} // namespace mpilens
