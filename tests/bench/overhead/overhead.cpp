// The engine's timed loops against bare hand-written ones, alternating in one launch.
// Run as: mpirun -np 2 build/tests/bin/bench_overhead
#include "core/analysis/statistics.h"
#include "core/engine/benchmarks/experiment.h"

#include <fmt/format.h>

#include <cstring>

using namespace mpilens;

namespace
{

constexpr int window = 64;

void barePingPong(char* out, char* in, int bytes, int rank)
{
    if (rank == 1)
        MPI_Recv(in, bytes, MPI_BYTE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Send(out, bytes, MPI_BYTE, 1 - rank, 0, MPI_COMM_WORLD);
    if (rank == 0)
        MPI_Recv(in, bytes, MPI_BYTE, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

void bareStream(char* out, char* in, int bytes, int rank)
{
    std::array<MPI_Request, window> requests{};
    for (MPI_Request& request : requests) {
        if (rank == 0)
            MPI_Isend(out, bytes, MPI_BYTE, 1, 0, MPI_COMM_WORLD, &request);
        else
            MPI_Irecv(in, bytes, MPI_BYTE, 0, 0, MPI_COMM_WORLD, &request);
    }
    MPI_Waitall(window, requests.data(), MPI_STATUSES_IGNORE);
    if (rank == 0)
        MPI_Recv(nullptr, 0, MPI_BYTE, 1, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    else
        MPI_Send(nullptr, 0, MPI_BYTE, 0, 1, MPI_COMM_WORLD);
}

/// Fresh buffers for every few pairs, since where pages happen to lie in the caches is worth several percent.
template <auto Bare>
void compared(const World& world, const char* name, int messages, int bytes)
{
    const Clock clock = Clock::measure();
    const Benchmark& benchmark = benchmarkNamed(name);
    const Workload workload = workloadOf(benchmark, {}, 2);
    const bool dear = Bytes{bytes} * messages > 8 * mebibyte;
    const int repetitions = std::max(1, 2'000'000 / (messages * (bytes + 4000)));
    const int warmUps = dear ? 1 : 8;
    std::vector<double> ratios;
    for (int allocation = 0; allocation < (dear ? 12 : 40); ++allocation) {
        const auto engine = makeExperiment({world, clock, benchmark, workload.variants.front(), bytes, 0});
        engine->prepare();
        engine->select(bytes);
        const Memory out(bytes);
        const Memory in(bytes);
        std::memset(out.data(), 1, bytes);
        const auto timeBare = [&] {
            world.barrier();
            double start = 0;
            for (int i = -warmUps; i < repetitions; ++i) {
                start = i == 0 ? MPI_Wtime() : start;
                Bare(out.data(), in.data(), bytes, world.rank());
            }
            return (MPI_Wtime() - start) / repetitions / messages;
        };
        for (int pair = 0; pair < (dear ? 2 : 10); ++pair) {
            const double before = pair % 2 == 0 ? timeBare() : 0;
            const double ours = engine->time(warmUps, repetitions).seconds;
            ratios.push_back(ours / (pair % 2 == 0 ? before : timeBare()));
        }
    }
    std::ranges::sort(ratios);
    if (world.rank() == 0)
        fmt::print("{:9}{:>7}   engine / bare = {:.3f}  (95%: {:.3f} to {:.3f})\n", name, formatBytes(bytes),
                   quantile(ratios, 0.5), medianInterval(ratios)->low, medianInterval(ratios)->high);
}

} // namespace

int main() // NOLINT(bugprone-exception-escape): a failure should end the benchmark loudly
{
    const World world;
    for (const int bytes : {8, 1024, 65536, 4 << 20}) {
        compared<barePingPong>(world, "pingpong", 2, bytes);
        compared<bareStream>(world, "stream", window, bytes);
    }
}
