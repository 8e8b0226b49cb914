// Turns a table that is written for reading into one that a spreadsheet can compute with.
#pragma once

#include "core/base/text.h"

namespace mpilens
{

/// "424 µs" becomes 424 under "median (µs)", and an interval becomes two columns. Each kind of quantity has one unit in
/// the whole table. Where a column mixes kinds, as in a list of parameters, the unit goes after the row's name. Other
/// cells stay as they are. Numbers keep the digits that they had.
TextTable withPlainNumbers(const TextTable& table, char decimalMark = '.');

} // namespace mpilens
