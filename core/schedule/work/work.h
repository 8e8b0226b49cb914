// A kernel in the whole numbers that Kronos's synthetic application runs. Prediction and replay both start from this.
#pragma once

#include "core/base/units.h"

#include <span>
#include <vector>

namespace mpilens::schedule
{

using Count = std::int64_t;

/// The letters are those of the engine's --work.
enum class Action : char {
    StartJob = 'j', ///< Not a kernel: the ranks synchronise, and RoundRobin::cursor is set to `count`.
    Compute = 'c',
    Communicate = 'm',
    Read = 'r',
    ReadMapped = 'p',
    ReadUncached = 'u',
    Write = 'w',
    MakeFolders = 'd',
    FillMemory = 'f',
};

constexpr Bytes leastReadBytes = 4096;
constexpr Bytes mostReadBytes = 128 * mebibyte;

struct Work {
    Action action = Action::Compute;
    Count count = 0; ///< Iterations on each rank; or broadcasts, reads, writes or folders of the whole job.
    Bytes bytes = 0; ///< The size of one broadcast, read or write, or of each rank's memory.
    Count messages = 0;
    Bytes messageBytes = 0;
    Count files = 0;     ///< Written by the whole job.
    Bytes readLimit = 0; ///< A larger read is made in pieces of this size.

    bool reads() const;
    /// The size of the reads that are really made.
    Bytes readBytes() const;
    /// How many of those a rank makes when it is assigned this many reads.
    Count readsFor(Count assigned) const;

    bool operator==(const Work&) const = default;
};

/// Items shared among the ranks: all get `each`, and `extra` ranks from `cursor` onward get one more.
struct Share {
    Count each = 0;
    int extra = 0;
    int cursor = 0;
    int ranks = 1;

    Count of(int rank) const { return each + ((rank >= cursor ? rank : rank + ranks) - cursor < extra ? 1 : 0); }
    Count most() const { return each + (extra > 0 ? 1 : 0); }
};

struct Assignment {
    Share calls;
    Share files;
};

/// One cursor serves a whole job, so that leftover items go to each rank in turn.
struct RoundRobin {
    int ranks = 1;
    int cursor = 0;

    Share assign(Count items);
    Assignment assign(const Work& work);
};

/// Kronos's stride through the roots of broadcasts and through the pairs of ranks.
constexpr Count rankStride = 1099511628211;

/// The sender and the receiver of each of a kernel's messages in turn. Needs two ranks or more.
class PairSequence
{
public:
    explicit PairSequence(int ranks);
    std::pair<int, int> next();

private:
    Count m_pairs;
    Count m_step;
    Count m_index = 0;
};

/// "c:1000,m:10:64": the action's letter, then the numbers in Work's order without trailing zeros.
std::string encode(const Work& work);
/// Throws InputError.
std::vector<Work> decode(std::string_view text);

/// What one rank holds at most while it runs some work.
struct Footprint {
    Bytes buffer = 0;       ///< For messages, reads and writes.
    Bytes filled = 0;       ///< What a memory kernel fills.
    Bytes cachedFile = 0;   ///< The file that is read from the page cache; 0 if none is.
    Bytes uncachedFile = 0; ///< The file that is read from the disk.
    double written = 0;     ///< Bytes, by one kernel. Its files are removed when it ends.
    Count files = 0;

    double memory() const { return static_cast<double>(buffer) + static_cast<double>(filled); }
    double disk() const { return static_cast<double>(cachedFile + uncachedFile) + written; }
};

Footprint footprintOf(std::span<const Work> work, int ranks);

} // namespace mpilens::schedule
