#include "core/base/cpus.h"

#include "core/base/text.h"
#include "core/result/environment.h"

#include <fmt/format.h>

#include <fstream>
#include <set>

namespace mpilens
{

std::string systemValue(const std::filesystem::path& file, std::string_view prefix)
{
    std::ifstream stream(file);
    for (std::string line; std::getline(stream, line);)
        if (line.starts_with(prefix))
            return std::string(
                trimmed(line.substr(std::min(line.find_first_not_of(" \t:", prefix.size()), line.size()))));
    return {};
}

std::filesystem::path cpuFolder(int cpu)
{
    return fmt::format("/sys/devices/system/cpu/cpu{}", cpu);
}

std::vector<int> allowedCpus()
{
    const auto allowed = parseCpuList(systemValue("/proc/self/status", "Cpus_allowed_list"));
    // The mask of an unbound process also names CPUs that could be plugged in.
    std::vector<int> usable;
    std::ranges::set_intersection(allowed, onlineCpus(), std::back_inserter(usable));
    return usable;
}

std::vector<int> onlineCpus()
{
    return parseCpuList(systemValue("/sys/devices/system/cpu/online"));
}

std::vector<int> coresOf(const std::vector<int>& cpus)
{
    std::set<int> cores;
    for (const int cpu : cpus) {
        const auto siblings = parseCpuList(systemValue(cpuFolder(cpu) / "topology/thread_siblings_list"));
        cores.insert(siblings.empty() ? cpu : siblings.front());
    }
    return {cores.begin(), cores.end()};
}

} // namespace mpilens
