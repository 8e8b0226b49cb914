// Runs a script at a site and waits for it. Cancelling a BackgroundTask ends its wait with a RunError.
#pragma once

#include "core/launch/hosts/site.h"

#include <QByteArray>

#include <functional>

namespace mpilens
{

/// Set for ssh's askpass program, which is mpilens itself.
constexpr const char* askpassVariable = "MPILENS_ASKPASS";

/// Gets all the text so far, whenever it has grown.
using TextSoFar = std::function<void(const std::string&)>;

/// Logs in unless a shared connection is up. ssh asks its questions on the terminal, or in a dialog when this program
/// has windows. What else it says, such as a banner or a code to enter in a browser, goes to standard error at once, or
/// in a program with windows to `instructions`. Throws RunError naming the cause.
void connectTo(const Site& site, const TextSoFar& instructions = {});

struct ScriptResult {
    int status = 0;
    std::string out;
    std::string err;
};

enum class Interruption { Allowed, Deferred };

/// `input` is on the script's descriptor 3. If it is empty, that descriptor stays open and gets the heartbeat that
/// supervised() needs. Throws RunError if the connection or the site's set-up fails.
ScriptResult runScript(const Site& site, const std::string& script, const QByteArray& input = {},
                       Interruption interruption = Interruption::Allowed, const TextSoFar& output = {});

/// The path of a file that is installed with this program, relative to the program's folder.
std::string besideProgram(const std::string& name);

} // namespace mpilens
