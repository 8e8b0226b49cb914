#include "core/engine/sampling/rounds.h"

#include <algorithm>
#include <cmath>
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
/// A first batch this long has outlasted any warming up, and is too expensive to discard.
constexpr double worthKeepingSeconds = 0.05;
/// A turn ends with the batch that takes it past this. The machine's state lasts far longer, and a hand-over takes
/// about a thirtieth of it.
constexpr double turnSeconds = 3e-3;
constexpr double mostRepetitions = 1e7;
/// After other sizes have passed through, caches take about 20 operations to settle on a buffer about their own
/// size. With a single untimed one, a 1 MiB ping-pong beside a 1 MiB cache reads twice its steady time.
constexpr double mostWarmUps = 24;
constexpr double warmUpSeconds = 4e-3;

} // namespace

Rounds::Rounds(Backend& backend, const Workload& workload, RecordSink sink)
    : m_backend(backend), m_sink(std::move(sink)), m_start(backend.now()),
      m_budgetSeconds(workload.settings.seconds("budget")),
      m_goalSeconds(workload.settings.has("goal") ? workload.settings.seconds("goal") : 0),
      m_fixedRepetitions(m_goalSeconds > 0 ? 1 : workload.settings.integer("repetitions")),
      m_sendsSamples(backend.group().empty())
{
    if (workload.settings.text("warm-up") != "auto")
        m_fixedWarmUps = workload.settings.integer("warm-up");
    for (const Variant& variant : workload.variants) {
        m_sink(record::series(static_cast<int>(m_run.series.size()), variant.series));
        m_run.series.push_back(variant.series);
    }
}

void Rounds::add(const std::vector<Slot>& slots)
{
    for (const Slot& slot : slots) {
        // However small the budget, a curve gets its first size.
        if (outOfBudget() && !m_run.series[slot.series].points.empty())
            continue;
        m_paces[slot] = {m_fixedRepetitions};
        // The first batches at a size also pay for connections, page faults and cold code.
        for (int pass = 0; pass < 3; ++pass) {
            const BatchTime timing = request({&slot, 1}).front();
            const bool expensive = timing.batchSeconds >= worthKeepingSeconds;
            if (expensive || (pass == 2 && outOfBudget()))
                keep(slot, timing, -1);
            adjustPace(slot, timing);
            if (expensive || (pass == 1 && !outOfBudget()))
                break;
        }
        if (m_backend.now() >= m_nextFlush && !m_held.empty())
            flush();
    }
}

void Rounds::measure(std::vector<Slot> slots)
{
    std::ranges::shuffle(slots, m_random);
    measureStretches(std::move(slots));
    ++m_round;
}

void Rounds::beginTurns()
{
    for (Series& series : m_run.series)
        series.points.clear();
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
    std::multimap<double, Slot> left;
    for (const Slot& slot : slots)
        left.emplace(placeInRound(slot), slot);
    for (;;) {
        // Each launch says how far it would get in one turn, and all go as far as the slowest.
        double reach = noneLeft;
        double cost = 0;
        for (auto next = left.begin(); next != left.end() && cost < turnSeconds; ++next) {
            cost += batchSeconds(next->second);
            reach = next->first;
        }
        reach = m_backend.endTurn(reach);
        if (reach == noneLeft)
            break;
        std::vector<Slot> turn;
        while (!left.empty() && left.begin()->first <= reach)
            turn.push_back(left.extract(left.begin()).mapped());
        measureStretches(std::move(turn));
    }
    ++m_round;
}

void Rounds::measureStretches(std::vector<Slot> slots)
{
    for (std::size_t first = 0, last = 0; first < slots.size(); first = last) {
        // Past the budget, only sizes that have no sample yet are still measured.
        if (outOfBudget())
            slots.erase(std::remove_if(slots.begin() + std::ptrdiff_t(first), slots.end(),
                                       [&](const Slot& slot) { return samplesAt(slot) > 0; }),
                        slots.end());
        for (double cost = 0; last < slots.size() && cost < stretchSeconds; ++last)
            cost += batchSeconds(slots[last]);
        const auto stretch = std::span(slots).subspan(first, last - first);
        const auto timings = request(stretch);
        for (std::size_t i = 0; i < stretch.size(); ++i) {
            // Judged by the pace and not by this batch, since dropping quick batches would bias what is kept.
            const Pace& pace = m_paces[stretch[i]];
            if (pace.repetitions * pace.operationSeconds >= m_backend.shortestBatchSeconds())
                keep(stretch[i], timings[i], m_round);
            adjustPace(stretch[i], timings[i]);
        }
        if (m_backend.now() >= m_nextFlush && (m_round > 0 || last == slots.size()))
            flush();
    }
}

std::vector<BatchTime> Rounds::request(std::span<const Slot> slots)
{
    std::vector<BatchRequest> requests;
    for (const Slot& slot : slots)
        requests.push_back({BatchRequest::Sample, slot.series, slot.bytes, repetitionsAt(slot), warmUpsAt(slot)});
    return requests.empty() ? std::vector<BatchTime>() : m_backend.request(requests);
}

void Rounds::adjustPace(const Slot& slot, const BatchTime& timing)
{
    Pace& pace = m_paces[slot];
    // A coarse clock can read a short batch as no time at all, which only says that it is far too short.
    const double floor = m_backend.shortestBatchSeconds();
    const double seen = std::max(timing.batchSeconds, floor / 100) / pace.repetitions;
    pace.operationSeconds = pace.operationSeconds > 0 ? std::min(pace.operationSeconds, seen) : seen;
    const double wanted = std::ceil(std::max(m_goalSeconds, floor) / pace.operationSeconds);
    pace.repetitions = std::max(m_fixedRepetitions, static_cast<int>(std::min(wanted, mostRepetitions)));
    if (wanted > mostRepetitions)
        pace.operationSeconds = floor;
}

void Rounds::keep(const Slot& slot, const BatchTime& timing, int round)
{
    m_run.series[slot.series].at(slot.bytes).samples.push_back({timing.seconds, 0, round});
    if (!m_sendsSamples)
        return;
    SampleRecord measured{slot.bytes, repetitionsAt(slot), timing.seconds};
    const auto& columns = m_run.series[slot.series].columns;
    for (std::size_t column = 0; column < columns.size(); ++column)
        measured.columns[columns[column].name] = timing.columns.at(column);
    m_held[{round, slot.series}].push_back(std::move(measured));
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
    const auto all = std::views::keys(m_paces);
    return {all.begin(), all.end()};
}

std::size_t Rounds::samplesAt(const Slot& slot) const
{
    const auto& points = m_run.series[slot.series].points;
    const auto point = std::ranges::lower_bound(points, slot.bytes, {}, &Point::bytes);
    return point != points.end() && point->bytes == slot.bytes ? point->samples.size() : 0;
}

int Rounds::warmUpsAt(const Slot& slot) const
{
    const double seconds = m_paces.at(slot).operationSeconds;
    return m_fixedWarmUps.value_or(seconds > 0 ? static_cast<int>(std::clamp(warmUpSeconds / seconds, 1.0, mostWarmUps))
                                               : 1);
}

double Rounds::batchSeconds(const Slot& slot, BatchRequest::Kind kind) const
{
    const Pace& pace = m_paces.at(slot);
    return (pace.repetitions + (kind == BatchRequest::Sample ? warmUpsAt(slot) : 1)) * pace.operationSeconds;
}

} // namespace mpilens
