// mpilens export: results as CSV, JSON, or OSU's or mpptest's layout.
#pragma once

#include "app/commands/command.h"

namespace mpilens
{

Command exportCommand();

} // namespace mpilens
