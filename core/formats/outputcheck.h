// Keeps a command from writing over a file that it reads or runs.
#pragma once

#include "core/base/settings.h"

namespace mpilens
{

/// Throws InputError if `output` is one of `inputs` under any name, through a symbolic or a hard link too. An input may
/// be "-" for standard input, or a folder of results. An output that is no regular file yet is never refused.
void requireOutputIsNoInput(const std::string& output, std::span<const std::string> inputs);

/// The files on this machine that a launch with these options reads or runs: the hostfile, the engine, the program, the
/// launcher and mpilens itself.
std::vector<std::string> launchInputs(const Settings& options);

} // namespace mpilens
