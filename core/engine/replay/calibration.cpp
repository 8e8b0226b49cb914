// Measures one operation of each kind of kernel and of MPI call, at many sizes, in shuffled rounds.
#include "core/engine/clock.h"
#include "core/engine/growingcost.h"
#include "core/engine/replay/executor.h"
#include "core/engine/replay/programcalls.h"
#include "core/engine/selfpaced.h"

#include <algorithm>
#include <fmt/format.h>
#include <random>
#include <set>
#include <utility>

namespace mpilens::schedule
{
namespace
{

/// Long enough for a stream of small messages to fill its queues, as in a real kernel.
constexpr double usualBatchSeconds = 0.002;
/// A batch of messages has this many, unless they take longer than that. A batch that long needs no warming up either.
constexpr double leastMessages = 8;
constexpr double longProbeSeconds = 0.05;
/// A size whose call is expected to take longer is left out, unless the budget has room for these rounds with it.
constexpr double cheapCallSeconds = 0.002;
constexpr int leastRounds = 6;
/// Up to here, one disturbed timing could pass for growth with size, so every size is measured.
constexpr Bytes largestRequiredBytes = 64 * kibibyte;
constexpr Bytes largestMessage = 16 * mebibyte;
constexpr Bytes largestTransfer = 16 * mebibyte;
constexpr Bytes largestFill = 64 * mebibyte;

struct Probe {
    int series = 0;
    std::string name; ///< Of its kind.
    Action action = Action::Compute;
    Bytes bytes = 0;
    Count calls = 1;
    double callSeconds = 0;

    double batchSeconds() const { return static_cast<double>(calls) * callSeconds; }
    /// A stream needs many calls to fill its queues. The calls of a program each wait for the last.
    double leastCalls() const { return programCalls().contains(name) ? 2 : leastMessages; }
    /// A long kernel runs with its buffers and MPI's own in the caches, which takes a whole batch to reach.
    bool warmsUp() const
    {
        return action == Action::Communicate &&
               callSeconds < (programCalls().contains(name) ? usualBatchSeconds / 4 : longProbeSeconds / leastMessages);
    }
};

struct Kind {
    std::string name; ///< As a profile names the cost.
    Action action;
    std::vector<Bytes> sizes;
};

/// Protocols change at or just below a power of two, so each has a size on either side.
std::vector<Bytes> messageSizes()
{
    std::vector<Bytes> sizes = {0, 8};
    for (Bytes size = 32; size <= largestMessage; size *= 2) {
        if (size >= 256 && size <= 64 * kibibyte)
            sizes.push_back(size - size / 16);
        sizes.push_back(size);
        if (size >= 64 && size <= 2 * mebibyte)
            sizes.push_back(size + size / (size < 64 * kibibyte ? 8 : 2));
    }
    return sizes;
}

/// Fewer than for a stream, since there are many such kinds. All ranks' blocks together fit in the largest message.
std::vector<Bytes> programCallSizes(const ProgramCall& call, int ranks)
{
    if (call.sizeStep == 0)
        return {0};
    std::vector<Bytes> sizes = {8};
    const Bytes largest = call.blockForEachRank ? largestMessage / ranks : largestMessage;
    for (Bytes size = 256; size <= std::min(largest, 4 * mebibyte); size *= call.sizeStep) {
        if (call.sizeStep == 2 && size >= kibibyte && size <= 64 * kibibyte)
            sizes.push_back(size - size / 16);
        sizes.push_back(size);
    }
    return sizes;
}

std::vector<Kind> kindsFor(int ranks)
{
    const std::vector<Bytes> transfers = {4 * kibibyte, 64 * kibibyte, mebibyte, largestTransfer};
    std::vector<Kind> kinds = {{"iteration", Action::Compute, std::vector<Bytes>(8)},
                               {"memory", Action::FillMemory, {4 * kibibyte, mebibyte, largestFill}},
                               {"read", Action::Read, transfers},
                               {"mapped read", Action::ReadMapped, transfers},
                               {"uncached read", Action::ReadUncached, transfers},
                               {"write", Action::Write, {64, 4 * kibibyte, 64 * kibibyte, mebibyte, largestTransfer}},
                               {"flush", Action::Write, transfers},
                               {"folder", Action::MakeFolders, {0}}};
    if (ranks == 1)
        return kinds;
    kinds.insert(kinds.end(), {{"message", Action::Communicate, messageSizes()},
                               {"broadcast", Action::Communicate, messageSizes()}});
    for (const auto& [name, call] : programCalls())
        kinds.push_back({name, Action::Communicate, programCallSizes(call, ranks)});
    return kinds;
}

/// Collective: the time of a batch on the slowest rank. Files are rank 0's alone, and messages go from 0 to 1.
double timeBatch(const World& world, Executor& executor, const Probe& probe)
{
    Work work{probe.action, probe.calls, probe.bytes};
    const bool onFiles = work.reads() || work.action == Action::Write || work.action == Action::MakeFolders;
    const Assignment assign{{.each = probe.calls}, {.each = 1}};
    double seconds = 0;
    world.barrier();
    if (probe.name == "message") {
        seconds = executor.stream(probe.calls, probe.bytes);
    } else if (const auto call = programCalls().find(probe.name); call != programCalls().end()) {
        seconds = timeProgramCall(call->second, world, executor.buffer(), probe.calls, probe.bytes);
    } else if (!onFiles || world.rank() == 0) {
        seconds = executor.run(work, assign);
        if (work.action == Action::Write)
            seconds = probe.name == "flush" ? executor.flushSeconds() : seconds - executor.flushSeconds();
    }
    return world.maxima({seconds}).front();
}

Count mostCalls(const Probe& probe)
{
    if (probe.name == "flush" || probe.name == "memory")
        return 1;
    return probe.name == "write" ? largestTransfer / probe.bytes : 1'000'000'000;
}

/// Every rank sees the same times, and so settles on the same sizes, counts and order.
class Calibration
{
public:
    Calibration(SelfPaced& run, Executor& executor, std::size_t kinds)
        : m_run(run), m_executor(executor), m_kinds(kinds), m_budgetSeconds(run.settings().seconds("budget")),
          m_batchSeconds(std::clamp(m_budgetSeconds / 2500, 2e-5, usualBatchSeconds)), m_random(run.world().size())
    {
    }

    /// Measures rounds of these probes until that share of the budget is used.
    void measure(std::vector<Probe> probes, double share)
    {
        const double until = share * m_budgetSeconds;
        probes = affordable(std::move(probes), until);
        for (double start = m_run.elapsedSeconds();;) {
            measureRound(probes);
            const double spent = m_run.elapsedSeconds();
            m_run.write(record::progress(
                {std::min(spent / m_budgetSeconds, 1.0), fmt::format("calibrating, round {}", m_round)}));
            const double roundSeconds = spent - std::exchange(start, spent);
            if (spent + roundSeconds > until)
                return;
        }
    }

    void reportLeftOut() const
    {
        if (!m_leftOut.empty())
            m_run.write(record::warning(
                fmt::format("the budget left no time for {}. Their costs are extrapolated from smaller sizes; raise "
                            "--budget to measure them.",
                            joined(m_leftOut, ", "))));
    }

private:
    double time(const Probe& probe) const { return timeBatch(m_run.world(), m_executor, probe); }

    /// Sets the calls in a batch of each probe, the smallest first, and leaves out those that there is no time for.
    std::vector<Probe> affordable(std::vector<Probe> probes, double until)
    {
        std::ranges::stable_sort(probes, {}, &Probe::bytes);
        std::vector<Probe> kept;
        std::map<int, GrowingCost> costOf;
        std::set<int> ended;
        double roundSeconds = 0;
        for (Probe& probe : probes) {
            if (ended.contains(probe.series))
                continue;
            // A profile extrapolates past its largest size, which is sound only once cost grows with size.
            GrowingCost& cost = costOf[probe.series];
            const double expected = cost.secondsAt(static_cast<double>(probe.bytes));
            if (probe.bytes > largestRequiredBytes && cost.grows() && expected > cheapCallSeconds &&
                m_run.elapsedSeconds() + expected + leastRounds * (roundSeconds + expected) > until) {
                m_leftOut.push_back(fmt::format("'{}' from {}", probe.name, formatBytes(probe.bytes)));
                ended.insert(probe.series);
                continue;
            }
            chooseCalls(probe);
            roundSeconds += probe.batchSeconds() * (probe.warmsUp() ? 2 : 1);
            // An empty broadcast may return at once.
            if (probe.bytes > 0)
                cost.learn(static_cast<double>(probe.bytes), probe.callSeconds);
            kept.push_back(probe);
        }
        return kept;
    }

    void chooseCalls(Probe& probe) const
    {
        double seconds = time(probe);
        // The first call also pays for connections and page faults.
        if (seconds < longProbeSeconds || probe.bytes <= largestRequiredBytes)
            seconds = std::min(seconds, time(probe));
        while (seconds < m_batchSeconds / 4 && 4 * probe.calls <= mostCalls(probe)) {
            probe.calls *= 4;
            seconds = time(probe);
        }
        probe.callSeconds = std::max(seconds, 1e-9) / static_cast<double>(probe.calls);
        double wanted = m_batchSeconds / probe.callSeconds;
        if (probe.action == Action::Communicate)
            wanted = std::max(wanted, std::min(probe.leastCalls(),
                                               std::min(longProbeSeconds, m_budgetSeconds / 300) / probe.callSeconds));
        probe.calls = std::clamp<Count>(static_cast<Count>(wanted), 1, mostCalls(probe));
    }

    void measureRound(std::vector<Probe>& probes)
    {
        std::ranges::shuffle(probes, m_random);
        std::vector<std::vector<SampleRecord>> samples(m_kinds);
        for (Probe& probe : probes) {
            // The untimed batch also corrects a count that was set while a rank had lost its core.
            if (probe.warmsUp() && time(probe) < m_batchSeconds / 2)
                probe.calls = std::min(2 * probe.calls, mostCalls(probe));
            samples[probe.series].push_back(
                {probe.bytes, static_cast<int>(probe.calls), time(probe) / static_cast<double>(probe.calls)});
        }
        for (std::size_t series = 0; series < m_kinds; ++series)
            m_run.write(record::samples(static_cast<int>(series), m_round, samples[series]));
        ++m_round;
    }

    SelfPaced& m_run;
    Executor& m_executor;
    std::size_t m_kinds;
    double m_budgetSeconds;
    double m_batchSeconds;
    std::mt19937 m_random;
    int m_round = 0;
    std::vector<std::string> m_leftOut;
};

} // namespace

void runCalibration(SelfPaced& run)
{
    const World& world = run.world();
    // A collective sends from one half of the buffer, and receives into the other.
    Footprint footprint{.buffer = std::max(2 * largestMessage, largestTransfer), .filled = largestFill};
    if (world.rank() == 0) {
        const std::vector<Work> files = {{Action::Read, 1, largestTransfer},
                                         {Action::ReadUncached, 1, largestTransfer},
                                         {.action = Action::Write, .count = 1, .bytes = largestTransfer, .files = 1}};
        const Footprint disk = footprintOf(files, 1);
        footprint = {footprint.buffer, footprint.filled, disk.cachedFile, disk.uncachedFile, disk.written, disk.files};
    }
    Executor executor(world, footprint, run.settings().text("scratch"));
    run.start();

    const std::vector<Kind> kinds = kindsFor(world.size());
    std::vector<Probe> probes;
    for (const Kind& kind : kinds) {
        Series declared = seriesOf(calibrationTask(), world.size());
        declared.name = kind.name;
        if (kind.sizes.back() == 0) {
            declared.traits.size = SizeKind::None;
            declared.transfers = 0;
        }
        const int series = run.declare(declared);
        for (const Bytes bytes : kind.sizes)
            probes.push_back({series, kind.name, kind.action, bytes});
    }

    // Files come last, because the disk goes on working after a flush and would disturb what followed it.
    const auto files = std::ranges::stable_partition(probes, [](const Probe& probe) {
        return probe.action == Action::Compute || probe.action == Action::Communicate;
    });
    Calibration calibration(run, executor, kinds.size());
    calibration.measure({probes.begin(), files.begin()}, 0.75);
    calibration.measure({files.begin(), files.end()}, 1);
    calibration.reportLeftOut();
    run.end(Ending::Complete);
}

} // namespace mpilens::schedule
