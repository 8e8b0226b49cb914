// Measures one operation of each kind of kernel, at many sizes, in shuffled rounds.
#include "core/engine/clock.h"
#include "core/engine/replay/executor.h"
#include "core/engine/selfpaced.h"

#include <algorithm>
#include <fmt/format.h>
#include <random>

namespace mpilens::schedule
{
namespace
{

/// Long enough for a stream of small messages to fill its queues, as in a real kernel.
constexpr double batchSeconds = 0.002;
constexpr int leastRounds = 3;
constexpr Bytes largestMessage = 16 * mebibyte;
constexpr Bytes largestTransfer = 16 * mebibyte;
constexpr Bytes largestFill = 64 * mebibyte;

struct Probe {
    int series = 0;
    std::string name; ///< Of its kind.
    Action action = Action::Compute;
    Bytes bytes = 0;
    Count calls = 1;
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
    if (ranks > 1)
        kinds.insert(kinds.end(), {{"message", Action::Communicate, messageSizes()},
                                   {"broadcast", Action::Communicate, messageSizes()}});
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

} // namespace

void runCalibration(SelfPaced& run)
{
    const World& world = run.world();
    Footprint footprint{.buffer = std::max(largestMessage, largestTransfer), .filled = largestFill};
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

    const double start = Clock::now();
    const double budget = run.settings().seconds("budget");
    // Every rank sees the same times, and so settles on the same counts and the same order.
    for (Probe& probe : probes) {
        timeBatch(world, executor, probe);
        double seconds = timeBatch(world, executor, probe);
        while (seconds < batchSeconds / 4 && 4 * probe.calls <= mostCalls(probe)) {
            probe.calls *= 4;
            seconds = timeBatch(world, executor, probe);
        }
        const double wanted = static_cast<double>(probe.calls) * batchSeconds / std::max(seconds, 1e-9);
        probe.calls = std::min(std::max<Count>(static_cast<Count>(wanted), probe.action == Action::Communicate ? 8 : 1),
                               mostCalls(probe));
    }
    // Files come last, because the disk goes on working after a flush and would disturb what followed it.
    const auto files = std::ranges::stable_partition(probes, [](const Probe& probe) {
        return probe.action == Action::Compute || probe.action == Action::Communicate;
    });
    std::mt19937 random(world.size());
    double spent = 0;
    int round = 0;
    for (const auto& [part, until] : {std::pair{std::span(probes.begin(), files.begin()), 0.75 * budget},
                                      {std::span(files.begin(), files.end()), budget}}) {
        for (const int first = round; round < first + leastRounds || spent < until; ++round) {
            std::ranges::shuffle(part, random);
            std::vector<std::vector<SampleRecord>> samples(kinds.size());
            for (Probe& probe : part) {
                // A long kernel runs with its buffers and MPI's own in the caches, which takes a whole batch to reach.
                // That batch also corrects a count that was set while a rank had lost its core.
                if (probe.action == Action::Communicate && timeBatch(world, executor, probe) < batchSeconds / 2)
                    probe.calls = std::min(2 * probe.calls, mostCalls(probe));
                const double seconds = timeBatch(world, executor, probe) / static_cast<double>(probe.calls);
                samples[probe.series].push_back({probe.bytes, static_cast<int>(probe.calls), seconds});
            }
            spent = world.maxima({Clock::now() - start}).front();
            for (int series = 0; series < std::ssize(kinds); ++series)
                run.write(record::samples(series, round, samples[series]));
            run.write(
                record::progress({std::min(spent / budget, 1.0), fmt::format("calibrating, round {}", round + 1)}));
        }
    }
    run.end(Ending::Complete);
}

} // namespace mpilens::schedule
