#include "core/view/report/vocabulary.h"

#include "core/base/text.h"
#include "core/plan/catalogue.h"

#include <array>
#include <regex>
#include <unordered_set>

namespace mpilens
{
namespace
{

/// std::regex recurses for each character, so it must not see long text.
constexpr std::size_t longestNumber = 100;

/// Those that the catalogue lacks. A word that an analysis looks for must be here, or masking would change its answer.
constexpr std::array publicWordLists = {
    // What a time is of, and the names of columns and notes.
    "one way round trip per message messages exchange call file phase mean minimum maximum median min max avg "
    "samples first slowest rank ranks over cpu time second seconds s us ms ns bps bytes gap send receive overhead "
    "communication compute overlap share cold edge l pass printed repeat iteration iterations repetitions rate "
    "percent validation fail stop column size latency bandwidth tail p50 p95 p99 t busbw algbw wrong block late from "
    "error",
    // Titles, file names and profiles.
    "base baseline new old before after run runs result results survey test on of to with and the in typed edited "
    "mpilens log txt out csv tsv json dat kschedule job jobs true false yes no n i j k",
    // Other tools and their series.
    "osu imb pmb ior ctf grid nccl tests netpipe mpptest goptest pypar table export pingping sendrecv uniband "
    "biband bi directional bidirectional multi multiple pair personalized non all broadcast allgatherv alltoallv "
    "alltoallw gatherv scatterv exscan ibarrier ibcast ireduce iallreduce igather igatherv iscatter iscatterv "
    "iallgather iallgatherv ialltoall ialltoallv ialltoallw groups processes operation variant device datatype "
    "synchronization creation memory host cuda rocm char float sum place api access posix mpiio hdf5 std c-lime "
    "read write single process calibrate replay aggregate unidir bidir pure ovrl local diagonals places own shared "
    "flush neighborhood /",
    "perftest fabtests ucx_perftest ucc_perftest fi_pingpong mpi4py mpi4py.bench bench hpcc ucc libfabric ping pong "
    "ping-pong ringtest pairs queue connection rdma rdma_read rdma_write rdma_atomic imm atomic fetch add cmp swap "
    "fadd cswap fetch-and-add compare-and-swap post list multicast bw lat mr peak typical stdev stddev p99_9 port1 "
    "port2 util sl gpu uc xrc srd efa msg rdm dgram rma tagged tag match sync am active ucp managed cuda-managed "
    "fanin fanout float16 float32 float64 bfloat16 int8 int16 int32 int64 iops direction side remote p99_9_s wr rd "
    "close",
    // MPI libraries, their components and their parameters.
    "mpi open ompi mpich mvapich mvapich2 cray version library mca pml btl mtl coll osc ob1 ucx cm self vader sm "
    "smcuda tcp openib uct ofi usnic ugni portals4 psm2 hcoll tuned basic han use dynamic rules eager limit rndv "
    "thresh tls copy mechanism cma xpmem knem if include exclude yield when idle leave pinned binding policy "
    "mapping hwloc rmaps rc ud dc shm lo verbs net devices fi provider fabrics mpir cvar slurm num nnodes ch3 ch4 "
    "nemesis mv2 mvp pin domain order priority eth0 ib0 hidden",
    // Systems and hardware.
    "linux intel amd arm r tm xeon epyc ryzen gold silver bronze platinum processor gen @ neoverse gb/sec sdr ddr "
    "qdr fdr edr hdr ndr"};

std::unordered_set<std::string> collectPublicWords()
{
    std::unordered_set<std::string> words;
    const auto addOptions = [&](const std::vector<Option>& options) {
        for (const Option& option : options) {
            words.insert({option.name, lowerCase(option.defaultValue)});
            words.insert(option.choices.begin(), option.choices.end());
        }
    };
    addOptions(launchOptions());
    for (const Benchmark& benchmark : benchmarks()) {
        words.insert(benchmark.name);
        addOptions(engineOptions(benchmark));
        for (const SeriesColumn& column : benchmark.columns)
            for (const auto& word : split(column.name, '_'))
                words.insert(lowerCase(word));
    }
    for (const char* list : publicWordLists)
        for (const auto& word : split(list, ' '))
            words.insert(word);
    return words;
}

} // namespace

bool isPublicWord(const std::string& word)
{
    static const auto words = collectPublicWords();
    return words.contains(lowerCase(word));
}

bool isNumericWord(const std::string& word)
{
    static const std::regex form(
        R"((?:-?\d+(?:\.\d+)?(?:e[+-]?\d+)?(?:[KMG]i?B?|[kmg]|B|[mun]?s|X)?|\d+-\d+|\d+(?:[KMG]iB)?(?::[+x]?\d+(?:[KMG]iB)?){1,2}))");
    return word.size() <= longestNumber && std::regex_match(word, form);
}

bool isModelNumber(const std::string& word)
{
    static const std::regex form(
        R"((?:\d+-Core|[Ei]\d-\d{4,5}[A-Z]{0,2}|\d[\dA-Z]\d\d[A-Z]{0,2}\+?|v\d|\d+th|[\d.]{3,4}GHz|(?:mlx\d|hfi1|efa)_\d+))");
    return word.size() <= longestNumber && std::regex_match(word, form);
}

} // namespace mpilens
