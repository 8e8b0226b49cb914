// Writes small schedules as JSON text.
#pragma once

#include "core/base/error.h"
#include "core/schedule/read/reader.h"
#include "tests/support/program.h"

#include <gmock/gmock.h>

namespace mpilens::schedule
{

using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;

inline std::string scheduleText(const std::string& jobs, int version = 3)
{
    return fmt::format(
        R"({{"tag":"KRONOS-KSCHEDULE-MAGIC","version":{},"created":"2026-01-01T00:00:00Z","jobs":[{}]}})", version,
        jobs);
}

/// `more` is further members, each followed by a comma.
inline std::string jobText(int ranks, const std::string& kernels, const std::string& more = "")
{
    return fmt::format(R"({{{}"metadata":{{}},"num_procs":{},"frames":[[{}]]}})", more, ranks, kernels);
}

inline std::string compositeText(const std::string& jobs, const std::string& more = "")
{
    return fmt::format(R"({{{}"metadata":{{}},"job_class":"composite","config_params":{{}},"jobs":[{}]}})", more, jobs);
}

inline std::string cpuText(double flops)
{
    return fmt::format(R"({{"name":"cpu","flops":{}}})", flops);
}

inline std::string mpiText(Count broadcasts, double broadcastKib, Count messages, double messageKib)
{
    return fmt::format(R"({{"name":"mpi","n_collective":{},"kb_collective":{},"n_pairwise":{},"kb_pairwise":{}}})",
                       broadcasts, broadcastKib, messages, messageKib);
}

inline std::string readText(Count reads, double kib)
{
    return fmt::format(R"({{"name":"file-read","n_read":{},"kb_read":{},"mmap":false}})", reads, kib);
}

inline Schedule parsed(const std::string& jobs)
{
    return readSchedule(scheduleText(jobs), "test");
}

inline std::string twoJobsPath()
{
    return test::fixture("schedule/serial-and-wide.kschedule");
}

inline std::string roundProfilePath()
{
    return test::fixture("schedule/profile-v1.json");
}

/// Empty if the action is not refused.
template <typename Action>
std::string refusalOf(Action action)
{
    try {
        action();
        return "";
    } catch (const InputError& error) {
        return error.what();
    }
}

} // namespace mpilens::schedule
