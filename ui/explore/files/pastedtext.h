// Keeps pasted text in a file, so that its run can be read again like any other.
#pragma once

#include "core/view/explore/workspace.h"

#include <string>

namespace mpilens
{

/// Writes a new file among the runs that were given no file name, and returns its path. Throws RunError.
std::string keepPastedText(const std::string& text);

/// "Pasted text 1", with the first number that no open run has.
std::string nextPastedTitle(const Workspace& workspace);

} // namespace mpilens
