// mpilens run: launches a benchmark, saves it as it streams, and shows the result.
#pragma once

#include "app/commands/command.h"

namespace mpilens
{

Command runCommand();

} // namespace mpilens
