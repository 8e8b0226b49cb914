// Finds the dead node after a launch whose launcher did not name it.
#pragma once

#include "core/launch/hosts/site.h"

namespace mpilens
{

/// The nodes that ssh cannot connect to from the site. If that is all of them, the site merely does not allow it.
/// It blocks, and throws RunError.
std::vector<std::string> silentNodes(const Site& site, const std::vector<std::string>& nodes);

} // namespace mpilens
