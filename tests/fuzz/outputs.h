// Computes all that mpilens shows of a run or a schedule. Throws std::logic_error if an invariant does not hold.
#pragma once

#include "core/result/run.h"
#include "core/schedule/schedule.h"

namespace mpilens::fuzz
{

void require(bool condition, std::string_view promise);

void checkOutputs(const Run& run);
void checkOutputs(const schedule::Schedule& schedule);

} // namespace mpilens::fuzz
