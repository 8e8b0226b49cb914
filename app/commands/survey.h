// mpilens survey
#pragma once

#include "app/commands/command.h"

namespace mpilens
{

Command surveyCommand();

} // namespace mpilens
