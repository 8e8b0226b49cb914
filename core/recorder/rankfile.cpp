#include "core/recorder/rankfile.h"

#include "core/recorder/mpilibrary.h"

#include <link.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cinttypes>
#include <cstdlib>
#include <cstring>
#include <initializer_list>
#include <utility>

namespace mpilens::recorder
{
namespace
{

const char* variable(const char* name)
{
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

/// Whether a variable may make ranks on one host use the network.
bool avoidsSharedMemory()
{
    for (const char* name : {"OMPI_MCA_btl", "UCX_TLS"}) {
        const char* list = variable(name);
        const bool isListed = std::strstr(list, "vader") != nullptr || std::strstr(list, "sm") != nullptr ||
                              std::strstr(list, "shm") != nullptr || std::strstr(list, "all") != nullptr;
        if (list[0] != '\0' && isListed == (list[0] == '^'))
            return true;
    }
    return std::strcmp(variable("I_MPI_FABRICS"), "ofi") == 0 || variable("MPIR_CVAR_NOLOCAL")[0] != '\0';
}

void printText(std::FILE* file, const char* before, const char* text)
{
    std::fprintf(file, "%s\"", before);
    for (; text != nullptr && *text != '\0'; ++text)
        if (static_cast<unsigned char>(*text) < ' ' || *text == '"' || *text == '\\')
            std::fprintf(file, "\\u%04x", *text);
        else
            std::fputc(*text, file);
    std::fputc('"', file);
}

/// Only integers are written, since the program may have chosen a locale with a decimal comma.
void printNumbers(std::FILE* file, const char* before, std::initializer_list<Count> numbers)
{
    for (const Count number : numbers)
        std::fprintf(file, "%s%" PRId64, std::exchange(before, ","), number);
    std::fputc(']', file);
}

} // namespace

void RankFile::prepare(int rank, int ranks)
{
    m_rank = rank;
    m_ranks = ranks;
    m_started = std::time(nullptr);
    m_avoidsSharedMemory = avoidsSharedMemory();
    gethostname(m_host.data(), m_host.size() - 1);
    int length = 0;
    mpi.getLibraryVersion(m_library.data(), &length);
    m_library[std::strcspn(m_library.data(), "\n,")] = '\0';
    // The program may change its working directory later.
    const char* folder = variable("MPILENS_RECORDING")[0] != '\0' ? variable("MPILENS_RECORDING") : "mpilens-recording";
    mkdir(folder, 0777);
    if (realpath(folder, m_folder.data()) == nullptr)
        std::snprintf(m_folder.data(), m_folder.size(), "%s", folder);
    if (readlink("/proc/self/exe", m_program.data(), m_program.size() - 1) < 0)
        m_program[0] = '\0';
}

int RankFile::indexOfSite(const void* address)
{
    const Site* known = std::find_if(m_sites.data(), m_sites.data() + m_siteCount,
                                     [&](const Site& site) { return site.address == address; });
    if (known != m_sites.data() + m_siteCount)
        return static_cast<int>(known - m_sites.data());
    if (address == nullptr || m_siteCount == std::ssize(m_sites))
        return -1;
    // dladdr would wait for the loader's lock, which a thread that calls MPI_Finalize from a library's destructor
    // holds. The byte before a return address belongs to the call.
    Site& site = m_sites[m_siteCount] = {address, nullptr, reinterpret_cast<std::uintptr_t>(address) - 1};
    const auto findModule = [](dl_phdr_info* module, std::size_t /*size*/, void* wanted) {
        Site& found = *static_cast<Site*>(wanted);
        const std::uintptr_t offset = found.offset - module->dlpi_addr;
        if (std::none_of(module->dlpi_phdr, module->dlpi_phdr + module->dlpi_phnum, [&](const auto& segment) {
                return segment.p_type == PT_LOAD && offset - segment.p_vaddr < segment.p_memsz;
            }))
            return 0;
        found.module = realpath(module->dlpi_name[0] == '\0' ? "/proc/self/exe" : module->dlpi_name, nullptr);
        found.offset = offset;
        return 1;
    };
    return dl_iterate_phdr(findModule, &site) == 0 ? -1 : m_siteCount++;
}

void RankFile::print(std::FILE* file, const Counts& counts, Ticks elapsed, Ending ending)
{
    constexpr std::array endings = {"unknown", "finalize", "abort", "exit"};
    const auto inNanoseconds = [factor = tickClock.nanosecondsPerTick()](Ticks ticks) {
        return static_cast<Nanoseconds>(static_cast<double>(ticks) * factor);
    };
    const Ticks unfinished = counts.threadsInside > 0 ? std::max<Ticks>(elapsed - counts.busySince, 0) : 0;
    std::fprintf(file,
                 R"({"tag":"MPILENS-RECORDING","version":1,"rank":%d,"ranks":%d,"started":%)" PRId64
                 R"(,"ending":"%s","wall_ns":%)" PRId64 R"(,"mpi_ns":%)" PRId64 R"(,"threads":%d,"turns":%)" PRId64
                 R"(,"untracked_requests":%)" PRId64 R"(,"overflowed":%s,"avoids_shared_memory":%s)",
                 m_rank, m_ranks, static_cast<Count>(m_started), endings[static_cast<int>(ending)],
                 inNanoseconds(elapsed), inNanoseconds(counts.inMpi + unfinished), counts.threads, counts.turns,
                 counts.untrackedRequests, counts.overflowed ? "true" : "false",
                 m_avoidsSharedMemory ? "true" : "false");
    printText(file, R"(,"host":)", m_host.data());
    printText(file, R"(,"program":)", m_program.data());
    printText(file, R"(,"mpi":)", m_library.data());
    if (counts.current.call != nullptr) {
        printText(file, R"(,"in_call":[)", counts.current.call);
        printNumbers(file, ",", {indexOfSite(counts.current.site), inNanoseconds(unfinished)});
    }
    std::fputs(R"(,"calls":[)", file);
    for (int index = 0; index < counts.rowCount; ++index) {
        const Row& row = counts.rows[index];
        printText(file, index == 0 ? "[" : ",[", row.origin.call);
        printNumbers(file, ",",
                     {indexOfSite(row.origin.site), row.range, row.ranks, row.calls, inNanoseconds(row.time),
                      inNanoseconds(row.shortest), row.sent.messages, row.sent.bytes, row.received.messages,
                      row.received.bytes, row.duplex, row.blockBytes});
    }
    std::fputs(R"(],"sites":[)", file);
    for (int index = 0; index < m_siteCount; ++index) {
        printText(file, index == 0 ? "[" : ",[", m_sites[index].module);

        printNumbers(file, ",", {static_cast<Count>(m_sites[index].offset)});
    }
    std::fputs(R"(],"peers":[)", file);
    for (int index = 0; index < counts.peerCount; ++index) {
        const Peer& peer = counts.peers[index];
        printNumbers(file, index == 0 ? "[" : ",[",
                     {peer.rank, peer.sent.messages, peer.sent.bytes, peer.received.messages, peer.received.bytes,
                      inNanoseconds(peer.time)});
    }
    Course course = counts.course;
    course.addMpiTime(elapsed - unfinished, elapsed);
    const Course::Slice* last = &course.at(elapsed);
    std::fprintf(file, R"(],"slice_ns":%)" PRId64 R"(,"slices":[)", inNanoseconds(Ticks{1} << course.widthBits));
    for (const Course::Slice* slice = course.slices.data(); slice <= last; ++slice)
        printNumbers(file, slice == course.slices.data() ? "[" : ",[", {inNanoseconds(slice->inMpi), slice->sentBytes});
    std::fputs("]}\n", file);
}

void RankFile::write(const Counts& counts, Ticks elapsed, Ending ending)
{
    // The time and the process keep a second run in the same folder from replacing the first.
    using Path = std::array<char, PATH_MAX + 128>;
    const auto pathOf = [&](const char* prefix) {
        Path path{};
        std::snprintf(path.data(), path.size(), "%s/%srank-%d.%" PRId64 ".%d.jsonl", m_folder.data(), prefix, m_rank,
                      static_cast<Count>(m_started), getpid());
        return path;
    };
    const Path temporary = pathOf(".");
    // The program may have emptied its working directory.
    mkdir(m_folder.data(), 0777);
    std::FILE* file = std::fopen(temporary.data(), "we");
    if (file != nullptr) {
        print(file, counts, elapsed, ending);
        const bool failed = std::ferror(file) != 0;
        if (std::fclose(file) == 0 && !failed && std::rename(temporary.data(), pathOf("").data()) == 0)
            return;
    }
    if (!std::exchange(m_hasFailed, true))
        dprintf(STDERR_FILENO,
                "mpilens: rank %d cannot write its recording to %s on %s: %s. The program keeps running.\n", m_rank,
                m_folder.data(), m_host.data(), std::strerror(errno));
    unlink(temporary.data());
}

} // namespace mpilens::recorder
