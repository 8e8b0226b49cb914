// --file-ranks: which of its numbers belongs to which file or series.
#pragma once

#include "core/plan/option.h"
#include "core/result/run.h"

#include <span>

namespace mpilens
{

Option fileRanksOption();

/// Does nothing without the option. `runs` are all that the command reads, in the order that its help states.
/// Throws InputError if the numbers do not fit them.
void applyFileRanks(std::span<Run* const> runs, const Settings& settings);

} // namespace mpilens
