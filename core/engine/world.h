// The control plane: start-up, communicators, and what the ranks tell each other between timings.
// It is carried by Boost.MPI, or by plain MPI calls where no Boost.MPI was built for the library; see controlplane/.
// Timed loops call MPI directly, as Boost's requests cost time.
#pragma once

#include "core/engine/sampling/backend.h"

#include <mpi.h>

#include <memory>

namespace mpilens
{

/// Some of the ranks, with a communicator of their own. On the other ranks it is empty.
struct Communicator {
    MPI_Comm comm = MPI_COMM_NULL;
    int rank = -1;
    int size = 0;
    std::shared_ptr<void> owner;

    bool member() const { return size > 0; }
};

class World
{
public:
    explicit World(bool withThreads = false);
    World(const World&) = delete;
    World& operator=(const World&) = delete;
    ~World();

    /// "Boost.MPI" or "plain MPI".
    static std::string controlPlane();

    int rank() const { return m_rank; }
    int size() const { return m_size; }
    /// How long MPI_Init took on this rank.
    double startUpSeconds() const { return m_startUpSeconds; }

    /// Ranks that give the same colour form a communicator, ordered by key. A negative colour joins none.
    Communicator split(int colour, int key) const;

    void barrier() const;
    /// From rank 0 to all.
    void broadcast(std::vector<BatchRequest>& requests) const;
    void broadcast(std::string& text) const;
    /// The greatest of each element over all ranks; every rank gets it.
    std::vector<double> maxima(const std::vector<double>& values) const;
    /// The sum of each value over all ranks.
    std::vector<double> sums(const std::vector<double>& values) const;
    /// Every rank's text, by rank; only rank 0 gets them.
    std::vector<std::string> gather(const std::string& text) const;
    /// The lowest rank's text among those that are not empty; every rank gets it.
    std::string firstError(const std::string& error) const;
    /// Throws InputError on all ranks if any has a reason to refuse the plan.
    void refuseIfAny(const std::string& reason) const;

    [[noreturn]] void abort(int status) const;

private:
    int m_rank = 0;
    int m_size = 0;
    double m_startUpSeconds = 0;
};

} // namespace mpilens
