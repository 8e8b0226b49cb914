// The script that asks a site what it has. sitefacts.cpp interprets the answers.
#pragma once

#include "core/base/settings.h"
#include "core/launch/hosts/site.h"

namespace mpilens
{

/// Each line KEY=VALUE that the script prints adds a value, unless that is empty. It blocks, and throws RunError.
Settings askSite(const Site& site, const Settings& launcher);

} // namespace mpilens
