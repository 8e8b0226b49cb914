#include "core/engine/survey/hardware.h"

#include "core/base/cpus.h"
#include "core/base/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <limits>

namespace mpilens
{
namespace
{

namespace fs = std::filesystem;

/// The files in which one version of control groups states a group's memory.
struct MemoryFiles {
    const char* folder;
    const char* limit;
    const char* usage;
    const char* statPrefix;
};

Bytes memoryLeftIn(const fs::path& root, fs::path group, const MemoryFiles& files)
{
    Bytes left = std::numeric_limits<Bytes>::max();
    for (;; group = group.parent_path()) {
        const fs::path folder = root / files.folder / group.relative_path();
        const auto valueOf = [&](const char* file, const std::string& key = {}) {
            return parseNumber(systemValue(folder / file, key));
        };
        // The page cache counts as used, but the kernel gives it up on demand.
        double used = valueOf(files.usage).value_or(0);
        for (const char* key : {"inactive_file ", "active_file "})
            used -= valueOf("memory.stat", files.statPrefix + std::string(key)).value_or(0);
        // Version 1 writes "no limit" as nearly 2^63.
        if (const auto limit = valueOf(files.limit); limit && *limit < 0x1p62)
            left = std::min(left, static_cast<Bytes>(std::clamp(*limit - used, 0.0, *limit)));
        if (!group.has_relative_path())
            return left;
    }
}

} // namespace

std::vector<fs::path> entriesOf(const fs::path& folder)
{
    std::error_code absent;
    std::vector<fs::path> entries(fs::directory_iterator(folder, absent), fs::directory_iterator{});
    std::ranges::sort(entries);
    return entries;
}

std::string processorName(const fs::path& root)
{
    const auto field = [&](const char* name) { return systemValue(root / "proc/cpuinfo", name); };
    // arm64 gives only numbers, which the kernel's cputype.h names. POWER has the field "cpu".
    static const std::map<std::string, std::string> armCores = {
        {"0x41 0xd0c", "Arm Neoverse N1"}, {"0x41 0xd40", "Arm Neoverse V1"},  {"0x41 0xd49", "Arm Neoverse N2"},
        {"0x41 0xd4f", "Arm Neoverse V2"}, {"0x43 0x0af", "Cavium ThunderX2"}, {"0x46 0x001", "Fujitsu A64FX"}};
    if (field("CPU implementer").empty())
        return field("model name").empty() ? field("cpu\t") : field("model name");
    const auto known = armCores.find(field("CPU implementer") + ' ' + field("CPU part"));
    return known != armCores.end()
               ? known->second
               : fmt::format("Arm implementer {}, part {}", field("CPU implementer"), field("CPU part"));
}

std::vector<Cache> cachesOf(int cpu)
{
    std::vector<Cache> caches;
    for (const auto& entry : entriesOf(cpuFolder(cpu) / "cache")) {
        const auto level = parseNumber(systemValue(entry / "level"));
        const auto bytes = parseBytes(systemValue(entry / "size"));
        if (level && bytes && systemValue(entry / "type") != "Instruction")
            caches.push_back({static_cast<int>(*level), *bytes});
    }
    return caches;
}

Bytes lastCacheBytesOf(const std::vector<Cache>& caches)
{
    // Many arm64 systems do not list the cache that their cores share. Grace's has 114 MiB.
    constexpr Bytes assumedBytes = 128 * mebibyte;
    if (caches.empty())
        return assumedBytes;
    return caches.back().level >= 3 ? caches.back().bytes : std::max(caches.back().bytes, assumedBytes);
}

std::map<std::string, int> domainsHolding(const std::vector<int>& cpus, const fs::path& root)
{
    std::map<std::string, int> domains;
    if (cpus.empty())
        return domains;
    const auto add = [&](const std::string& level, const fs::path& list) {
        if (const auto members = parseCpuList(systemValue(list)); !members.empty())
            domains[level] = std::ranges::includes(members, cpus) ? members.front() : -1;
    };
    const fs::path folder = root / cpuFolder(cpus.front()).relative_path();
    add("socket", folder / "topology/core_siblings_list");
    for (const auto& cache : entriesOf(folder / "cache"))
        if (const std::string level = systemValue(cache / "level"); level == "2" || level == "3")
            add(fmt::format("l{}cache", level), cache / "shared_cpu_list");
    for (const auto& entry : entriesOf(folder))
        if (entry.filename().string().starts_with("node"))
            add("numa", entry / "cpulist");
    return domains;
}

std::vector<std::string> activeFabrics()
{
    std::vector<std::string> fabrics;
    for (const auto& device : entriesOf("/sys/class/infiniband"))
        for (const auto& port : entriesOf(device / "ports"))
            if (systemValue(port / "state").ends_with("ACTIVE"))
                fabrics.push_back(fmt::format("{} {}", device.filename().string(), systemValue(port / "rate")));
    return fabrics;
}

Bytes freeMemory(const fs::path& root)
{
    Bytes free =
        parseBytes(systemValue(root / "proc/meminfo", "MemAvailable")).value_or(std::numeric_limits<Bytes>::max());
    std::ifstream groups(root / "proc/self/cgroup");
    for (std::string line; std::getline(groups, line);) {
        // NUMBER:CONTROLLERS:PATH, with no controllers in version 2.
        const auto fields = split(line, ':');
        if (fields.size() < 3)
            continue;
        const fs::path group = joined(std::span(fields).subspan(2), ":");
        if (fields[1].empty())
            free = std::min(free, memoryLeftIn(root, group, {"sys/fs/cgroup", "memory.max", "memory.current", ""}));
        else if (std::ranges::count(split(fields[1], ','), "memory") > 0)
            free = std::min(free, memoryLeftIn(root, group,
                                               {"sys/fs/cgroup/memory", "memory.limit_in_bytes",
                                                "memory.usage_in_bytes", "total_"}));
    }
    return free;
}

} // namespace mpilens
