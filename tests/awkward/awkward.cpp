// A correct MPI program that calls collectives in the ways that tuned settings can break, on communicators of every
// size and at many message sizes. It prints each call that gives a wrong result or an error.
// usage: awkward WAY COLLECTIVE...
//   plain            the same arguments on all ranks
//   in-place         MPI_IN_PLACE, and nothing valid in the arguments that MPI ignores
//   not-commutative  an operation made with MPI_Op_create
//   mixed-types      odd ranks describe their data as one element of a derived datatype
#include <mpi.h>

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <map>
#include <string>
#include <vector>

namespace
{

using Word = std::uint64_t;
using Words = std::vector<Word>;

/// The halves of a word are a and b of the map x -> a x + b. Composing maps is associative, and does not commute.
Word composed(Word first, Word second)
{
    const auto a = static_cast<std::uint32_t>((first >> 32) * (second >> 32));
    const auto b = static_cast<std::uint32_t>((second >> 32) * first + second);
    return Word{a} << 32 | b;
}

// NOLINTNEXTLINE(readability-non-const-parameter): MPI_User_function has this type.
void compose(void* lower, void* upper, int* count, MPI_Datatype* /*type*/)
{
    for (int i = 0; i < *count; ++i)
        static_cast<Word*>(upper)[i] = composed(static_cast<Word*>(lower)[i], static_cast<Word*>(upper)[i]);
}

Word wordOf(int rank, int index)
{
    return Word(2 * rank + 3) << 32 | Word(1000 * rank + index + 1);
}

struct Call {
    MPI_Comm comm = MPI_COMM_NULL;
    int rank = 0;
    int ranks = 0;
    int root = 0;
    int words = 0; ///< In one block.
    bool inPlace = false;
    MPI_Op operation = MPI_SUM;
    int count = 0; ///< With `type`, one block as this rank describes it.
    MPI_Datatype type = MPI_UINT64_T;

    Words blocksOf(int owner, int first, int blocks) const
    {
        Words data(static_cast<std::size_t>(blocks) * words);
        for (int i = 0; i < std::ssize(data); ++i)
            data[i] = wordOf(owner, first * words + i);
        return data;
    }
    /// Block number `block` of every rank.
    Words gathered(int block) const
    {
        Words all;
        for (int owner = 0; owner < ranks; ++owner)
            for (const Word word : blocksOf(owner, block, 1))
                all.push_back(word);
        return all;
    }
    /// Block number `block` of the ranks up to `last`, combined.
    Words reduced(int block, int last) const
    {
        Words sum = blocksOf(0, block, 1);
        for (int owner = 1; owner <= last; ++owner)
            for (int i = 0; i < words; ++i)
                sum[i] = operation == MPI_SUM ? sum[i] + wordOf(owner, block * words + i)
                                              : composed(sum[i], wordOf(owner, block * words + i));
        return sum;
    }
};

/// Where the result of a call arrives. In place, it holds the input at block `place`.
struct Buffers {
    Buffers(const Call& call, Words input, int outputBlocks, bool sendsInPlace, int place = 0)
        : own(std::move(input)), result(std::max(own.size(), static_cast<std::size_t>(outputBlocks) * call.words)),
          send(sendsInPlace ? MPI_IN_PLACE : own.data()), sendCount(sendsInPlace ? 0 : call.count),
          sendType(sendsInPlace ? MPI_DATATYPE_NULL : call.type)
    {
        if (sendsInPlace)
            std::ranges::copy(own, result.begin() + static_cast<std::ptrdiff_t>(place) * call.words);
    }
    bool begins(const Words& expected) const { return std::equal(expected.begin(), expected.end(), result.begin()); }

    Words own;
    Words result;
    const void* send;
    int sendCount;
    MPI_Datatype sendType;
};

template <auto Reduction>
bool reducesOnAll(const Call& c, int blocks, const Words& expected)
{
    Buffers b(c, c.blocksOf(c.rank, 0, blocks), 1, c.inPlace);
    return Reduction(b.send, b.result.data(), c.words, MPI_UINT64_T, c.operation, c.comm) == 0 && b.begins(expected);
}

bool reduce(const Call& c)
{
    Buffers b(c, c.blocksOf(c.rank, 0, 1), 1, c.inPlace && c.rank == c.root);
    return MPI_Reduce(b.send, b.result.data(), c.words, MPI_UINT64_T, c.operation, c.root, c.comm) == 0 &&
           (c.rank != c.root || b.begins(c.reduced(0, c.ranks - 1)));
}

bool broadcast(const Call& c)
{
    Words data = c.blocksOf(c.rank, 0, 1);
    return MPI_Bcast(data.data(), c.count, c.type, c.root, c.comm) == 0 && data == c.blocksOf(c.root, 0, 1);
}

bool gather(const Call& c)
{
    Buffers b(c, c.blocksOf(c.rank, 0, 1), c.ranks, c.inPlace && c.rank == c.root, c.rank);
    return MPI_Gather(b.send, b.sendCount, b.sendType, b.result.data(), c.count, c.type, c.root, c.comm) == 0 &&
           (c.rank != c.root || b.begins(c.gathered(0)));
}

bool scatter(const Call& c)
{
    const Buffers b(c, c.blocksOf(c.rank, 0, c.ranks), 1, c.inPlace && c.rank != c.root);
    Words block(c.words);
    return MPI_Scatter(b.own.data(), b.sendCount, b.sendType, block.data(), c.count, c.type, c.root, c.comm) == 0 &&
           block == c.blocksOf(c.root, c.rank, 1);
}

bool allgather(const Call& c)
{
    Buffers b(c, c.blocksOf(c.rank, 0, 1), c.ranks, c.inPlace, c.rank);
    return MPI_Allgather(b.send, b.sendCount, b.sendType, b.result.data(), c.count, c.type, c.comm) == 0 &&
           b.begins(c.gathered(0));
}

bool alltoall(const Call& c)
{
    Buffers b(c, c.blocksOf(c.rank, 0, c.ranks), c.ranks, c.inPlace);
    return MPI_Alltoall(b.send, b.sendCount, b.sendType, b.result.data(), c.count, c.type, c.comm) == 0 &&
           b.begins(c.gathered(c.rank));
}

bool withTables(const Call& c, bool toAll)
{
    const std::vector counts(c.ranks, c.count);
    std::vector<int> offsets(c.ranks);
    for (int rank = 0; rank < c.ranks; ++rank)
        offsets[rank] = rank * c.count;
    Buffers b(c, c.blocksOf(c.rank, 0, toAll ? c.ranks : 1), c.ranks, c.inPlace, toAll ? 0 : c.rank);
    const int status = toAll ? MPI_Alltoallv(b.send, counts.data(), offsets.data(), b.sendType, b.result.data(),
                                             counts.data(), offsets.data(), c.type, c.comm)
                             : MPI_Allgatherv(b.send, b.sendCount, b.sendType, b.result.data(), counts.data(),
                                              offsets.data(), c.type, c.comm);
    return status == 0 && b.begins(c.gathered(toAll ? c.rank : 0));
}

bool isRight(const std::string& collective, const Call& call)
{
    static const std::map<std::string, bool (*)(const Call&)> all = {
        {"allreduce", [](const Call& c) { return reducesOnAll<MPI_Allreduce>(c, 1, c.reduced(0, c.ranks - 1)); }},
        {"reduce-scatter",
         [](const Call& c) {
             return reducesOnAll<MPI_Reduce_scatter_block>(c, c.ranks, c.reduced(c.rank, c.ranks - 1));
         }},
        {"scan", [](const Call& c) { return reducesOnAll<MPI_Scan>(c, 1, c.reduced(0, c.rank)); }},
        {"exscan",
         [](const Call& c) {
             return reducesOnAll<MPI_Exscan>(c, 1, c.rank == 0 ? Words() : c.reduced(0, c.rank - 1));
         }},
        {"barrier", [](const Call& c) { return MPI_Barrier(c.comm) == 0; }},
        {"allgatherv", [](const Call& c) { return withTables(c, false); }},
        {"alltoallv", [](const Call& c) { return withTables(c, true); }},
        {"reduce", reduce},
        {"bcast", broadcast},
        {"gather", gather},
        {"scatter", scatter},
        {"allgather", allgather},
        {"alltoall", alltoall}};
    return all.at(collective)(call);
}

/// By point-to-point calls, which no rule for a collective can change.
bool isTrueOnAll(const Call& call, bool own)
{
    int all = own ? 1 : 0;
    if (call.rank > 0)
        MPI_Send(&all, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
    for (int rank = 1, other = 0; rank < call.ranks && call.rank == 0; ++rank) {
        MPI_Recv(&other, 1, MPI_INT, rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        all &= other;
    }
    return all == 1;
}

void callAtAllSizes(Call call, const std::string& way, const std::string& collective)
{
    for (const int words : {1, 2, 127, 128, 129, 511, 512, 513, 2048, 8192, 20000}) {
        MPI_Datatype whole = MPI_DATATYPE_NULL;
        MPI_Type_contiguous(words, MPI_UINT64_T, &whole);
        MPI_Type_commit(&whole);
        const bool asOne = way == "mixed-types" && call.rank % 2 == 1;
        call.words = words;
        call.count = asOne ? 1 : words;
        call.type = asOne ? whole : MPI_UINT64_T;
        bool right = true;
        for (call.root = 0; call.root < call.ranks; ++call.root)
            right &= isRight(collective, call);
        if (!isTrueOnAll(call, right) && call.rank == 0)
            std::printf("%s, %d ranks, %d B\n", collective.c_str(), call.ranks, 8 * words);
        MPI_Type_free(&whole);
    }
}

} // namespace

int main(int argc, char** argv)
{
    MPI_Init(&argc, &argv);
    const std::vector<std::string> arguments(argv + 1, argv + argc);
    Call call{.inPlace = arguments.at(0) == "in-place"};
    if (arguments[0] == "not-commutative")
        MPI_Op_create(compose, 0, &call.operation);
    int worldSize = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &call.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &worldSize);
    MPI_Group world = MPI_GROUP_NULL;
    MPI_Comm_group(MPI_COMM_WORLD, &world);
    for (call.ranks = worldSize; call.ranks > call.rank; --call.ranks) {
        MPI_Group first = MPI_GROUP_NULL;
        int range[1][3] = {{0, call.ranks - 1, 1}}; // NOLINT(modernize-avoid-c-arrays): MPI takes this type.
        MPI_Group_range_incl(world, 1, range, &first);
        MPI_Comm_create_group(MPI_COMM_WORLD, first, call.ranks, &call.comm);
        MPI_Comm_set_errhandler(call.comm, MPI_ERRORS_RETURN);
        for (std::size_t index = 1; index < arguments.size(); ++index)
            callAtAllSizes(call, arguments[0], arguments[index]);
        MPI_Comm_free(&call.comm);
        MPI_Group_free(&first);
    }
    MPI_Group_free(&world);
    MPI_Finalize();
}
