// Opens a result file.
#pragma once

#include "core/result/run.h"

namespace mpilens
{

/// Throws InputError naming the file and the cause.
Run openRun(const std::string& path);

} // namespace mpilens
