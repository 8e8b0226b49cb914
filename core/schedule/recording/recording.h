// What a program did with MPI: our own recording, an mpiP report or an IPM log. docs/recording.md describes them.
#pragma once

#include "core/base/units.h"
#include "core/result/traits.h"

#include <optional>
#include <vector>

namespace mpilens::recording
{

constexpr int recordingVersion = 1;
constexpr int maxRecordedRanks = 1'000'000;
constexpr std::size_t maxCallNames = 1000;
constexpr std::size_t maxCallSites = 100'000;
constexpr double maxRecordedSeconds = 1e9;
constexpr double maxRecordedAmount = 9e18; ///< Of calls, messages or bytes.

enum class CallClass {
    PointToPoint,
    Completion, ///< A wait, a test or a probe.
    Collective,
    Neighbourhood,
    OneSided,
    WindowSynchronisation,
    File,
    Other, ///< Such as making a communicator.
};

struct CallKind {
    std::string name; ///< "MPI_Send".
    CallClass group = CallClass::Other;
    Operation operation = Operation::None; ///< For a collective, the one that costs most nearly the same.
    bool makesGroup = false;               ///< It makes a communicator or a window, with all ranks of one.
    bool onlyReceives = false;
    bool isLocal = false; ///< It returns without waiting for another rank, as a non-blocking call does.
    bool polls = false;   ///< It returns whether or not there is anything to do.

    static CallKind named(std::string name);
    /// Its bytes hold a block for each rank.
    bool sendsToEach() const { return operation == Operation::Alltoall || operation == Operation::ReduceScatter; }
};

/// Any part may be empty.
struct CallSite {
    std::string module;
    std::string address; ///< "0x1a2b", within the module.
    std::string function;
    std::string file;
    int line = 0;

    /// "solve (cg.c:40)", "solve (libcg.so+0x1a2b)".
    std::string text() const;
};

/// Counts are doubles, which are exact up to 2^53 and cannot overflow.
struct Flow {
    double messages = 0;
    double bytes = 0;

    void add(const Flow& more) { *this = {messages + more.messages, bytes + more.bytes}; }
};

/// One rank's calls of one kind, from one site, in one range of sizes. A request's message is in the row of the call
/// that posted it, and the time of a wait is in the range of the largest message that it completed.
struct CallRow {
    int call = 0;               ///< Into Recording::calls.
    std::optional<int> site;    ///< Into Recording::sites.
    std::optional<Bytes> range; ///< Its largest size; for a collective, of one rank's block.
    int ranks = 0;              ///< Of a collective, or of the one that a wait completed; otherwise 0.
    double count = 0;
    double seconds = 0;
    double shortestSeconds = 0;
    Flow sent;
    Flow received;
    double blockBytes = 0; ///< Of collectives, the sum of their sizes: each one's mean block between two ranks.
    double duplex = 0;     ///< Its messages that began while one in the other direction was under way.
};

struct Peer {
    int rank = 0;
    Flow sent;
    Flow received;
    double seconds = 0;
};

struct TimeSlice {
    double mpiSeconds = 0;
    double sentBytes = 0;
};

enum class RankEnding { Unknown, Finalize, Abort, Exit };

struct Rank {
    int number = 0;
    std::string host;
    RankEnding ending = RankEnding::Finalize;
    double wallSeconds = 0;      ///< From MPI_Init to MPI_Finalize, or to when it was last written.
    double mpiSeconds = 0;       ///< In which at least one thread was in a call.
    int threads = 1;             ///< That made calls.
    std::optional<double> turns; ///< How often it completed a receive with a send since the last one.
    std::vector<CallRow> rows;
    std::optional<CallRow> unfinished; ///< The call that it was still in, which is among the rows too.
    std::vector<Peer> peers;
    double sliceSeconds = 0;
    std::vector<TimeSlice> slices;

    /// Of the bytes of its messages. What it sends to itself crosses no link.
    double shareForOtherRanks() const;
};

struct Recording {
    std::string source;
    std::string tool; ///< "mpilens", "mpiP 3.5.0" or "IPM 2.0.6".
    std::string program;
    std::string command; ///< The launch, if it is known.
    std::string mpi;
    std::optional<int> exitStatus;
    int size = 0;            ///< Of MPI_COMM_WORLD.
    std::vector<Rank> ranks; ///< By number. There is at least one, and some may be missing.
    std::vector<CallKind> calls;
    std::vector<CallSite> sites;
    bool onSharedMemory = false;
    bool oversubscribed = false;
    bool mayLackCalls = false;         ///< A call never returned to the recorder, which may then have missed others.
    bool hasReceives = true;           ///< Otherwise the sizes of received messages are not known.
    std::vector<std::string> warnings; ///< What is missing or inexact, as sentences that hold no names.

    bool hasAllRanks() const { return std::ssize(ranks) == size; }
    /// Whether every rank reached MPI_Finalize.
    bool isComplete() const;
    int hostCount() const;
};

/// The largest size of the range that holds `bytes`, as the recorder has them: four to a doubling.
Bytes sizeRangeOf(double bytes);
/// The smallest size of that range.
Bytes startOfRange(Bytes range);

/// "rank 3", "ranks 0 to 2 and 7", "40 ranks". The numbers must rise.
std::string ranksText(const std::vector<int>& numbers);

} // namespace mpilens::recording
