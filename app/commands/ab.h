// mpilens ab: alternates the launches of two configurations, and compares them.
#pragma once

#include "app/commands/command.h"

namespace mpilens
{

Command abCommand();

} // namespace mpilens
