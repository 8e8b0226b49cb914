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

/// `profile` may be null.
MessageSizes messageSizesOf(const Schedule& schedule, std::span<const Slice> selection, const Profile* profile);

/// How well the first machine's prediction matches the measured kernels that are long enough to judge.
struct Accuracy {
    static constexpr double leastSeconds = 0.05;
    std::vector<double> computeAndMpi; ///< |predicted - measured| / measured.
    std::vector<double> io;
};

Accuracy accuracyOf(const TimedSchedule& timed, std::span<const Slice> selection);

} // namespace mpilens::schedule
