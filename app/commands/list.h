// mpilens list: the benchmarks and their options, from the catalogue.
#pragma once

#include "app/commands/command.h"

namespace mpilens
{

Command listCommand();

} // namespace mpilens
