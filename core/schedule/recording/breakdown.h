// Where a recorded program's time went: by rank, call, call site and size. docs/recording.md gives the method.
#pragma once

#include "core/schedule/predict/profile.h"
#include "core/schedule/recording/recording.h"

#include <memory>

namespace mpilens::recording
{

/// In seconds. The first four add up to the rank's own run time.
struct RankTime {
    double compute = 0;
    double waiting = 0;
    double transfer = 0;
    double files = 0;
    double unexplained = 0; ///< The part of `transfer` beyond what its messages need, such as packing datatypes.
    double early = 0;       ///< By how much it reached MPI_Finalize before the last rank.

    double busy() const { return compute + files; }
};

/// Sums over all ranks.
struct CallSums {
    double count = 0;
    double seconds = 0;
    double waitingSeconds = 0;
    Flow sent;
    Flow received;
};

struct CallTotal : CallSums {
    int call = 0;     ///< Into Recording::calls.
    std::string site; ///< Empty in Breakdown::byCall, and where it is not known.
    int ranks = 0;    ///< That made the call.
    double shortestSeconds = 0;
    double mostSecondsOnARank = 0;
    double bytes = 0; ///< Those sent, or for a call that only receives, those received. NaN if unknown.
};

struct SizeTotal : CallSums {
    Bytes range = 0;
    bool isCollective = false;
    double neededSeconds = 0; ///< For collectives, by the same bound as waiting.
    double meanBytes = 0;     ///< Of its messages or blocks.

    double transferSeconds() const { return seconds - waitingSeconds; }
};

/// What bounds a rank's transfer time. The rest of its time in MPI is waiting.
enum class TransferBound { SharedMemory, AnyNetwork, Profile };

struct Breakdown {
    std::shared_ptr<const Recording> recording;
    TransferBound bound = TransferBound::AnyNetwork;
    std::shared_ptr<const schedule::Profile> recordedOn; ///< With TransferBound::Profile.
    bool profileIsTooSlow = false; ///< By that profile, the messages would have taken far longer than they did.
    double wallSeconds = 0;
    std::vector<RankTime> ranks; ///< In the order of Recording::ranks.
    RankTime mean;
    std::size_t busiest = 0; ///< Into `ranks`.
    /// POP's efficiencies. There are none if a rank is missing, or has several threads in MPI.
    std::optional<double> loadBalance;
    std::optional<double> communicationEfficiency;
    std::vector<CallTotal> byCall; ///< The longest first.
    std::vector<CallTotal> bySite;
    std::vector<SizeTotal> bySize;     ///< By rising size, without files.
    bool polls = false;                ///< Some rank tests or probes far more often than it has messages, or for long.
    std::vector<std::string> cautions; ///< About `recordedOn`.

    bool hasThreads() const;
};

/// The slowest links that are thought possible where no profile says what was used.
struct SlowestLink {
    double latencySeconds = 0;
    double bytesPerSecond = 0;
};
constexpr SlowestLink slowestSharedMemory{2e-6, 1e9};
constexpr SlowestLink slowestNetwork{100e-6, 5e6}; ///< The ranks of a host share its bandwidth.

/// `recordedOn` may be null. Throws InputError if it has no cost for a message.
Breakdown breakdownOf(std::shared_ptr<const Recording> recording,
                      std::shared_ptr<const schedule::Profile> recordedOn = {});

} // namespace mpilens::recording
