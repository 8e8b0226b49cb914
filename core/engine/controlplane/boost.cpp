// The control plane on Boost.MPI. No other file uses that library.
#include "core/engine/world.h"

#include <boost/mpi/collectives/all_reduce.hpp>
#include <boost/mpi/collectives/broadcast.hpp>
#include <boost/mpi/collectives/gather.hpp>
#include <boost/serialization/string.hpp>
#include <boost/serialization/vector.hpp>

namespace mpilens
{

template <typename Archive>
void serialize(Archive& archive, BatchRequest& request, unsigned /*version*/)
{
    archive & request.kind & request.series & request.bytes & request.repetitions & request.warmUps &
        request.expectedSeconds & request.window;
}

std::string World::controlPlane()
{
    return "Boost.MPI";
}

Communicator World::split(int colour, int key) const
{
    auto part = std::make_shared<boost::mpi::communicator>(
        boost::mpi::communicator().split(colour < 0 ? MPI_UNDEFINED : colour, key));
    if (colour < 0)
        return {};
    return {*part, part->rank(), part->size(), part};
}

void World::barrier() const
{
    boost::mpi::communicator().barrier();
}

void World::broadcast(std::vector<BatchRequest>& requests) const
{
    boost::mpi::broadcast(boost::mpi::communicator(), requests, 0);
}

void World::broadcast(std::string& text) const
{
    boost::mpi::broadcast(boost::mpi::communicator(), text, 0);
}

std::vector<double> World::maxima(const std::vector<double>& values) const
{
    std::vector<double> greatest(values.size());
    boost::mpi::all_reduce(boost::mpi::communicator(), values.data(), static_cast<int>(values.size()), greatest.data(),
                           boost::mpi::maximum<double>());
    return greatest;
}

std::vector<double> World::sums(const std::vector<double>& values) const
{
    std::vector<double> totals(values.size());
    boost::mpi::all_reduce(boost::mpi::communicator(), values.data(), static_cast<int>(values.size()), totals.data(),
                           std::plus<double>()); // NOLINT(*-transparent-functors): Boost maps only this type to MPI_SUM
    return totals;
}

std::vector<std::string> World::gather(const std::string& text) const
{
    std::vector<std::string> texts;
    boost::mpi::gather(boost::mpi::communicator(), text, texts, 0);
    return texts;
}

} // namespace mpilens
