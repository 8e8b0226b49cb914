#include "core/engine/sampling/rounds.h"
#include "core/engine/sampling/longbatch.h"

#include <algorithm>
#include <fmt/format.h>
#include <ranges>
#include <utility>

namespace mpilens
{
namespace
{

constexpr double flushEverySeconds = 0.2;
/// The budget is checked, and results can be sent, after about this much measuring.
constexpr double stretchSeconds = 0.05;
/// A turn ends with the batch that takes it past this. The machine's state lasts far longer, and a hand-over takes
/// about a thirtieth of it.
constexpr double turnSeconds = 3e-3;
/// A batch that costs more is not tried before it counts.
constexpr double cheapTrialSeconds = 2e-3;
/// A curve's first size may end this long after the budget, so that the smallest budget still gives each a point.
constexpr double firstSizeGraceSeconds = 0.1;
/// A new size must leave time for this many rounds of the earlier ones, or for this share of the budget if that is
/// less.
constexpr double reservedRounds = 6;
constexpr double reservedShare = 0.25;
/// No more than this share of the budget is asked for at once, since an estimate can be far out on a busy machine.
constexpr double partShare = 0.01;
/// One timed operation and its warming up belong together.
constexpr int mostUnsplitOperations = 25;
constexpr int mostVoidsInARow = 12;

Slot slotOf(const BatchRequest& request)
{
    return {request.series, request.bytes};
}

} // namespace

Rounds::Rounds(Backend& backend, const Workload& workload, RecordSink sink)
    : m_backend(backend), m_sink(std::move(sink)), m_start(backend.now()),
      m_budgetSeconds(workload.settings.seconds("budget")), m_rule(workload.settings, backend.shortestBatchSeconds()),
      m_forecast(workload.sizeMultiple), m_sendsSamples(backend.group().empty())
{
    for (const Variant& variant : workload.variants) {
        m_sink(record::series(static_cast<int>(m_run.series.size()), variant.series));
        m_run.series.push_back(variant.series);
    }
}

void Rounds::add(const std::vector<Slot>& slots)
{
    // Each curve's next size waits here: first sizes before all others, and then by estimated cost.
    const std::set<Slot> rising(slots.begin(), slots.end());
    std::set<std::tuple<bool, double, Slot>> queue;
    const auto enqueueFrom = [&](const Slot& least) {
        const auto next = rising.lower_bound(least);
        const auto known = m_states.lower_bound({least.series, 0});
        if (next != rising.end() && next->series == least.series)
            queue.emplace(known != m_states.end() && known->first.series == least.series, m_forecast.seconds(*next),
                          *next);
    };
    for (int series = 0; series < std::ssize(m_run.series); ++series)
        enqueueFrom({series, 0});

    while (!queue.empty()) {
        const auto [hasSizes, seconds, slot] = queue.extract(queue.begin()).value();
        if (const auto trial = m_forecast.trialBefore(slot, secondsLeft() + (hasSizes ? 0 : firstSizeGraceSeconds))) {
            const BatchRequest request{BatchRequest::First,       slot.series, trial->bytes, 1, 0,
                                       m_forecast.seconds(*trial)};
            const BatchTime timing = m_backend.request({&request, 1}).front();
            m_forecast.learn(*trial, timing);
            // A curve's very first operation also pays for connections.
            if (seconds == 0 && timing.visitSeconds < secondsLeft())
                m_forecast.learn(*trial, m_backend.request({&request, 1}).front());
            enqueueFrom(slot);
        } else if (const BatchRequest first = firstVisit(slot, !hasSizes);
                   hasRoomFor(first.expectedSeconds, !hasSizes)) {
            findPace(first);
            enqueueFrom({slot.series, slot.bytes + 1});
        }
    }
}

bool Rounds::hasRoomFor(double seconds, bool firstOfCurve)
{
    if (seconds > flushEverySeconds && seconds < secondsLeft()) {
        // The cheaper sizes are shown, and safe, before a long wait.
        auto waiting = slots();
        std::erase_if(waiting, [&](const Slot& one) {
            return samplesAt(one) > 0 || paceAt(one).batch().expectedSeconds > seconds / 2;
        });
        measure(waiting);
    }
    // One operation is measured whatever it costs, so that a launch has a result.
    if (m_states.empty())
        return true;
    if (firstOfCurve)
        return seconds < secondsLeft() + firstSizeGraceSeconds;
    return seconds < secondsLeft() - std::min(reservedRounds * m_addedRoundSeconds, reservedShare * m_budgetSeconds);
}

int Rounds::windowOf(const Slot& slot) const
{
    return static_cast<int>(parseNumber(m_run.series[slot.series].setting("window")).value_or(1));
}

BatchRequest Rounds::firstVisit(const Slot& slot, bool firstOfCurve) const
{
    BatchRequest request{BatchRequest::First, slot.series, slot.bytes, 1, 0, m_forecast.seconds(slot)};
    // A curve whose smallest window is too long gets a shorter one, of which a few fit in its share of the time.
    const int window = windowOf(slot);
    if (firstOfCurve && window > 1 && request.expectedSeconds > std::max(secondsLeft() / 2, firstSizeGraceSeconds)) {
        const double seconds = std::max(secondsLeft(), 0.0) / 8 / static_cast<double>(m_run.series.size());
        request.window = std::max(static_cast<int>(window * seconds / request.expectedSeconds), 1);
        request.expectedSeconds *= static_cast<double>(request.window) / window;
    }
    return request;
}

void Rounds::findPace(const BatchRequest& request)
{
    const Slot slot = slotOf(request);
    SlotState& state = m_states.emplace(slot, SlotState{{slot, m_rule, windowOf(slot)}}).first->second;
    const auto attempt = [&](const BatchRequest& trial) {
        BatchTime timing = m_backend.request({&trial, 1}).front();
        state.pace.learn(trial, timing);
        if (!timing.isVoid())
            state.lastTrial = {trial, timing};
        return timing;
    };
    // The first operation at a size also pays for connections, page faults and cold code.
    const BatchTime first = attempt(request);
    if (request.window == 0) {
        m_forecast.learn(slot, first);
        const bool curveBegins = m_states.lower_bound({slot.series, 0})->first == slot;
        if (first.visitSeconds < (curveBegins ? secondsLeft() / 8 : cheapTrialSeconds))
            m_forecast.learn(slot, attempt({BatchRequest::Sample, slot.series, slot.bytes, 1, 0, first.visitSeconds}));
    }
    if (const BatchRequest trial = state.pace.batchWithin(cheapTrialSeconds); trial.repetitions > 1)
        attempt(trial);
    m_addedRoundSeconds += state.pace.batch().expectedSeconds;
}

std::vector<BatchRequest> Rounds::affordableBatches(const std::vector<Slot>& slots, std::size_t samplesWanted) const
{
    // Slots without a sample come first, and share the time equally if there is too little.
    std::vector<std::tuple<bool, double, Slot>> order;
    int withoutSample = 0;
    for (const Slot& slot : slots) {
        if (!canMeasure(slot))
            continue;
        order.emplace_back(samplesAt(slot) > 0, paceAt(slot).batch().expectedSeconds, slot);
        withoutSample += samplesAt(slot) == 0 ? 1 : 0;
    }
    std::ranges::sort(order);
    std::vector<BatchRequest> requests;
    double left = secondsLeft();
    for (const auto& [sampled, seconds, slot] : order) {
        const BatchRequest request = sampled ? paceAt(slot).batch() : paceAt(slot).batchWithin(left / withoutSample--);
        const std::size_t batches = sampled ? std::max(samplesWanted, samplesAt(slot) + 1) - samplesAt(slot) : 1;
        if (const double cost = static_cast<double>(batches) * request.expectedSeconds; cost <= left) {
            left -= cost;
            requests.push_back(request);
        }
    }
    return requests;
}

bool Rounds::measure(const std::vector<Slot>& slots, std::size_t samplesWanted)
{
    auto requests = affordableBatches(slots, samplesWanted);
    if (requests.empty())
        return false;
    std::ranges::shuffle(requests, m_random);
    measureStretches(requests);
    ++m_round;
    return true;
}

void Rounds::beginTurns()
{
    for (Series& series : m_run.series)
        series.points.clear();
    m_shortened.clear();
    m_round = 0;
    m_sendsSamples = true;
}

double Rounds::placeInRound(const Slot& slot) const
{
    const std::string key = fmt::format("{} {} {} {}", m_backend.group(), m_round, slot.series, slot.bytes);
    // The standard fixes this algorithm, so engines from different compilers agree.
    std::array<std::uint32_t, 2> words{};
    std::seed_seq(key.begin(), key.end()).generate(words.begin(), words.end());
    return words.front();
}

void Rounds::measureInTurns(const std::vector<Slot>& slots)
{
    constexpr double noneLeft = std::numeric_limits<double>::infinity();
    std::multimap<double, BatchRequest> left;
    for (const BatchRequest& request : affordableBatches(slots, 0))
        left.emplace(placeInRound(slotOf(request)), request);
    for (;;) {
        // Each launch says how far it would get in one turn, and all go as far as the slowest.
        double reach = noneLeft;
        double cost = 0;
        for (auto next = left.begin(); next != left.end() && cost < turnSeconds; ++next) {
            cost += next->second.expectedSeconds;
            reach = next->first;
        }
        reach = m_backend.endTurn(reach);
        if (reach == noneLeft)
            break;
        std::vector<BatchRequest> turn;
        while (!left.empty() && left.begin()->first <= reach)
            turn.push_back(left.extract(left.begin()).mapped());
        measureStretches(turn);
    }
    ++m_round;
}

void Rounds::measureStretches(std::span<const BatchRequest> requests)
{
    const double partSeconds = partShare * m_budgetSeconds;
    const auto isLong = [&](const BatchRequest& request) {
        return request.expectedSeconds > partSeconds && request.repetitions + request.warmUps > mostUnsplitOperations;
    };
    for (auto next = requests.begin(); next != requests.end();) {
        // Earlier batches may have taken longer than was estimated.
        const double left = secondsLeft();
        std::vector<BatchRequest> stretch;
        for (double cost = 0; next != requests.end() && !isLong(*next) && cost < std::min(stretchSeconds, partSeconds);
             ++next) {
            if (cost + next->expectedSeconds <= left) {
                cost += next->expectedSeconds;
                stretch.push_back(*next);
            }
        }
        if (!stretch.empty()) {
            const auto timings = m_backend.request(stretch);
            for (std::size_t i = 0; i < stretch.size(); ++i)
                take(stretch[i], timings[i]);
        } else if (next != requests.end()) {
            measureLong(*next++);
        }
        if (m_backend.now() >= m_nextFlush && (m_round > 0 || next == requests.end()))
            flush();
    }
}

void Rounds::measureLong(const BatchRequest& request)
{
    const Slot slot = slotOf(request);
    if (!canMeasure(slot))
        return;
    // A batch that was shortened has had its share of the time worked out already.
    const double seconds = isWhole(request) ? secondsLeft() : std::min(request.expectedSeconds, secondsLeft());
    const auto [done, timing] =
        measureInParts(m_backend, request, partShare * m_budgetSeconds, m_backend.now() + seconds);
    take(done, timing);
}

void Rounds::take(const BatchRequest& request, const BatchTime& timing)
{
    SlotState& state = m_states.at(slotOf(request));
    state.voidsInARow = timing.isVoid() ? state.voidsInARow + 1 : 0;
    if (!timing.isVoid() && state.pace.outlastsClock(request))
        keep(request, timing, m_round);
    state.pace.learn(request, timing);
}

bool Rounds::isWhole(const BatchRequest& request) const
{
    const BatchRequest whole = paceAt(slotOf(request)).batch();
    return request.repetitions >= whole.repetitions && request.warmUps >= whole.warmUps && request.window == 0;
}

void Rounds::keepTrials()
{
    for (const auto& [slot, state] : m_states) {
        if (samplesAt(slot) == 0 && state.lastTrial && !isAlwaysLate(slot)) {
            keep(state.lastTrial->first, state.lastTrial->second, -1);
            m_shortened.insert(slot);
        }
    }
}

void Rounds::keep(const BatchRequest& request, const BatchTime& timing, int round)
{
    if (!isWhole(request))
        m_shortened.insert(slotOf(request));
    Series& series = m_run.series[request.series];
    series.at(request.bytes).samples.push_back({timing.seconds, 0, round});
    if (!m_sendsSamples)
        return;
    SampleRecord measured{request.bytes, request.repetitions, timing.seconds};
    for (std::size_t column = 0; column < series.columns.size(); ++column)
        measured.columns[series.columns[column].name] = timing.columns.at(column);
    m_held[{round, request.series}].push_back(std::move(measured));
}

void Rounds::addStep(int series, const Step& step)
{
    m_run.series[series].steps.push_back(step);
    m_sink(record::step(series, step));
}

void Rounds::flush()
{
    std::string lines;
    for (const auto& [key, measured] : std::exchange(m_held, {}))
        lines += record::samples(key.second, key.first, measured);
    m_sink(lines +
           record::progress({std::min(std::max(m_progress.fraction, budgetShareUsed()), 1.0), m_progress.phase}));
    m_nextFlush = m_backend.now() + flushEverySeconds;
}

std::vector<Slot> Rounds::slots() const
{
    const auto all = std::views::keys(m_states);
    return {all.begin(), all.end()};
}

std::size_t Rounds::samplesAt(const Slot& slot) const
{
    const auto& points = m_run.series[slot.series].points;
    const auto point = std::ranges::lower_bound(points, slot.bytes, {}, &Point::bytes);
    return point != points.end() && point->bytes == slot.bytes ? point->samples.size() : 0;
}

bool Rounds::isAlwaysLate(const Slot& slot) const
{
    return m_states.at(slot).voidsInARow >= mostVoidsInARow;
}

bool Rounds::canMeasure(const Slot& slot) const
{
    const Pace& pace = paceAt(slot);
    const BatchRequest least = samplesAt(slot) > 0 ? pace.batch() : pace.batchWithin(0);
    return !isAlwaysLate(slot) && least.expectedSeconds <= secondsLeft();
}

} // namespace mpilens
