// mpilens attach: takes up a Slurm job that was left, or cancels it.
#pragma once

#include "app/commands/command.h"

namespace mpilens
{

Command attachCommand();

} // namespace mpilens
