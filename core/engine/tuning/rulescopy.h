// Open MPI reads its rules on every node, and silently does without them where the file is missing. While they are
// being checked, a node that cannot read them gets a copy. See fileCopyPrefix.
#pragma once

#include <optional>

namespace mpilens::tuning
{

/// Call it before MPI starts. Returns whether this process needs a copy, or nothing if no rules are being checked.
std::optional<bool> provideRulesFiles();

} // namespace mpilens::tuning
