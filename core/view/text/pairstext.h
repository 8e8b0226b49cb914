// A pair map as text for a terminal.
#pragma once

#include "core/result/pairmap.h"

namespace mpilens
{

/// The range of each figure, then the whole matrix if it is small, or else the slowest ends.
std::string pairMapText(const PairMap& map);

} // namespace mpilens
