#include "core/engine/world.h"

#include "core/base/error.h"

#include <chrono>

namespace mpilens
{

// boost::mpi::environment is not used: in Boost 1.88 it frees a predefined datatype, at which MPICH aborts.
World::World(bool withThreads)
{
    const auto start = std::chrono::steady_clock::now();
    if (int provided = 0; withThreads)
        MPI_Init_thread(nullptr, nullptr, MPI_THREAD_MULTIPLE, &provided);
    else
        MPI_Init(nullptr, nullptr);
    m_startUpSeconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    // The timed loops do not look at error codes, so a failed call must end the run.
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_ARE_FATAL);
    MPI_Comm_rank(MPI_COMM_WORLD, &m_rank);
    MPI_Comm_size(MPI_COMM_WORLD, &m_size);
}

World::~World()
{
    MPI_Finalize();
}

std::string World::firstError(const std::string& error) const
{
    if (maxima({static_cast<double>(error.size())}).front() == 0)
        return {};
    std::string first;
    for (const auto& text : gather(error))
        first = first.empty() ? text : first;
    broadcast(first);
    return first;
}

void World::refuseIfAny(const std::string& reason) const
{
    if (const std::string first = firstError(reason); !first.empty())
        throw InputError("{}", first);
}

void World::abort(int status) const
{
    MPI_Abort(MPI_COMM_WORLD, status);
    std::abort();
}

} // namespace mpilens
