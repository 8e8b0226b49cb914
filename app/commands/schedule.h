// mpilens schedule: show, series, profile, predict and replay.
#pragma once

#include "app/commands/command.h"

namespace mpilens
{

Command scheduleCommand();

} // namespace mpilens
