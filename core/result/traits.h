// What a series measures, and what its times and sizes mean. The catalogue or a reader decides that once, and all
// later code asks these types and never a benchmark's name.
#pragma once

#include <string>
#include <string_view>

namespace mpilens
{

/// Who sends to whom.
enum class Pattern {
    Unknown,
    PingPong,
    Ring,      ///< One message passes through all ranks.
    Bisection, ///< Many pairs of ranks communicate at the same time.
    Stream,
    BidirectionalStream,
    Exchange,
    Collective,
    LocalCopy,
    FileIo,
    Redistribution,
    Calibration, ///< One kind of a schedule's kernels.
    Atomic,      ///< One rank updates another's memory.
    StartUp,
};

/// The collectives that have textbook algorithms. Any other, such as MPI_Allgatherv, has Pattern::Collective only.
enum class Operation {
    None,
    Barrier,
    Bcast,
    Reduce,
    Allreduce,
    Gather,
    Scatter,
    Allgather,
    Alltoall,
    ReduceScatter,
    Scan
};

/// What one time covers.
enum class Span {
    Unknown,
    OneWay,
    RoundTrip,
    PerMessage,
    PerExchange,
    PerCall,
    CpuTimePerCall,
    PerFile,
    PerPhase,
    PerKernel
};

/// Whether the raw samples are kept, or else which statistic of them the source gives.
enum class TimeStatistic { Unknown, Samples, Mean, Median, Minimum, Maximum };

/// Whose clock gives the time.
enum class RankClock {
    Unknown,
    FirstRank,
    SlowestRank,
    MeanOverRanks,
    Common, ///< One that all ranks share: from the last rank's arrival to the last exit.
};

/// What a point's size is the size of.
enum class SizeKind {
    None, ///< There is one point, without a size, as for a barrier.
    Message,
    Block,     ///< What one rank contributes to a collective.
    AllBlocks, ///< The blocks of all ranks together.
    Work,
    TensorShare,
    File,
    FileTransfer, ///< One read or write call.
    Element,      ///< The width of the one integer that an atomic operation acts on.
};

/// For a source that says only whether it has sizes. What they are the size of follows from the benchmark.
constexpr SizeKind sizeKindIf(bool hasSizes)
{
    return hasSizes ? SizeKind::Message : SizeKind::None;
}

struct SeriesTraits {
    Span span = Span::Unknown;
    TimeStatistic statistic = TimeStatistic::Unknown;
    RankClock clock = RankClock::Unknown;
    SizeKind size = SizeKind::Message;
    Pattern pattern = Pattern::Unknown;
    Operation operation = Operation::None;
    bool oneSided = false;
    bool deviceMemory = false;

    /// How many one-way trips a time covers, as far as its span tells.
    int trips() const { return span == Span::RoundTrip ? 2 : 1; }

    bool operator==(const SeriesTraits&) const = default;
};

enum class ColumnUnit { Number, Share, Seconds, PerSecond, BytesPerSecond };

/// How the engine combines the values of the ranks that report one.
enum class Reduction { Maximum, Mean };

/// A value that a series has beside its time.
struct SeriesColumn {
    std::string name; ///< As files store it, ending in the unit's suffix: "gap_s".
    ColumnUnit unit = ColumnUnit::Number;
    Reduction reduction = Reduction::Maximum;
};

/// The declaration of a column that a file names. Its unit follows from the name's suffix.
SeriesColumn columnNamed(std::string name);
/// "_s", "_Bps", and so on.
std::string_view suffixOf(ColumnUnit unit);

/// The words that files hold: "one way", "samples", "first rank". They are empty for Unknown.
std::string nameOf(Span span);
std::string nameOf(TimeStatistic statistic);
std::string nameOf(RankClock clock);
/// The reverse, in any letter case. Any other word gives Unknown.
Span spanNamed(std::string_view name);
TimeStatistic timeStatisticNamed(std::string_view name);
RankClock rankClockNamed(std::string_view name);

/// The MPI function's name in lower case, without its prefix: "bcast", "reduce_scatter_block".
std::string nameOf(Operation operation);

/// What the time is: "mean time per call, averaged over ranks".
std::string describe(const SeriesTraits& traits);

} // namespace mpilens
