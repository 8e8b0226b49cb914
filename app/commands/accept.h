// mpilens accept: one pass or fail for a machine.
#pragma once

#include "core/launch/job.h"

namespace mpilens
{

/// Judges what the work of an acceptance test measured, gives the answer as its request says, and returns the exit
/// status.
int concludeAcceptance(const Work& work, const WorkResult& result, bool asJson);

} // namespace mpilens
