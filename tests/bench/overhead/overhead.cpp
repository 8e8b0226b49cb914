// The engine's timed loops against bare hand-written ones, alternating in one launch.
// Run as: mpirun -np 2 build/tests/bin/bench_overhead
#include "core/analysis/statistics.h"
#include "core/engine/benchmarks/experiment.h"

#include <fmt/format.h>

using namespace mpilens;

namespace
{

constexpr int window = 64;

struct BareLoop {
    char* out;
    char* in;
    int bytes;
    const Communicator& group;
    int warmUps;
    int repetitions;

    template <typename Operation>
    double repeat(Operation operation) const
    {
        MPI_Barrier(group.comm);
        double start = 0;
        for (int i = -warmUps; i < repetitions; ++i) {
            start = i == 0 ? MPI_Wtime() : start;
            operation();
        }
        return (MPI_Wtime() - start) / repetitions;
    }

    double pingPong() const
    {
        return repeat([&] {
                   if (group.rank == 1)
                       MPI_Recv(in, bytes, MPI_BYTE, 0, 0, group.comm, MPI_STATUS_IGNORE);
                   MPI_Send(out, bytes, MPI_BYTE, 1 - group.rank, 0, group.comm);
                   if (group.rank == 0)
                       MPI_Recv(in, bytes, MPI_BYTE, 1, 0, group.comm, MPI_STATUS_IGNORE);
               }) /
               2;
    }

    double stream() const
    {
        std::array<MPI_Request, window> requests{};
        return repeat([&] {
                   for (MPI_Request& request : requests) {
                       if (group.rank == 0)
                           MPI_Isend(out, bytes, MPI_BYTE, 1, 0, group.comm, &request);
                       else
                           MPI_Irecv(in, bytes, MPI_BYTE, 0, 0, group.comm, &request);
                   }
                   MPI_Waitall(window, requests.data(), MPI_STATUSES_IGNORE);
                   if (group.rank == 0)
                       MPI_Recv(nullptr, 0, MPI_BYTE, 1, 1, group.comm, MPI_STATUS_IGNORE);
                   else
                       MPI_Send(nullptr, 0, MPI_BYTE, 0, 1, group.comm);
               }) /
               window;
    }

    /// Against the engine's --timing back-to-back.
    double allreduce() const
    {
        return repeat([&] { MPI_Allreduce(out, in, bytes / 8, MPI_DOUBLE, MPI_SUM, group.comm); });
    }
};

/// Both loops use the same buffers and communicator, since where pages happen to lie in the caches is worth far more
/// than the loop. Both get new ones for every few pairs.
void compared(const World& world, const char* name, double (BareLoop::*bareLoop)() const, int messages, int bytes)
{
    const Clock clock = Clock::measure();
    const Benchmark& benchmark = benchmarkNamed(name);
    Settings options;
    if (benchmark.family == Family::Collective)
        options.set("timing", "back-to-back");
    const Workload workload = workloadOf(benchmark, options, 2);
    const bool expensive = Bytes{bytes} * messages > 8 * mebibyte;
    const int repetitions = std::max(1, 2'000'000 / (messages * (bytes + 4000)));
    const int warmUps = expensive ? 0 : 8;
    std::vector<double> ratios;
    for (int allocation = 0; allocation < (expensive ? 20 : 40); ++allocation) {
        const auto engine = makeExperiment({world, clock, benchmark, workload.variants.front(), bytes, 0});
        engine->prepare();
        engine->select(bytes);
        engine->time(0, 1);
        const BareLoop bare{
            engine->buffers().send(), engine->buffers().receive(), bytes, engine->group(), warmUps, repetitions};
        for (int pair = 0; pair < (expensive ? 10 : 20); ++pair) {
            const double before = pair % 2 == 0 ? (bare.*bareLoop)() : 0;
            const double ours = engine->time(warmUps, repetitions).seconds;
            ratios.push_back(ours / (pair % 2 == 0 ? before : (bare.*bareLoop)()));
        }
    }
    std::ranges::sort(ratios);
    if (world.rank() == 0)
        fmt::print("{:10}{:>8}   engine / bare = {:.3f}  (95%: {:.3f} to {:.3f})\n", name, formatBytes(bytes),
                   quantile(ratios, 0.5), medianInterval(ratios)->low, medianInterval(ratios)->high);
}

} // namespace

int main() // NOLINT(bugprone-exception-escape): a failure should end the benchmark loudly
{
    const World world;
    for (const int bytes : {8, 128, 1024, 8192, 65536, 1 << 20, 4 << 20}) {
        compared(world, "pingpong", &BareLoop::pingPong, 2, bytes);
        compared(world, "stream", &BareLoop::stream, window, bytes);
        compared(world, "allreduce", &BareLoop::allreduce, 2, bytes);
    }
}
