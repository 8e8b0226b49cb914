// What the names and settings in other tools' results stand for.
#pragma once

#include "core/result/run.h"

namespace mpilens::formats
{

/// The catalogue's name for a collective as tools spell it ("Reduce_scatter", "all_reduce"); else empty.
std::string collectiveNamed(std::string_view name);

/// Records that the series' sizes are those of all ranks' blocks together. It is a setting, so that exports keep it.
void setSizeToAllBlocks(Series& series);

/// Sets the traits that follow from the benchmark and the settings, and declares the columns that the points have.
void completeTraits(Series& series);

} // namespace mpilens::formats
