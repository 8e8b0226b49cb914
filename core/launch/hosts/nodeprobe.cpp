#include "core/launch/hosts/nodeprobe.h"

#include "core/base/text.h"
#include "core/launch/failure.h"
#include "core/launch/hosts/shell.h"

#include <fmt/format.h>

namespace mpilens
{

std::vector<std::string> silentNodes(const Site& site, const std::vector<std::string>& nodes)
{
    // xargs gives up at ssh's status for a failure.
    const auto result = runScript(site, fmt::format(R"(printf '%s\n' {} | timeout 30 xargs -P 64 -n 1 sh -c \
    'ssh -n -o BatchMode=yes -o ConnectTimeout=4 -- "$0" true; exit 0')",
                                                    shellCommand(nodes)));
    constexpr int timedOut = 124;
    const auto silent = deadNodesIn(split(result.err, '\n'));
    return silent.size() < nodes.size() && result.status != timedOut ? silent : std::vector<std::string>();
}

} // namespace mpilens
