// What a user can tell the readers about a file that does not say it itself.
#pragma once

#include "core/base/units.h"

#include <string>
#include <vector>

namespace mpilens
{

enum class ColumnRole { Size, Time, Minimum, Maximum, Bandwidth, Ranks, Key, Other, Skip, Iterations };

/// As --columns spells them.
inline const std::vector<std::string> columnRoleNames = {"size",  "time", "min",   "max",  "bandwidth",
                                                         "ranks", "key",  "other", "skip", "iterations"};

struct ColumnChoice {
    ColumnRole role = ColumnRole::Other;
    std::string unit; ///< "us", "KiB", "MB/s"; empty to take it from the file, or guess.
};

/// From "size,time:us,skip". Throws InputError.
std::vector<ColumnChoice> parseColumnChoices(std::string_view text);

constexpr int maxGivenRanks = 100'000'000;

/// A rank count for a series whose file does not state it.
struct GivenRanks {
    std::size_t index = 0; ///< Into Run::series.
    std::string series;    ///< Its pooledName without the count, which shows whether the file has changed since.
    int ranks = 0;
};

/// All but `columnSizes`, `growing` and `ranks` concern hand-made tables only. A unit written in a cell always wins.
struct ReadOptions {
    std::vector<ColumnChoice> columns;    ///< One for each column, from the left; empty to guess.
    std::string sizeColumn;               ///< By name, or by number from 1.
    std::vector<std::string> timeColumns; ///< By name, or by number from 1.
    std::string timeUnit;
    std::string sizeUnit;
    std::string bandwidthUnit;
    char decimalMark = 0;   ///< '.' or ','; 0 to work it out.
    bool roundTrip = false; ///< The times are round trips, and are halved to one way.
    /// The times are totals over this many operations, or over the counts in the column of this name.
    std::string divideBy;
    bool needsEvidence = true;      ///< If not, a table that would be refused is read in the likeliest way.
    std::vector<Bytes> columnSizes; ///< The size of each column of goptest's data file.
    bool growing = false;           ///< The file is still being written, so a last line without a newline waits.
    std::vector<GivenRanks> ranks;
    bool datesAreKeys = false; ///< Each date of a table's column of dates has a series of its own.

    bool concernTables() const
    {
        return !columns.empty() || !sizeColumn.empty() || !timeColumns.empty() || !timeUnit.empty() ||
               !sizeUnit.empty() || !bandwidthUnit.empty() || decimalMark != 0 || roundTrip || !divideBy.empty();
    }
};

} // namespace mpilens
