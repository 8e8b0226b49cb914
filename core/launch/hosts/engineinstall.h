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

/// Says what is being done, and which share of the installation is over.
using InstallProgress = std::function<void(const std::string& activity, double fraction)>;

/// Keeps an engine that loads the site's MPI library, or else copies the local one, or else builds one. It updates
/// `facts`, and describes what it did.
std::string installEngine(const Site& site, const Settings& launcher, SiteFacts& facts, bool mustBuild,
                          const InstallProgress& progress);

constexpr const char* recorderFileName = "libmpilens-recorder.so";
/// The path of the recorder that was installed with this engine at the site; empty if there is none.
std::string recorderBeside(const Site& site, const std::string& engine);

} // namespace mpilens
