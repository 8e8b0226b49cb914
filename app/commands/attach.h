// mpilens attach: reattaches to a Slurm job, or cancels it.
#pragma once

#include "app/commands/command.h"

namespace mpilens
{

Command attachCommand();

} // namespace mpilens
