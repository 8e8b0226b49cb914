// Puts a working engine on a site, and proves that it works. Everything here blocks, and throws RunError.
#pragma once

#include "core/launch/hosts/sitefacts.h"

#include <functional>

namespace mpilens
{

/// Not with srun outside an allocation, where it would wait in the queue.
bool canTryRanks(const SiteFacts& facts);

/// A short ping-pong on the site's own node. Says what it found.
std::string tryTwoRanks(const Site& site, const Settings& launcher, const SiteFacts& facts);

/// Keeps an engine that works, else copies ours, else builds one. Sets `facts.program`, and says what it did.
std::string installEngine(const Site& site, const Settings& launcher, SiteFacts& facts, bool mustBuild,
                          const std::function<void(const std::string&)>& progress);

} // namespace mpilens
