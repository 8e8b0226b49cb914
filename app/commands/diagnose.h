// mpilens diagnose: a run's findings.
#pragma once

#include "app/commands/command.h"

namespace mpilens
{

Command diagnoseCommand();

} // namespace mpilens
