// Settings that a launch was given, and that nothing in it read.
#pragma once

#include "core/base/settings.h"
#include "core/result/environment.h"

namespace mpilens
{

struct InertSetting {
    std::string flag;    ///< "--mca" or "--env".
    std::string setting; ///< NAME=VALUE.
    std::string reason;  ///< Follows "because", and ends with what to do.
    /// It chooses or tunes a transport, and messages took a path that has nothing to do with it.
    bool misleads = false;
};

/// `engine` has the engine's options, defaults included. Of the launch's --mca and --env. Only those are listed whose
/// lack of effect follows from the environment.
std::vector<InertSetting> inertSettings(const Settings& launcher, const Settings& engine,
                                        const Environment& environment);

} // namespace mpilens
