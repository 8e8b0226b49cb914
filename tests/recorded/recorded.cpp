// An MPI program whose calls, bytes and times are known. Its first argument names what it does. It checks the data and
// the statuses that it gets, and exits with 70 if any is wrong.
#include <mpi.h>

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <csignal>
#include <filesystem>
#include <iostream>
#include <map>
#include <string>
#include <thread>
#include <vector>

namespace
{

int rank = 0;
int ranks = 0;
int next = 0;
int previous = 0;

void expect(bool holds)
{
    if (!holds)
        MPI_Abort(MPI_COMM_WORLD, 70);
}

void computeFor(double seconds)
{
    for (const double end = MPI_Wtime() + seconds; MPI_Wtime() < end;) {
    }
}

/// Each rank sends to the next. Every receive has more room than its message needs.
void pointToPoint()
{
    std::vector<int> out(1000, rank);
    std::vector<int> in(4000, -1);
    MPI_Status status;
    std::array<MPI_Request, 2> pair{};
    int count = 0;
    for (int step = 0; step < 10; ++step) {
        MPI_Irecv(in.data(), 4000, MPI_INT, MPI_ANY_SOURCE, 1, MPI_COMM_WORLD, pair.data());
        MPI_Send(out.data(), 250, MPI_INT, next, 1, MPI_COMM_WORLD);
        MPI_Wait(pair.data(), &status);
        MPI_Get_count(&status, MPI_INT, &count);
        expect(count == 250 && status.MPI_SOURCE == previous && in[249] == previous && pair[0] == MPI_REQUEST_NULL);
    }
    MPI_Send(out.data(), 77, MPI_INT, MPI_PROC_NULL, 0, MPI_COMM_WORLD);
    MPI_Recv(in.data(), 77, MPI_INT, MPI_PROC_NULL, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);

    // Open MPI gives all these small sends one handle.
    std::vector<MPI_Request> many(200);
    for (int index = 0; index < 100; ++index) {
        MPI_Isend(out.data(), 2, MPI_INT, next, 2, MPI_COMM_WORLD, &many[index]);
        MPI_Irecv(&in[4 * index], 4, MPI_INT, previous, 2, MPI_COMM_WORLD, &many[100 + index]);
    }
    MPI_Waitall(50, &many[100], MPI_STATUSES_IGNORE);
    std::vector<int> indices(200);
    for (int done = 0; done != MPI_UNDEFINED;)
        MPI_Waitsome(25, &many[150], &done, indices.data(), MPI_STATUSES_IGNORE);
    for (int index = 0, flag = 0; flag == 0 || index != MPI_UNDEFINED;)
        MPI_Testany(200, many.data(), &index, &flag, MPI_STATUS_IGNORE);

    MPI_Send_init(out.data(), 30, MPI_INT, next, 3, MPI_COMM_WORLD, pair.data());
    MPI_Recv_init(in.data(), 60, MPI_INT, previous, 3, MPI_COMM_WORLD, &pair[1]);
    for (int step = 0; step < 5; ++step) {
        MPI_Startall(2, pair.data());
        MPI_Waitall(2, pair.data(), MPI_STATUSES_IGNORE);
    }
    MPI_Wait(&pair[1], MPI_STATUS_IGNORE); // It is not active, and so receives nothing.
    for (MPI_Request& request : pair)
        MPI_Request_free(&request);

    MPI_Irecv(in.data(), 9, MPI_INT, previous, 4, MPI_COMM_WORLD, pair.data());
    MPI_Cancel(pair.data());
    MPI_Wait(pair.data(), MPI_STATUS_IGNORE);

    MPI_Message message{};
    MPI_Issend(out.data(), 11, MPI_INT, next, 5, MPI_COMM_WORLD, pair.data());
    MPI_Mprobe(MPI_ANY_SOURCE, 5, MPI_COMM_WORLD, &message, MPI_STATUS_IGNORE);
    MPI_Mrecv(in.data(), 100, MPI_INT, &message, MPI_STATUS_IGNORE);
    MPI_Wait(pair.data(), MPI_STATUS_IGNORE);

    // In this communicator the ranks are in reverse order. The type is freed, and has gaps.
    MPI_Comm reversed{};
    MPI_Datatype strided{};
    MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, &reversed);
    MPI_Type_vector(10, 1, 3, MPI_INT, &strided);
    MPI_Type_commit(&strided);
    MPI_Sendrecv(out.data(), 2, strided, ranks - 1 - next, 6, in.data(), 100, MPI_INT, MPI_ANY_SOURCE, 6, reversed,
                 MPI_STATUS_IGNORE);
    MPI_Type_free(&strided);
    MPI_Comm_free(&reversed);
}

/// Arguments that MPI ignores are invalid here.
void collectives()
{
    std::vector<double> out(1000, 1);
    std::vector<double> in(1000);
    const std::vector<int> counts(ranks, 3);
    std::vector<int> places;
    places.reserve(ranks);
    for (int other = 0; other < ranks; ++other)
        places.push_back(3 * other);
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Bcast(out.data(), 100, MPI_DOUBLE, 0, MPI_COMM_WORLD);
    MPI_Allreduce(MPI_IN_PLACE, out.data(), 5, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    expect(out[4] == ranks);
    MPI_Allgather(MPI_IN_PLACE, 999, MPI_DATATYPE_NULL, in.data(), 4, MPI_DOUBLE, MPI_COMM_WORLD);
    MPI_Gather(rank == 0 ? MPI_IN_PLACE : out.data(), 6, rank == 0 ? MPI_DATATYPE_NULL : MPI_DOUBLE, in.data(), 6,
               rank == 0 ? MPI_DOUBLE : MPI_DATATYPE_NULL, 0, MPI_COMM_WORLD);
    MPI_Scatterv(out.data(), rank == 0 ? counts.data() : nullptr, rank == 0 ? places.data() : nullptr,
                 rank == 0 ? MPI_DOUBLE : MPI_DATATYPE_NULL, in.data(), 3, MPI_DOUBLE, 0, MPI_COMM_WORLD);
    MPI_Alltoall(out.data(), 2, MPI_DOUBLE, in.data(), 2, MPI_DOUBLE, MPI_COMM_WORLD);
    MPI_Alltoallv(out.data(), counts.data(), places.data(), MPI_DOUBLE, in.data(), counts.data(), places.data(),
                  MPI_DOUBLE, MPI_COMM_WORLD);
    MPI_Request request{};
    MPI_Ireduce(out.data(), in.data(), 7, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Comm ring{};
    const int periodic = 1;
    MPI_Cart_create(MPI_COMM_WORLD, 1, &ranks, &periodic, 0, &ring);
    MPI_Neighbor_alltoall(out.data(), 8, MPI_DOUBLE, in.data(), 8, MPI_DOUBLE, ring);
    MPI_Comm_free(&ring);
}

void windowsAndFiles()
{
    std::vector<int> data(100, rank);
    int* memory = nullptr;
    MPI_Win window{};
    MPI_Win_allocate(1000, sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, static_cast<void*>(&memory), &window);
    MPI_Win_fence(0, window);
    MPI_Put(data.data(), 20, MPI_INT, next, 0, 20, MPI_INT, window);
    MPI_Win_fence(0, window);
    MPI_Get(data.data(), 15, MPI_INT, next, 0, 15, MPI_INT, window);
    MPI_Win_fence(0, window);
    expect(memory[19] == previous && data[14] == rank);
    MPI_Win_free(&window);

    MPI_File file{};
    MPI_File_open(MPI_COMM_WORLD, "data", MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL,
                  &file);
    MPI_File_write_at_all(file, 400 * rank, data.data(), 100, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_sync(file);
    MPI_Barrier(MPI_COMM_WORLD);
    // The file ends after 10 of these.
    MPI_File_read_at(file, 400 * ranks - 40, data.data(), 100, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_close(&file);
}

/// The last rank computes for 14 ms in each of 50 steps, and the others for 10 ms. With `moves`, they take turns at it.
void imbalance(bool moves, bool withMessages)
{
    double value = 0;
    for (int step = 0; step < 50; ++step) {
        computeFor(rank == (moves ? step % ranks : ranks - 1) ? 0.014 : 0.010);
        if (withMessages)
            MPI_Sendrecv_replace(&value, 1, MPI_DOUBLE, next, 0, previous, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        else
            MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    }
}

/// Thread t sends 500 messages of t + 1 integers. A request's handle passes from one thread to another all the time.
void threads()
{
    std::vector<std::jthread> started;
    started.reserve(4);
    for (int tag = 0; tag < 4; ++tag)
        started.emplace_back([tag] {
            std::array<int, 8> out{};
            std::array<int, 8> in{};
            std::array<MPI_Request, 2> pair{};
            for (int step = 0; step < 500; ++step) {
                MPI_Irecv(in.data(), 8, MPI_INT, previous, tag, MPI_COMM_WORLD, pair.data());
                MPI_Isend(out.data(), tag + 1, MPI_INT, next, tag, MPI_COMM_WORLD, &pair[1]);
                MPI_Waitall(2, pair.data(), MPI_STATUSES_IGNORE);
            }
        });
}

/// It prints by how many KiB its memory grew during a million requests, in ever new communicators and sizes.
void longRun()
{
    const auto peakKib = [] {
        rusage usage{};
        getrusage(RUSAGE_SELF, &usage);
        return usage.ru_maxrss;
    };
    std::vector<char> out(2000);
    std::vector<char> in(2000);
    long before = 0;
    for (int round = 0; round < 5000; ++round) {
        before = round == 100 ? peakKib() : before;
        MPI_Comm own{};
        MPI_Comm_dup(MPI_COMM_SELF, &own);
        for (int step = 0; step < 100; ++step) {
            std::array<MPI_Request, 2> pair{};
            MPI_Irecv(in.data(), 2000, MPI_BYTE, 0, 0, own, pair.data());
            MPI_Isend(out.data(), round % 2000, MPI_BYTE, 0, 0, own, &pair[1]);
            MPI_Waitall(2, pair.data(), MPI_STATUSES_IGNORE);
        }
        MPI_Comm_free(&own);
    }
    std::cout << peakKib() - before << '\n';
}

template <int Site>
void broadcastFromOwnSite(char* data, int bytes)
{
    MPI_Bcast(data, bytes, MPI_BYTE, 0, MPI_COMM_SELF);
}

/// 250 call sites with 60 sizes each, and then 140,000 receives at once.
void pastTheLimits()
{
    std::vector<char> data(1 << 20);
    [&]<int... Site>(std::integer_sequence<int, Site...>) {
        for (int step = 0; step < 60; ++step)
            (broadcastFromOwnSite<Site>(data.data(), (5 + step % 4) << (step / 4 + 1)), ...);
    }(std::make_integer_sequence<int, 250>());
    std::vector<MPI_Request> requests(140'000);
    for (std::size_t index = 0; index < requests.size(); ++index)
        MPI_Irecv(&data[index], 1, MPI_BYTE, 0, 0, MPI_COMM_SELF, &requests[index]);
    for (std::size_t index = 0; index < requests.size(); ++index)
        MPI_Send(&data.back(), 1, MPI_BYTE, 0, 0, MPI_COMM_SELF);
    MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE);
}

/// The program's own errors stay its own, and so does a child that it forks.
void errorsAndChildren()
{
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
    int kind = 0;
    MPI_Error_class(MPI_Send(&kind, 1, MPI_INT, ranks, 0, MPI_COMM_WORLD), &kind);
    expect(kind == MPI_ERR_RANK);
    MPI_Error_class(MPI_Bcast(&kind, 1, MPI_DATATYPE_NULL, 0, MPI_COMM_WORLD), &kind);
    expect(kind == MPI_ERR_TYPE);
    if (fork() == 0)
        std::exit(0);
    wait(nullptr);
    MPI_Barrier(MPI_COMM_WORLD);
}

/// Only 8 B pass between ranks in each collective, and an edge of the line has one neighbour.
void ownBlocks()
{
    std::vector<char> out(2000);
    std::vector<char> in(2000);
    std::vector<int> counts(ranks, 8);
    std::vector<int> places;
    places.reserve(ranks);
    for (int other = 0; other < ranks; ++other)
        places.push_back(other == rank ? 1000 : 8 * other);
    counts[rank] = 1000;
    MPI_Alltoallv(out.data(), counts.data(), places.data(), MPI_BYTE, in.data(), counts.data(), places.data(), MPI_BYTE,
                  MPI_COMM_WORLD);
    MPI_Gatherv(rank == 0 ? MPI_IN_PLACE : out.data(), 8, MPI_BYTE, in.data(), counts.data(), places.data(), MPI_BYTE,
                0, MPI_COMM_WORLD);
    MPI_Comm line{};
    const int periodic = 0;
    MPI_Cart_create(MPI_COMM_WORLD, 1, &ranks, &periodic, 0, &line);
    MPI_Neighbor_allgather(out.data(), 8, MPI_BYTE, in.data(), 8, MPI_BYTE, line);
}

void throwOnError(MPI_Comm* /*comm*/, int* /*code*/, ...)
{
    throw std::exception();
}

/// An error handler throws through MPI, and later calls come from deeper in the stack.
void escapingHandler()
{
    MPI_Errhandler handler{};
    MPI_Comm_create_errhandler(throwOnError, &handler);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
    try {
        MPI_Send(nullptr, 0, MPI_INT, ranks, 0, MPI_COMM_WORLD);
    } catch (const std::exception&) {
        [] {
            const std::array<volatile char, 4096> deep{};
            MPI_Barrier(MPI_COMM_WORLD);
            expect(deep[0] == 0);
        }();
    }
}

/// It ends when it gets SIGUSR1, after removing the ranks' folder, as a program that clears its working directory
/// would.
void checkpoint()
{
    static volatile std::sig_atomic_t warned = 0;
    std::signal(SIGUSR1, [](int) { warned = 1; });
    MPI_Barrier(MPI_COMM_WORLD);
    std::cout << "waiting\n" << std::flush;
    while (warned == 0)
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    std::error_code busy;
    for (const auto& entry : std::filesystem::directory_iterator("."))
        if (rank == 0 && entry.path().filename().string().starts_with("mpilens-recording."))
            std::filesystem::remove_all(entry, busy);
    MPI_Barrier(MPI_COMM_WORLD);
}

void barriersThen(void (*ending)())
{
    for (int step = 0; step < 20; ++step)
        MPI_Barrier(MPI_COMM_WORLD);
    std::this_thread::sleep_for(std::chrono::milliseconds(1500));
    ending();
}

void deadlock()
{
    int value = 0;
    std::cout << "waiting" << std::endl; // NOLINT(performance-avoid-endl)
    MPI_Recv(&value, 1, MPI_INT, previous, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

/// Rank 0 copies its input to its output.
void echo()
{
    if (rank > 0)
        return;
    std::cerr << "on standard error\n";
    std::cout << std::cin.rdbuf() << std::flush;
}

} // namespace

int main(int argc, char** argv)
{
    static const std::map<std::string, void (*)()> modes = {
        {"exact", [] { pointToPoint(), collectives(), windowsAndFiles(); }},
        {"messages", [] { pointToPoint(), collectives(); }},
        {"imbalance", [] { imbalance(false, false); }},
        {"late-sender", [] { imbalance(false, true); }},
        {"moving-imbalance", [] { imbalance(true, true); }},
        {"threads", threads},
        {"own-blocks", ownBlocks},
        {"escape", escapingHandler},
        {"checkpoint", checkpoint},
        {"long", longRun},
        {"limits", pastTheLimits},
        {"errors", errorsAndChildren},
        {"crash", [] { barriersThen([] { rank == 1 ? void(std::raise(SIGKILL)) : deadlock(); }); }},
        {"abort", [] { barriersThen([] { rank == 1 ? void(MPI_Abort(MPI_COMM_WORLD, 5)) : deadlock(); }); }},
        {"hang", [] { barriersThen(deadlock); }},
        {"echo", echo}};
    const auto mode = modes.find(argc > 1 ? argv[1] : "");
    if (mode == modes.end())
        return 64;
    int provided = 0;
    MPI_Init_thread(&argc, &argv, mode->first == "threads" ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    next = (rank + 1) % ranks;
    previous = (rank + ranks - 1) % ranks;
    mode->second();
    MPI_Finalize();
    return argc > 2 ? std::atoi(argv[2]) : 0;
}
