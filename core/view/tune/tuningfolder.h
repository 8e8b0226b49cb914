// Writes a finished tuning's folder: the rules, env.sh, mca-params.conf and report.txt.
#pragma once

#include "core/analysis/tuning/tuning.h"

namespace mpilens::tuning
{

/// For any POSIX shell to read with ".".
std::string environmentScript(const Tuning& tuning);
/// For one of Open MPI's files of parameters.
std::string parameterFragment(const Tuning& tuning);

/// Throws InputError or RunError.
void writeTuningFolder(const Tuning& tuning);

} // namespace mpilens::tuning
