// mpilens history
#pragma once

#include "app/commands/command.h"

namespace mpilens
{

Command historyCommand();

} // namespace mpilens
