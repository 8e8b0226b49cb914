// Open MPI accepts any MCA parameter, and silently ignores those that it does not know or cannot apply.
#pragma once

#include "core/launch/hosts/sitefacts.h"

namespace mpilens
{

/// Throws InputError for a name that the site's ompi_info does not list, with the nearest that it does, or for a value
/// that the parameter cannot take. Nothing is checked if ompi_info gave no list.
void requireKnownParameters(const Settings& launcher, const SiteFacts& facts);

/// The NAME=VALUE of --mca, and of the parameters without which those would have no effect. Throws InputError for one
/// that cannot be made to work.
std::vector<std::string> effectiveParameters(const Settings& launcher, const SiteFacts& facts, bool lacksCores);

} // namespace mpilens
