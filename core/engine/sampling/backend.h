// What the sampler needs of a machine. MPI provides the real one; tests provide machines with known curves.
#pragma once

#include "core/base/units.h"

#include <limits>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace mpilens
{

struct BatchRequest {
    enum Kind {
        First,        ///< Sets up the buffers for a new size, and times and checks one operation.
        Sample,       ///< Untimed operations, then a timed batch.
        Probe,        ///< The same, without the further columns.
        LateReceiver, ///< Send, and see if that completes within `repetitions` handshakes with no receive posted.
        Sleep,        ///< Between ranks only: sleep while member `series` has turn number `bytes`.
        Report,       ///< Between ranks only: send rank 0 the records that close the launch.
    };
    Kind kind = Sample;
    int series = 0;
    Bytes bytes = 0;
    int repetitions = 1;
    int warmUps = 1;
    double expectedSeconds = 0; ///< The ranks wait that much longer before they take it for a hang.
    int window = 0;             ///< The messages in an operation, if it must have fewer than --window.
};

/// What a rank gives for a value that another rank reports.
constexpr double notMine = std::numeric_limits<double>::lowest();

struct BatchTime {
    double seconds = notMine; ///< Of one operation. For BatchRequest::LateReceiver, 1 if the send waited and else 0.
    double batchSeconds = notMine; ///< Of the timed batch.
    std::vector<double> columns;   ///< In the order of Series::columns. A rank that has no values leaves it empty.
    double visitSeconds = 0;       ///< All that the request took, less `setUpSeconds`.
    double setUpSeconds = 0;       ///< For BatchRequest::First: the time to touch and fill the buffers.

    /// Every call of the batch was discarded, because some rank missed its start.
    bool isVoid() const { return seconds == notMine; }
};

/// A payload arrived changed.
struct CorruptData : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// Not one batch of a launch could be used.
struct NothingMeasured : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// One size of one series.
struct Slot {
    int series = 0;
    Bytes bytes = 0;

    auto operator<=>(const Slot&) const = default;
};

class Backend
{
public:
    virtual ~Backend() = default;

    /// Carries out the requests one after another. Throws CorruptData.
    virtual std::vector<BatchTime> request(std::span<const BatchRequest> requests) = 0;
    /// The clock stands still while other launches have their turns.
    virtual double now() = 0;
    /// The name of the group of launches that this one takes turns with; empty if it has the machine to itself.
    virtual std::string group() const { return {}; }
    /// Ends this launch's turn, and returns at the start of its next, with the least value that any launch gave.
    /// All launches of a group must call it equally often.
    virtual double endTurn(double value) { return value; }
    /// A shorter batch is too short for the clock.
    virtual double shortestBatchSeconds() const = 0;
    /// Whether BatchRequest::LateReceiver says anything about this series.
    virtual bool hasEagerLimit(int series) const = 0;
    /// Why the MPI library is known to crash there, as a sentence with advice; empty if it is not.
    virtual std::string knownFaultAt(const Slot& /*slot*/) const { return {}; }
};

} // namespace mpilens
