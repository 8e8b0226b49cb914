// What a selection consists of: its kernels by type, and its messages by size.
#pragma once

#include "core/analysis/fit.h"
#include "core/schedule/breakdown/timedschedule.h"

namespace mpilens::schedule
{

enum class Weight { Kernels, Data, Predicted, Measured };

/// "kernels", "bytes", "predicted" and "measured".
inline const std::vector<std::string> weightNames = {"kernels", "bytes", "predicted", "measured"};

/// In the order of kernelNames. Data is in bytes. Times are what each kernel adds to its job, and 0 where unknown.
using ByType = std::array<double, kernelNames.size()>;
ByType byType(const TimedSchedule& timed, std::span<const Slice> selection, Weight weight);

/// Messages and broadcasts of the sizes that are really sent, counted once each for the whole job.
struct Traffic {
    Bytes from = 0;
    Bytes to = 0;
    double messages = 0;
    double messageBytes = 0;
    double broadcasts = 0;
    double broadcastBytes = 0;
};

struct MessageSizes {
    std::vector<Traffic> bySize;  ///< By increasing size. Sizes within a sixteenth of a doubling are grouped.
    Fit fit;                      ///< The fit to the profile's measured messages. It is not ok() without them.
    std::vector<Traffic> byPiece; ///< One for each of the fit's pieces.
    Traffic total;
};

/// The pieces of a measured cost, and the breaks between them.
Fit fitOf(const Cost& message);

/// `profile` may be null.
MessageSizes messageSizesOf(const Schedule& schedule, std::span<const Slice> selection, const Profile* profile);

struct CostlyKernel {
    Slice slice;        ///< One kernel of one job.
    double seconds = 0; ///< What it adds to its job.
};

struct CostlyKernels {
    bool measured = false;             ///< Otherwise the times are the first machine's prediction.
    double seconds = 0;                ///< Of all kernels, not only of those listed.
    std::vector<CostlyKernel> kernels; ///< The costliest first. Empty if no time is known.
    std::size_t unmeasured = 0; ///< The kernels that `seconds` lacks, because the measured times do not cover them.
};

/// Predicted times are used if there are any, since measured ones may cover only some of the kernels.
CostlyKernels costliestKernels(const TimedSchedule& timed, std::span<const Slice> selection, std::size_t most);

/// How well the first machine's prediction matches the measured kernels that are long enough to judge.
struct Accuracy {
    static constexpr double leastSeconds = 0.05;
    std::vector<double> computeAndMpi; ///< |predicted - measured| / measured.
    std::vector<double> io;
};

Accuracy accuracyOf(const TimedSchedule& timed, std::span<const Slice> selection);

} // namespace mpilens::schedule
