#include "core/engine/sampling/pace.h"

#include <algorithm>
#include <cmath>

namespace mpilens
{
namespace
{

constexpr double mostRepetitions = 1e7;
/// Of a batch's goal. Probes come in many pairs, and are better the closer in time those are.
constexpr double probeShare = 0.5;
/// After other sizes have passed through, caches take about 20 messages to settle on a buffer about their own
/// size. With a single untimed one, a 1 MiB ping-pong beside a 1 MiB cache reads twice its steady time.
constexpr double warmUpMessages = 24;
constexpr double warmUpSeconds = 4e-3;
/// An operation this long outlasts any warming up by itself.
constexpr double selfWarmingSeconds = 16e-3;

} // namespace

BatchRule::BatchRule(const Settings& settings, double clockLimitSeconds)
    : goalSeconds(settings.has("goal") ? settings.seconds("goal") : 0), shortestSeconds(clockLimitSeconds),
      leastRepetitions(goalSeconds > 0 ? 1 : settings.integer("repetitions"))
{
    if (settings.text("warm-up") != "auto")
        fixedWarmUps = settings.integer("warm-up");
}

void Pace::learn(const BatchRequest& request, const BatchTime& timing)
{
    m_shortWindow = request.window;
    m_costSeconds = std::max(timing.visitSeconds, 1e-9) / (request.repetitions + request.warmUps);
    // A coarse clock can read a short batch as no time at all, which only says that it is far too short.
    const double floor = m_rule.shortestSeconds;
    const double seen =
        std::max(std::max(timing.batchSeconds, floor / 100) / request.repetitions, floor / mostRepetitions);
    m_operationSeconds = m_operationSeconds > 0 ? std::min(m_operationSeconds, seen) : seen;
    const auto repetitionsFor = [&](double seconds) {
        const double wanted = std::min(std::ceil(std::max(seconds, floor) / m_operationSeconds), mostRepetitions);
        return std::max(m_rule.leastRepetitions, static_cast<int>(wanted));
    };
    m_repetitions = repetitionsFor(m_rule.goalSeconds);
    m_probeRepetitions = repetitionsFor(probeShare * m_rule.goalSeconds);
}

BatchRequest Pace::batchOf(BatchRequest::Kind kind, int repetitions, int warmUps) const
{
    return {kind,         m_slot.series, m_slot.bytes, repetitions, warmUps, (repetitions + warmUps) * m_costSeconds,
            m_shortWindow};
}

BatchRequest Pace::batch(BatchRequest::Kind kind) const
{
    // A probe follows others of much the same size, so it needs little warming up, and a window none.
    if (kind == BatchRequest::Probe)
        return batchOf(kind, m_probeRepetitions, m_messagesPerOperation < warmUpMessages ? 1 : 0);
    const double least = m_operationSeconds < selfWarmingSeconds ? 1 : 0;
    const double most = std::ceil(warmUpMessages / m_messagesPerOperation);
    const auto warmUps = static_cast<int>(std::clamp(warmUpSeconds / m_operationSeconds, least, most));
    return batchOf(kind, m_repetitions, m_rule.fixedWarmUps.value_or(warmUps));
}

BatchRequest Pace::batchWithin(double seconds) const
{
    const BatchRequest whole = batch();
    if (whole.expectedSeconds <= seconds)
        return whole;
    const int operations = std::max(static_cast<int>(std::max(seconds, 0.0) / m_costSeconds), 1);
    const int warmUps = std::min(whole.warmUps, std::max(operations / 2, operations - whole.repetitions));
    return batchOf(whole.kind, operations - warmUps, warmUps);
}

bool Pace::outlastsClock(const BatchRequest& request) const
{
    return request.repetitions * m_operationSeconds >= 0.999 * m_rule.shortestSeconds;
}

} // namespace mpilens
