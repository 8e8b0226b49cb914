#include "core/engine/sampling/stepsearch.h"

#include "core/analysis/statistics.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace mpilens
{
namespace
{

/// Over a whole octave, the slope could hide a small downward step in one of only four parts.
constexpr int firstParts = 8;
constexpr int laterParts = 4;
/// A few trials show that an interval holds no step, or one that stands out. Only doubtful ones get more.
constexpr int glanceTrials = 5;
constexpr int searchTrials = 15;
constexpr int confirmTrials = 31;

/// The rising ratios of two sizes' times, one for each trial.
std::vector<double> pairedRatios(const std::vector<std::vector<double>>& trials, std::size_t over, std::size_t under)
{
    auto ratios = transformed(trials, [&](const auto& times) { return times[over] / times[under]; });
    std::ranges::sort(ratios);
    return ratios;
}

/// How far each part's rise is from the trend of all, as a share of its time, with the part's index; greatest first.
std::vector<std::pair<double, int>> departuresOf(const std::vector<Bytes>& sizes,
                                                 const std::vector<std::vector<double>>& trials)
{
    const int parts = static_cast<int>(sizes.size()) - 1;
    // Each size's time in units of the lowest size's, and the rise per byte of each part.
    std::vector<double> level = {1};
    std::vector<double> slopes;
    for (int part = 0; part < parts; ++part) {
        level.push_back(level[part] * quantile(pairedRatios(trials, part + 1, part), 0.5));
        slopes.push_back((level[part + 1] - level[part]) / static_cast<double>(sizes[part + 1] - sizes[part]));
    }
    const double trend = parts >= 3 ? median(slopes) : 0;

    std::vector<std::pair<double, int>> departures;
    for (int part = 0; part < parts; ++part) {
        const double expected = level[part] + trend * static_cast<double>(sizes[part + 1] - sizes[part]);
        departures.emplace_back(std::abs(level[part + 1] - expected) / std::min(level[part], level[part + 1]), part);
    }
    std::ranges::sort(departures, std::greater());
    return departures;
}

} // namespace

StepSearch::StepSearch(Backend& backend, Limits limits) : m_backend(backend), m_limits(limits) {}

std::vector<Step> StepSearch::between(Bytes low, const BatchRequest& probe)
{
    m_probe = probe;
    narrow(low, probe.bytes, firstParts);
    return std::exchange(m_found, {});
}

// Two halves cannot tell a rise in one from a fall in the other. With four or more parts, their median is the trend.
void StepSearch::narrow(Bytes low, Bytes high, int parts)
{
    const Bytes multiples = (high - low) / m_limits.sizeMultiple;
    if (multiples == 1) {
        if (const auto step = confirm(low, high))
            m_found.push_back(*step);
        return;
    }
    parts = static_cast<int>(std::min<Bytes>(parts, multiples));
    std::vector<Bytes> sizes;
    for (int part = 0; part <= parts; ++part)
        sizes.push_back(low + multiples * part / parts * m_limits.sizeMultiple);
    auto trials = timeTogether(sizes, glanceTrials);
    if (trials.empty())
        return;
    auto departures = departuresOf(sizes, trials);
    const double greatest = departures[0].first;
    if (greatest < 0.6 * m_limits.leastStep)
        return;
    if (greatest < m_limits.leastStep || greatest < 3 * departures[1].first) {
        const auto more = timeTogether(sizes, searchTrials - glanceTrials);
        if (more.empty())
            return;
        trials.insert(trials.end(), more.begin(), more.end());
        departures = departuresOf(sizes, trials);
    }
    // Following at most two parts bounds the search on a machine so noisy that every part departs.
    const std::size_t followed = parts > laterParts ? 2 : 1;
    for (const auto& [departure, part] : std::span(departures).first(followed))
        if (departure > 0.6 * m_limits.leastStep)
            narrow(sizes[part], sizes[part + 1], laterParts);
}

std::optional<Step> StepSearch::confirm(Bytes below, Bytes above)
{
    const auto glance = timeTogether({below, above}, glanceTrials);
    if (glance.empty() ||
        std::abs(std::log(quantile(pairedRatios(glance, 1, 0), 0.5))) < std::log1p(0.5 * m_limits.leastStep))
        return std::nullopt;
    // A size that is slow by itself, as odd alignments are, is no step: the jump must hold a little way out too.
    const Bytes reach = std::max(below / 64 / m_limits.sizeMultiple, Bytes{1}) * m_limits.sizeMultiple;
    const auto trials = timeTogether(
        {std::max<Bytes>(below - reach, 0), below, above, std::min(above + reach, m_limits.largest)}, confirmTrials);
    if (trials.empty())
        return std::nullopt;
    const auto inner = pairedRatios(trials, 2, 1);
    const double ratio = quantile(inner, 0.5);
    const auto clears = [&](double value, double share) {
        const double least = 1 + share * m_limits.leastStep;
        return ratio > 1 ? value >= least : value <= 1 / least;
    };
    const Interval interval = *medianInterval(inner);
    // From one element to two the message doubles, and so may its time without any step.
    const double growth = below > 0 ? static_cast<double>(above) / static_cast<double>(below) : 1;
    if (clears(ratio > 1 ? ratio / growth : ratio, 1) && clears(interval.low, 0.5) && clears(interval.high, 0.5) &&
        clears(quantile(pairedRatios(trials, 3, 0), 0.5), 0.5))
        return Step{below, above, ratio};
    return std::nullopt;
}

std::vector<std::vector<double>> StepSearch::timeTogether(const std::vector<Bytes>& sizes, int trials)
{
    if (!hasTimeFor(trials * static_cast<double>(sizes.size()) * m_probe.expectedSeconds))
        return {};
    std::vector<std::size_t> order(sizes.size());
    std::iota(order.begin(), order.end(), 0);
    std::vector<BatchRequest> requests;
    std::vector<std::size_t> sizeOfRequest;
    for (int trial = 0; trial < trials; ++trial) {
        std::ranges::shuffle(order, m_random);
        for (const std::size_t index : order) {
            requests.emplace_back(m_probe).bytes = sizes[index];
            sizeOfRequest.push_back(index);
        }
    }
    const auto timings = m_backend.request(requests);
    std::vector times(trials, std::vector<double>(sizes.size()));
    for (std::size_t i = 0; i < timings.size(); ++i)
        times[i / sizes.size()][sizeOfRequest[i]] = timings[i].isVoid() ? notMine : std::max(timings[i].seconds, 1e-12);
    std::erase_if(times, [](const auto& trial) { return std::ranges::count(trial, notMine) > 0; });
    if (2 * std::ssize(times) < trials)
        times.clear();
    return times;
}

std::optional<bool> StepSearch::sendWaits(Bytes bytes, double handshakeSeconds)
{
    // Each handshake lets both ranks make progress; a larger message may need more of it to leave.
    const auto handshakes = static_cast<int>(std::min<Bytes>(32 + bytes / 4096, 1000));
    const BatchRequest request{BatchRequest::LateReceiver,
                               m_probe.series,
                               bytes,
                               handshakes,
                               0,
                               m_probe.expectedSeconds + handshakes * handshakeSeconds};
    if (!hasTimeFor(2 * request.expectedSeconds))
        return std::nullopt;
    const auto answers = m_backend.request(std::vector(2, request));
    return std::ranges::all_of(answers, [](const BatchTime& answer) { return answer.seconds > 0; });
}

std::optional<Step> StepSearch::eagerLimit(std::span<const BatchRequest> probes)
{
    const BatchRequest& smallest = probes.front();
    const double handshakeSeconds = smallest.expectedSeconds / (smallest.repetitions + smallest.warmUps);
    bool abandoned = false;
    const auto waits = [&](Bytes bytes) {
        const auto answer = sendWaits(bytes, handshakeSeconds);
        abandoned |= !answer;
        return answer.value_or(true);
    };
    const auto first = std::ranges::partition_point(probes, [&](const BatchRequest& probe) {
        m_probe = probe;
        return !waits(probe.bytes);
    });
    if (first == probes.begin() || first == probes.end())
        return std::nullopt;
    m_probe = *first;
    Step step{(first - 1)->bytes, first->bytes, 1, true};
    while (step.above - step.below > m_limits.sizeMultiple && !abandoned) {
        const Bytes middle = std::midpoint(step.below, step.above) / m_limits.sizeMultiple * m_limits.sizeMultiple;
        (waits(middle) ? step.above : step.below) = middle;
    }
    if (abandoned)
        return std::nullopt;
    const auto trials = timeTogether({step.below, step.above}, confirmTrials);
    if (trials.empty())
        return std::nullopt;
    step.ratio = quantile(pairedRatios(trials, 1, 0), 0.5);
    return step;
}

} // namespace mpilens
