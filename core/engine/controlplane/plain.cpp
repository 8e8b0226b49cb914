// The control plane on plain MPI calls. It takes the place of boost.cpp where the MPI library has no Boost.MPI.
#include "core/engine/world.h"

#include <numeric>

namespace mpilens
{
namespace
{

/// All ranks run the same program, so elements are sent as bytes.
template <typename List>
void broadcastList(List& list)
{
    static_assert(std::is_trivially_copyable_v<typename List::value_type>);
    int count = static_cast<int>(list.size());
    MPI_Bcast(&count, 1, MPI_INT, 0, MPI_COMM_WORLD);
    list.resize(count);
    MPI_Bcast(list.data(), count * static_cast<int>(sizeof list[0]), MPI_BYTE, 0, MPI_COMM_WORLD);
}

std::vector<double> reducedOverRanks(const std::vector<double>& values, MPI_Op operation)
{
    std::vector<double> results(values.size());
    MPI_Allreduce(values.data(), results.data(), static_cast<int>(values.size()), MPI_DOUBLE, operation,
                  MPI_COMM_WORLD);
    return results;
}

} // namespace

std::string World::controlPlane()
{
    return "plain MPI";
}

Communicator World::split(int colour, int key) const
{
    Communicator part;
    MPI_Comm_split(MPI_COMM_WORLD, colour < 0 ? MPI_UNDEFINED : colour, key, &part.comm);
    if (colour < 0)
        return {};
    MPI_Comm_rank(part.comm, &part.rank);
    MPI_Comm_size(part.comm, &part.size);
    part.owner = {nullptr, [comm = part.comm](void*) mutable { MPI_Comm_free(&comm); }};
    return part;
}

void World::barrier() const
{
    MPI_Barrier(MPI_COMM_WORLD);
}

void World::broadcast(std::vector<BatchRequest>& requests) const
{
    broadcastList(requests);
}

void World::broadcast(std::string& text) const
{
    broadcastList(text);
}

std::vector<double> World::maxima(const std::vector<double>& values) const
{
    return reducedOverRanks(values, MPI_MAX);
}

std::vector<double> World::sums(const std::vector<double>& values) const
{
    return reducedOverRanks(values, MPI_SUM);
}

std::vector<std::string> World::gather(const std::string& text) const
{
    const int length = static_cast<int>(text.size());
    std::vector<int> lengths(m_rank == 0 ? m_size : 0);
    MPI_Gather(&length, 1, MPI_INT, lengths.data(), 1, MPI_INT, 0, MPI_COMM_WORLD);
    std::vector<int> offsets(lengths.size() + 1);
    std::partial_sum(lengths.begin(), lengths.end(), offsets.begin() + 1);
    std::string all(offsets.back(), '\0');
    MPI_Gatherv(text.data(), length, MPI_CHAR, all.data(), lengths.data(), offsets.data(), MPI_CHAR, 0, MPI_COMM_WORLD);
    std::vector<std::string> texts;
    texts.reserve(lengths.size());
    for (std::size_t rank = 0; rank < lengths.size(); ++rank)
        texts.push_back(all.substr(offsets[rank], lengths[rank]));
    return texts;
}

} // namespace mpilens
