#include "core/base/cpus.h"

#include "core/base/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <set>

namespace mpilens
{

std::string formatCpuList(std::span<const int> cpus)
{
    std::vector<std::string> ranges;
    for (std::size_t first = 0, last = 0; first < cpus.size(); first = ++last) {
        while (last + 1 < cpus.size() && cpus[last + 1] == cpus[last] + 1)
            ++last;
        ranges.push_back(first == last ? std::to_string(cpus[first]) : fmt::format("{}-{}", cpus[first], cpus[last]));
    }
    return joined(ranges, ",");
}

std::vector<int> parseCpuList(std::string_view text)
{
    constexpr int cpuLimit = 8192; // The most that Linux can be built for.
    std::vector<int> cpus;
    for (const auto& range : split(text, ',')) {
        const auto ends = split(range, '-');
        const auto first = parseNumber(ends.front());
        const auto last = parseNumber(ends.back());
        if (!first || !last || *last >= cpuLimit || *first > *last || (!cpus.empty() && *first <= cpus.back()))
            return {};
        for (int cpu = static_cast<int>(*first); cpu <= *last; ++cpu)
            cpus.push_back(cpu);
    }
    return cpus;
}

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
