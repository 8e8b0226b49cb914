#include "core/engine/world.h"

#include "core/base/error.h"

#include <boost/mpi/collectives/all_reduce.hpp>
#include <boost/mpi/collectives/broadcast.hpp>
#include <boost/mpi/collectives/gather.hpp>
#include <boost/mpi/environment.hpp>
#include <boost/serialization/string.hpp>
#include <boost/serialization/vector.hpp>

namespace mpilens
{

template <typename Archive>
void serialize(Archive& archive, BatchRequest& request, unsigned /*version*/)
{
    archive & request.kind & request.series & request.bytes & request.repetitions & request.warmUps;
}

struct World::Boost {
    boost::mpi::environment environment{false};
    boost::mpi::communicator world;
};

World::World() : m_boost(std::make_unique<Boost>()), m_rank(m_boost->world.rank()), m_size(m_boost->world.size())
{
    // Boost asks for error codes, which the timed loops do not look at: a failed call must end the run.
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_ARE_FATAL);
}

World::~World() = default;

Communicator World::split(int colour, int key) const
{
    auto part =
        std::make_shared<boost::mpi::communicator>(m_boost->world.split(colour < 0 ? MPI_UNDEFINED : colour, key));
    if (colour < 0)
        return {};
    MPI_Comm_set_errhandler(*part, MPI_ERRORS_ARE_FATAL);
    return {*part, part->rank(), part->size(), part};
}

void World::barrier() const
{
    m_boost->world.barrier();
}

void World::broadcast(std::vector<BatchRequest>& requests) const
{
    boost::mpi::broadcast(m_boost->world, requests, 0);
}

void World::broadcast(std::string& text) const
{
    boost::mpi::broadcast(m_boost->world, text, 0);
}

std::vector<double> World::maxima(const std::vector<double>& values) const
{
    std::vector<double> greatest(values.size());
    boost::mpi::all_reduce(m_boost->world, values.data(), static_cast<int>(values.size()), greatest.data(),
                           boost::mpi::maximum<double>());
    return greatest;
}

std::vector<double> World::sums(const std::vector<double>& values) const
{
    std::vector<double> totals(values.size());
    boost::mpi::all_reduce(m_boost->world, values.data(), static_cast<int>(values.size()), totals.data(),
                           std::plus<double>()); // NOLINT(*-transparent-functors): Boost maps only this type to MPI_SUM
    return totals;
}

std::vector<std::string> World::gather(const std::string& text) const
{
    std::vector<std::string> texts;
    boost::mpi::gather(m_boost->world, text, texts, 0);
    return texts;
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
    m_boost->world.abort(status);
    std::abort();
}

} // namespace mpilens
