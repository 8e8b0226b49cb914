// Writes one rank's line of a recording. docs/file-format.md describes it.
#pragma once

#include "core/recorder/session.h"
#include "core/recorder/tally.h"

#include <mpi.h>

#include <climits>
#include <cstdio>

namespace mpilens::recorder
{

class RankFile
{
public:
    /// Notes what does not change during the run.
    void prepare(int rank, int ranks);
    /// Replaces the file, or leaves it as it was. The first failure is reported on standard error.
    void write(const Counts& counts, Ticks elapsed, Ending ending);

private:
    struct Site {
        const void* address;
        const char* module;
        std::uintptr_t offset;
    };

    void print(std::FILE* file, const Counts& counts, Ticks elapsed, Ending ending);
    int indexOfSite(const void* address);

    int m_rank = 0;
    int m_ranks = 0;
    std::time_t m_started = 0;
    bool m_avoidsSharedMemory = false;
    bool m_hasFailed = false;
    std::array<char, PATH_MAX> m_folder{};
    std::array<char, PATH_MAX> m_program{};
    std::array<char, 256> m_host{};
    std::array<char, MPI_MAX_LIBRARY_VERSION_STRING> m_library{};
    /// They are kept, since a module may be unloaded before the run ends.
    std::array<Site, 8192> m_sites{};
    int m_siteCount = 0;
};

} // namespace mpilens::recorder
