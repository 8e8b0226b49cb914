// What /proc and /sys say of this rank's node. `root` stands in for "/" in the tests.
#pragma once

#include "core/result/environment.h"

#include <filesystem>

namespace mpilens
{

/// In the order of their names; none if the folder is absent.
std::vector<std::filesystem::path> entriesOf(const std::filesystem::path& folder);

std::string processorName(const std::filesystem::path& root = "/");
std::vector<Cache> cachesOf(int cpu);
/// What a pool of buffers must exceed to miss every cache.
Bytes lastCacheBytesOf(const std::vector<Cache>& caches);
/// See Placement::domains.
std::map<std::string, int> domainsHolding(const std::vector<int>& cpus, const std::filesystem::path& root = "/");
/// RDMA devices with an active port.
std::vector<std::string> activeFabrics();

/// The kernel's estimate, or what is left in the tightest of this process's control groups, which is how batch systems
/// cap a job.
Bytes freeMemory(const std::filesystem::path& root = "/");

} // namespace mpilens
