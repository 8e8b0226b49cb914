// What the engine reads from /proc and /sys, on made-up machines.
#include "core/engine/survey/hardware.h"
#include "tests/support/program.h"

#include <gmock/gmock.h>

namespace mpilens
{

TEST(Hardware, FreeMemoryIsWhatIsLeftInTheTightestControlGroupOfEitherVersion)
{
    const test::Sandbox root;
    root.write("proc/meminfo", "MemAvailable:    1000000 kB\n");
    root.write("proc/self/cgroup", "4:cpu,memory:/slurm/job/step\n3:cpuset:/other\n");
    root.write("sys/fs/cgroup/memory/slurm/job/step/memory.limit_in_bytes", "9223372036854771712\n");
    EXPECT_EQ(freeMemory(root.path("")), 1'024'000'000);
    root.write("sys/fs/cgroup/memory/slurm/job/memory.limit_in_bytes", "8000\n");
    root.write("sys/fs/cgroup/memory/slurm/job/memory.usage_in_bytes", "5000\n");
    root.write("sys/fs/cgroup/memory/slurm/job/memory.stat",
               "inactive_file 1\ntotal_inactive_file 700\ntotal_active_file 300\n");
    EXPECT_EQ(freeMemory(root.path("")), 4000);

    root.write("proc/self/cgroup", "0::/job/step\n");
    root.write("sys/fs/cgroup/job/step/memory.max", "max\n");
    root.write("sys/fs/cgroup/job/memory.max", "9000\n");
    root.write("sys/fs/cgroup/job/memory.current", "3000\n");
    root.write("sys/fs/cgroup/job/memory.stat", "inactive_file 400\nactive_file 100\n");
    EXPECT_EQ(freeMemory(root.path("")), 6500);
}

TEST(Hardware, TheProcessorIsNamedOnArmAndPowerToo)
{
    const test::Sandbox root;
    for (const auto& [cpuinfo, name] :
         {std::pair{"cpu family\t: 6\nmodel name\t: AMD EPYC 7763\n", "AMD EPYC 7763"},
          {"CPU implementer\t: 0x41\nCPU part\t: 0xd4f\n", "Arm Neoverse V2"},
          {"CPU implementer\t: 0xc0\nCPU part\t: 0xac3\n", "Arm implementer 0xc0, part 0xac3"},
          {"processor\t: 0\ncpu\t\t: POWER9, altivec supported\n", "POWER9, altivec supported"}}) {
        root.write("proc/cpuinfo", cpuinfo);
        EXPECT_EQ(processorName(root.path("")), name);
    }
}

TEST(Hardware, ASharedCacheThatIsNotListedIsAssumed)
{
    EXPECT_EQ(lastCacheBytesOf({{1, 64 * 1024}, {2, mebibyte}}), 128 * mebibyte);
    EXPECT_EQ(lastCacheBytesOf({{2, mebibyte}, {3, 32 * mebibyte}}), 32 * mebibyte);
}

TEST(Hardware, AMaskIsWithinADomainOrSpansSeveral)
{
    const test::Sandbox root;
    const std::string cpu = "sys/devices/system/cpu/cpu6/";
    root.write(cpu + "topology/core_siblings_list", "4-7,12-15\n");
    root.write(cpu + "node3/cpulist", "6-7,14-15\n");
    root.write(cpu + "cache/index2/level", "2\n");
    root.write(cpu + "cache/index2/shared_cpu_list", "6,14\n");
    using Domains = std::map<std::string, int>;
    EXPECT_EQ(domainsHolding({6, 7}, root.path("")), (Domains{{"l2cache", -1}, {"numa", 6}, {"socket", 4}}));
    EXPECT_EQ(domainsHolding({6, 8}, root.path("")), (Domains{{"l2cache", -1}, {"numa", -1}, {"socket", -1}}));
}

} // namespace mpilens
