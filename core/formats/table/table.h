// Reads hand-made tables: layout.h finds the rows, roles.cpp decides what the columns are, and tablerows.h makes
// series.
#pragma once

#include "core/formats/collector.h"
#include "core/formats/table/guess.h"
#include "core/formats/table/layout.h"

namespace mpilens::formats
{

/// For a layout that has rows.
TableGuess guessColumns(const Layout& layout, const ReadOptions& options);

/// Gives each size, time and bandwidth column a unit. `values` holds each column's numbers, NaN where there is none.
void guessUnits(TableGuess& guess, const std::vector<std::vector<double>>& values, const ReadOptions& options);

Dimension dimensionOf(ColumnRole role);
/// "'Latency'" or "column 3".
std::string columnLabel(const TableGuess& guess, std::size_t column);

void readTables(std::string_view text, Collector& collector);

} // namespace mpilens::formats
