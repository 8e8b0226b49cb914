// Puts a working engine on a site, and proves that it works. Everything here blocks, and throws RunError.
#pragma once

#include "core/launch/hosts/sitefacts.h"

#include <functional>

namespace mpilens
{

/// It is false for srun outside an allocation, which would wait in the queue.
bool canTryRanks(const SiteFacts& facts);

/// Runs a short ping-pong on the site's own node, and describes the result.
std::string tryTwoRanks(const Site& site, const Settings& launcher, const SiteFacts& facts);

/// Keeps an engine that works there, or else copies the local one, or else builds one. It sets `facts.program`, and
/// describes what it did.
std::string installEngine(const Site& site, const Settings& launcher, SiteFacts& facts, bool mustBuild,
                          const std::function<void(const std::string&)>& progress);

} // namespace mpilens
