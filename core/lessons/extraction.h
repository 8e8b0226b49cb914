// Unpacks submissions into ordinary files. No name from a submission is used as a path without being cleaned.
#pragma once

#include "core/lessons/marks.h"

namespace mpilens::lessons
{

/// Letters, digits and hyphens only: "ada-lovelace".
std::string fileNameFrom(std::string_view text);

/// Writes the runs and plots of each readable file to a new folder inside `folder`, and returns the number of folders.
/// Throws InputError or RunError.
std::size_t extractSubmissions(const Marks& marks, const std::string& folder);

} // namespace mpilens::lessons
