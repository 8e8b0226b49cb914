// A Kronos schedule, with its repeats expanded and its dependencies resolved. docs/schedules.md describes the format.
#pragma once

#include "core/schedule/work/work.h"

#include <array>

namespace mpilens::schedule
{

constexpr std::size_t maxJobs = 1'000'000;    ///< After repeats.
constexpr std::size_t maxKernels = 5'000'000; ///< After repeats.
constexpr int maxRanks = 1'000'000;
constexpr int maxCompositeDepth = 8;
constexpr int maxJsonDepth = 64;
constexpr double maxAmount = 1e15; ///< The limit on a number of KiB, calls or seconds.
constexpr double maxFlops = 9e18;

enum class KernelType : char { Cpu, Mpi, Read, Write, Metadata, Memory, PersistentMemory };

/// As a schedule spells them, in the order of KernelType.
constexpr std::array<std::string_view, 7> kernelNames = {"cpu",         "mpi",    "file-read",     "file-write",
                                                         "fs_metadata", "memory", "memory_persist"};

/// Amounts are as the file has them: for the whole job, and not yet whole numbers.
struct Kernel {
    KernelType type = KernelType::Cpu;
    bool mapped = false;
    bool invalidates = false;
    bool scaled = false; ///< Its amounts are a share of those in the file.
    double amount = 0;   ///< Flops, or KiB broadcast, read, written or filled.
    Count count = 0;     ///< Broadcasts, reads, writes or folders.
    double pairwiseKib = 0;
    Count pairwiseCount = 0;
    Count files = 0;
    Bytes smallestFile = 0; ///< The smallest named file that it reads and the schedule writes, or 0.
};

/// What the copies of a repeated job share.
struct Body {
    std::string name;
    std::string workload;
    bool external = false; ///< Its work is unknown, and it has no kernels.
    int ranks = 1;
    bool timed = false;
    double startDelay = 0;
    std::size_t begin = 0; ///< Its range of Schedule::kernels.
    std::size_t end = 0;
    std::vector<std::size_t> frameEnds; ///< Into Schedule::kernels too.
};

/// What a top-level job, with its copies and children, waits for.
struct Gate {
    std::vector<std::size_t> after; ///< Into Schedule::jobs.
    double earliest = 0;            ///< From Time events.
    bool unpredictable = false;     ///< It also waits for a signal from a running external job.
};

/// A synthetic or external job. A composite is present as its children.
struct Job {
    std::string id; ///< "3", or "3.1" within a composite.
    std::size_t body = 0;
    std::size_t gate = 0;
    bool follows = false; ///< It starts when the job before it, of the same composite, ends.
};

struct Schedule {
    std::string source;
    int version = 0;
    std::vector<Kernel> kernels;
    std::vector<Body> bodies;
    std::vector<Gate> gates;
    std::vector<Job> jobs;
    std::vector<std::size_t> order;    ///< The jobs, each after all that it waits for.
    std::size_t scripts = 0;           ///< Prologue and epilogue tasks. They are counted, and nothing more.
    std::vector<std::string> warnings; ///< What Kronos would refuse to run, by JSON path.

    const Body& bodyOf(std::size_t job) const { return bodies[jobs[job].body]; }
};

/// Some consecutive kernels of one job.
struct Slice {
    std::size_t job = 0;
    std::size_t begin = 0; ///< Into Schedule::kernels.
    std::size_t end = 0;
};

/// In the schedule's order, with at most one slice of each job.
using Selection = std::vector<Slice>;

/// The jobs, external ones too, whose workload or name holds `filter` in any case.
Selection selectJobs(const Schedule& schedule, std::string_view filter = {});

Work workOf(const Kernel& kernel, int ranks);

/// Less work of the same kind: fewer calls of the same size, or one smaller call, on at most `ranks` ranks.
Schedule scaled(Schedule schedule, double share, int ranks);

/// One kernel of one job, predicted or measured. Ranks do not synchronise between kernels, so there are two times.
struct KernelTime {
    double longest = 0; ///< On the rank that spends longest in it, waiting included. NaN if unknown.
    double finish = 0;  ///< When the last rank leaves it, from the job's start.
};

/// The time of kernels `begin` to `end` of a job's `times`: `longest` for a single kernel of several, and otherwise
/// how far they move the job's finish.
double secondsOf(std::span<const KernelTime> times, std::size_t begin, std::size_t end);

} // namespace mpilens::schedule
