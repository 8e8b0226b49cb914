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
    /// It chooses or tunes a transport, and messages took a path that the user did not choose.
    bool misleads = false;
    /// It only rules something out or silences a warning, as sites do for whichever transport is used.
    bool isPrecaution = false;
};

/// `engine` has the engine's options, defaults included. Of the launch's --mca and --env. Only those are listed whose
/// lack of effect follows from the environment.
std::vector<InertSetting> inertSettings(const Settings& launcher, const Settings& engine,
                                        const Environment& environment);

} // namespace mpilens
