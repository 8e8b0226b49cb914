// A schedule's work as a series of values, per job, kernel, process or call, and the statistics of one.
#pragma once

#include "core/schedule/schedule.h"

namespace mpilens::schedule
{

enum class Metric { Flops, KbRead, Reads, KbWrite, Writes, KbPairwise, Pairwise, KbCollective, Collectives, KbMemory };
enum class Level { Job, Kernel, Process, Call };

/// As a schedule and the command line spell them, in the enums' order.
inline const std::vector<std::string> metricNames = {"flops",        "kb_read",     "n_read",     "kb_write",
                                                     "n_write",      "kb_pairwise", "n_pairwise", "kb_collective",
                                                     "n_collective", "kb_mem"};
inline const std::vector<std::string> levelNames = {"job", "kernel", "process", "call"};
Metric metricNamed(std::string_view name);
Level levelNamed(std::string_view name);

bool isInKib(Metric metric);
/// A kernel's entry; 0 for a kernel of another type.
double valueOf(const Kernel& kernel, Metric metric);

/// A value, and how many times in a row it occurs.
struct Repeat {
    double value = 0;
    Count count = 0;

    bool operator==(const Repeat&) const = default;
};

/// In the order of job, kernel, rank and call. External jobs have no entry.
/// Throws InputError, saying why, for a metric that has no value per call.
std::vector<Repeat> seriesOf(const Schedule& schedule, std::span<const Slice> selection, Metric metric, Level level);

struct Bin {
    double low = 0;
    double high = 0; ///< Only the last bin includes it.
    double count = 0;
};

struct Statistics {
    double count = 0; ///< If 0, nothing else is set.
    double sum = 0;
    double minimum = 0;
    double maximum = 0;
    double mean = 0;
    double deviation = 0;  ///< Of the population.
    std::vector<Bin> bins; ///< Of equal width; a single one if all values are equal.
};

Statistics statisticsOf(std::span<const Repeat> series, int bins);

} // namespace mpilens::schedule
