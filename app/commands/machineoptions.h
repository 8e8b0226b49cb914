// The options that choose the machines on which a schedule or a recorded program is predicted.
#pragma once

#include "core/schedule/predict/profile.h"

namespace mpilens::schedule
{

using Options = std::vector<Option>;

Options together(std::initializer_list<Options> lists);
Option filesOption(const char* name, const char* help);

Option profileOption();
/// --versus, and the factors.
Options secondMachineOptions();

/// From --profile and typed values. It equals Profile() if the options give no machine.
Profile chosenProfile(const Settings& settings);
WhatIf chosenWhatIf(const Settings& settings);

} // namespace mpilens::schedule
