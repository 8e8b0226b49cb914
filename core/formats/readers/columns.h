// A row of numbers under known headings, as OSU, IMB, nccl-tests and IOR print them.
#pragma once

#include "core/formats/numbers.h"
#include "core/result/run.h"

namespace mpilens::formats
{

struct PrintedColumn {
    enum Kind { Size, Time, Minimum, Maximum, Bandwidth, Further, Note };
    Kind kind = Further;
    UnitScale scale;
    std::string name; ///< Of a further column or a note.
};

/// Nothing unless there is a fitting cell for each column. A dash or N/A is a cell left empty.
std::optional<Point> readRow(std::span<const PrintedColumn> columns, std::span<const std::string_view> cells);

} // namespace mpilens::formats
