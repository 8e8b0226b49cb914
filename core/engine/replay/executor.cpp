#include "core/engine/replay/executor.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/engine/machine.h"

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cstring>
#include <filesystem>

namespace mpilens::schedule
{
namespace
{

[[gnu::noinline]] void compute(Count iterations)
{
    volatile double factor = 1.1;
    volatile double term = 0.9;
    volatile double sum = 0;
    for (Count done = 0; done < iterations; ++done)
        sum = sum + factor * term;
}

/// Mapped directly, since malloc may hand back pages that are already there.
void fillMemory(Bytes bytes)
{
    if (bytes == 0)
        return;
    void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        throw std::system_error(errno, std::generic_category(), "cannot allocate a memory kernel's memory");
    std::memset(memory, 1, bytes);
    munmap(memory, bytes);
}

/// Empty if this rank can work in the folder, where the ranks of its host need `needed` bytes.
std::string scratchRefusal(const std::string& folder, const std::string& host, double needed, Count files)
{
    std::error_code error;
    if (!std::filesystem::is_directory(folder, error) || access(folder.c_str(), W_OK | X_OK) != 0)
        return fmt::format("{} on {} is not a folder that you may write to. Name one with --scratch.", folder, host);
    if (const auto room = static_cast<double>(std::filesystem::space(folder, error).available); needed > room)
        return fmt::format("{} of disk are needed in {} on {}, which has {} free. Scale the work down, or name another "
                           "--scratch.",
                           formatRoughBytes(needed), folder, host, formatRoughBytes(room));
    constexpr rlim_t takenByMpi = 200;
    if (rlimit limit{}; getrlimit(RLIMIT_NOFILE, &limit) == 0 && files + takenByMpi > limit.rlim_max)
        return fmt::format("a kernel writes {} files on each rank, and {} may be open on {}. Scale the work down.",
                           files, limit.rlim_max, host);
    return {};
}

void requireScratch(const World& world, const Footprint& footprint, const std::string& folder)
{
    const std::string host = hostName();
    MPI_Comm node = MPI_COMM_NULL;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    double needed = footprint.disk();
    MPI_Allreduce(MPI_IN_PLACE, &needed, 1, MPI_DOUBLE, MPI_SUM, node);
    MPI_Comm_free(&node);
    world.refuseIfAny(scratchRefusal(folder, host, needed, footprint.files));
}

} // namespace

Executor::Executor(const World& world, const Footprint& footprint, const std::string& folder) : m_world(world)
{
    std::error_code unusable;
    const std::string scratch = folder.empty() ? std::filesystem::temp_directory_path(unusable).string() : folder;
    requireMemory(world, static_cast<Bytes>(std::min(footprint.memory(), 0x1p52)), 1,
                  "Scale the work down, or put fewer ranks on a host.");
    requireScratch(world, footprint, scratch);
    m_buffer.assign(std::max<Bytes>(footprint.buffer, 1), 'k');
    m_scratch.emplace(scratch, footprint);
}

double Executor::run(const Work& work, const Assignment& assign)
{
    const Count calls = assign.calls.of(m_world.rank());
    const double start = Clock::now();
    if (work.action == Action::Compute)
        compute(work.count);
    else if (work.action == Action::Communicate)
        communicate(work);
    else if (work.action == Action::Write)
        write(work, assign);
    else if (work.action == Action::MakeFolders)
        m_scratch->makeFolders(calls);
    else if (work.action == Action::FillMemory)
        fillMemory(work.bytes);
    else if (work.reads() && work.count > 0)
        m_scratch->read(work.action, work.readsFor(calls), std::span(m_buffer).first(work.readBytes()));
    const double seconds = Clock::now() - start;
    m_scratch->release();
    return seconds;
}

void Executor::communicate(const Work& work)
{
    const int ranks = m_world.size();
    if (ranks == 1)
        return;
    const auto rootStep = static_cast<int>(rankStride % ranks);
    int root = 0;
    for (Count done = 0; done < work.count; ++done) {
        root = (root + rootStep) % ranks;
        MPI_Bcast(m_buffer.data(), static_cast<int>(work.bytes), MPI_BYTE, root, MPI_COMM_WORLD);
    }
    send(ranks, work.messages, work.messageBytes);
}

double Executor::stream(Count messages, Bytes bytes)
{
    const double start = Clock::now();
    send(2, messages, bytes);
    return Clock::now() - start;
}

void Executor::send(int ranks, Count messages, Bytes bytes)
{
    PairSequence pairs(ranks);
    const auto count = static_cast<int>(bytes);
    for (Count done = 0; done < messages; ++done) {
        const auto [sender, receiver] = pairs.next();
        if (sender == m_world.rank())
            MPI_Send(m_buffer.data(), count, MPI_BYTE, receiver, 0, MPI_COMM_WORLD);
        else if (receiver == m_world.rank())
            MPI_Recv(m_buffer.data(), count, MPI_BYTE, sender, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
}

void Executor::write(const Work& work, const Assignment& assign)
{
    const double start = Clock::now();
    m_scratch->create(assign.files.of(m_world.rank()));
    const double created = Clock::now();
    m_scratch->write(assign.calls.of(m_world.rank()), std::span(m_buffer).first(work.bytes));
    const double written = Clock::now();
    m_scratch->flush();
    m_flushSeconds = created - start + Clock::now() - written;
}

} // namespace mpilens::schedule
