// Runs a script at a site with the user's own input and output, byte for byte.
#pragma once

#include "core/launch/hosts/site.h"

#include <functional>

class QProcess;

namespace mpilens
{

struct PassedStreams {
    int input = -1; ///< A descriptor that is copied to the script's descriptor 3; negative for none.
    std::function<void(std::string_view bytes, bool isStandardError)> write;
    std::function<void()> meanwhile; ///< It is called many times a second.
    std::function<bool()> isDone;    ///< Without an input, descriptor 3 stays open until this returns true.
};

/// Starts the script in a process group of its own, so that Ctrl-C reaches only this program. Throws RunError.
void startScript(QProcess& process, const Site& site, const std::string& script);

/// Blocks until the script ends. What a login prints before it is left out. Returns the exit status, or sshFailed.
int passThrough(const Site& site, const std::string& script, const PassedStreams& streams);

} // namespace mpilens
