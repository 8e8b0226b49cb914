// This process's CPUs and cores, from /proc and /sys.
#pragma once

#include <filesystem>
#include <span>
#include <vector>

namespace mpilens
{

/// Linux's CPU list notation: "0-3,8".
std::string formatCpuList(std::span<const int> cpus);
/// Empty if the text is not such a list.
std::vector<int> parseCpuList(std::string_view text);

/// The rest of a system file's first line that starts with `prefix`; empty if there is none, or no such file.
std::string systemValue(const std::filesystem::path& file, std::string_view prefix = {});

std::filesystem::path cpuFolder(int cpu);
std::vector<int> allowedCpus();
std::vector<int> onlineCpus();

/// The cores that these CPUs belong to, each named by its lowest CPU.
std::vector<int> coresOf(const std::vector<int>& cpus);

} // namespace mpilens
