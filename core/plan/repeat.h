// The plan that repeats a run.
#pragma once

#include "core/plan/plan.h"

namespace mpilens
{

/// For another tool's file, our benchmark of the same kind as `series`. Throws InputError if there is none.
Plan planRepeating(const Run& run, std::size_t series = 0);

/// Whether an MCA parameter, given as NAME=VALUE, may come from a lesson or from somebody else's file. It may choose
/// the components that move messages, or tune them with a number. Other parameters can start programs, load libraries,
/// write files or choose networks.
bool isTuningParameter(std::string_view setting);

/// For a plan from a file: takes out each option that could start a program, and returns them as they would be typed.
/// A run of the user's own keeps its launcher, engine, program and MCA parameters. The other such options stay only if
/// they are in `typed`, which the user has entered.
std::string removePrograms(Plan& plan, bool isOwn = false, const Settings& typed = {});

} // namespace mpilens
