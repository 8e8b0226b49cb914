// mpilens host: saves, lists, checks and removes hosts, and installs the engine on them.
#pragma once

#include "app/commands/command.h"

namespace mpilens
{

Command hostCommand();

} // namespace mpilens
