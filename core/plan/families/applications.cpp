// The benchmarks that pace themselves: start-up, the map of pairs, and those shaped like an application.
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/plan/families/families.h"
#include "core/plan/ioplan.h"
#include "core/plan/tensorplan.h"

namespace mpilens::families
{
namespace
{

Benchmark allPairs()
{
    using enum OptionType;
    return {.name = "pairs",
            .family = Family::Application,
            .summary = "Ping-pong between all pairs of nodes or ranks, to find slow links",
            .time = "Half a round trip.",
            .bandwidth = "bytes / time",
            .traits = {Span::OneWay, TimeStatistic::Samples, RankClock::FirstRank},
            .options =
                {oneChoice("between", {"auto", "nodes", "ranks"},
                           "Measure between the lowest ranks of the nodes, or between all ranks. auto means nodes if "
                           "there are several."),
                 oneChoice("order", {"rounds", "serial"},
                           "Measure disjoint pairs at the same time, in rounds, or one pair at a time on an otherwise "
                           "idle network."),
                 oneNumber("size", Size, "1MiB", {8, 0x1p30},
                           "The message size for the bandwidth. Latency is measured at 8 B."),
                 oneNumber("samples", Integer, "7", {1, 1000},
                           "The number of timed batches for each message size. Their median is reported."),
                 oneNumber("retest", Integer, "16", {0, 1e6},
                           "How many of the worst pairs, by latency and by bandwidth, are measured again alone."),
                 oneNumber(
                     "budget", Seconds, "300", {0.01, 604800},
                     "How long to measure. A warning gives the number of pairs that were not measured in this time.")},
            .survey = {0.16},
            .mapsPairs = true};
}

void checkRedistribution(const Settings& userOptions, const Settings& settings, int ranks)
{
    if (userOptions.has("edge") && userOptions.has("sizes"))
        throw InputError("--edge and --sizes both say how large the tensor is. Leave one out.");
    tensorPlanOf(settings, ranks);
}

Benchmark redistribution()
{
    using enum OptionType;
    const std::vector<std::string> kernels = {"naive",       "ror",         "ror-isr",  "ror-put",
                                              "ror-isr-any", "ror-put-any", "alltoallw"};
    return {
        .name = "redistribute",
        .family = Family::Application,
        .summary = "A dense tensor moves between two cyclic layouts, as in CTF",
        .time = "Packing, transfer and unpacking on the slowest rank, with plan and buffers reused; cold_s is the "
                "first timed call, which creates them.",
        .bandwidth = "bytes / time, where bytes is one rank's share: 8 N / ranks",
        .traits = {Span::PerCall, TimeStatistic::Samples, RankClock::SlowestRank, SizeKind::TensorShare,
                   Pattern::Redistribution},
        .columns = {{"cold_s", ColumnUnit::Seconds}, {"edge"}},
        .options =
            {{.name = "sizes",
              .type = OptionType::Sizes,
              .defaultValue = "64KiB:16MiB",
              .help = "The size of one rank's share. Each is rounded to the nearest tensor with a whole edge length."},
             count("edge", "", {1, 2e9}, "The length of every dimension, in place of --sizes."),
             {.name = "indices",
              .defaultValue = "ij",
              .help = "A letter for each dimension; the first varies fastest.",
              .placeholder = "LETTERS"},
             {.name = "from-grid",
              .help = "The process grid before the redistribution, as ranks along named indices. The first index named "
                      "varies fastest in the rank. Default: all on the first index.",
              .placeholder = "i=P,j=Q"},
             {.name = "to-grid",
              .help = "The process grid after the redistribution. Default: all on the last index.",
              .placeholder = "i=P,j=Q"},
             {.name = "from-blocks",
              .help = "The virtual blocks in each rank along named indices, before the redistribution.",
              .placeholder = "i=V"},
             {.name = "to-blocks",
              .help = "The virtual blocks in each rank along named indices, after the redistribution.",
              .placeholder = "i=V"},
             {.name = "kernel",
              .type = Choice,
              .defaultValue = joined(kernels, ","),
              .help = "The redistribution kernels to measure. They take turns.",
              .choices = kernels,
              .arity = Arity::Sweep},
             oneNumber("rounds", Integer, "21", {1, 1e6}, "The number of samples of each kernel and size.")},
        .leastRanks = 1,
        .checkOptions = checkRedistribution};
}

void checkLatticeIo(const Settings& userOptions, const Settings& settings, int ranks)
{
    if (userOptions.has("preset") && userOptions.has("lattice") && userOptions.has("passes"))
        throw InputError("--lattice and --passes leave --preset nothing to set. Leave it out.");
    ioPlanOf(settings, ranks);
}

Benchmark latticeIo()
{
    using enum OptionType;
    return {.name = "io",
            .family = Family::Application,
            .summary = "A lattice field is written and read back, as in Grid",
            .time = "On the slowest rank: one write or read of its own file; or opening, transferring and closing the "
                    "shared file.",
            .bandwidth = "bytes / time, where bytes is the field of all ranks",
            .traits = {Span::PerFile, TimeStatistic::Samples, RankClock::SlowestRank, SizeKind::File, Pattern::FileIo},
            .columns = {{"L"}, {"pass"}},
            .options =
                {{.name = "directory",
                  .defaultValue = ".",
                  .help = "The directory to write in. The files go in a new folder there, which is removed afterwards.",
                  .placeholder = "PATH"},
                 oneChoice("preset", {"full", "quick"}, "full is L = 8:32:2 and 10 passes; quick is L = 8:16:4 and 3."),
                 {.name = "lattice",
                  .help = "Values of L; each rank has L^4 sites of 192 bytes.",
                  .placeholder = "A:B:STEP"},
                 {.name = "passes",
                  .type = Integer,
                  .help = "The number of samples of each L.",
                  .minimum = 1,
                  .maximum = 1e6},
                 {.name = "method",
                  .type = Choice,
                  .defaultValue = "per-rank,shared",
                  .help = "A file for each rank with a CRC-32, or one LIME file through collective MPI-IO.",
                  .choices = {"per-rank", "shared"},
                  .arity = Arity::Sweep},
                 choice("caching", {"durable", "cached"},
                        "durable syncs inside the timing and drops the cache before reading. cached does "
                        "neither, as in Grid, and so mostly measures memory."),
                 {.name = "grid",
                  .help = "Ranks along each axis of the lattice. Default: as even as possible.",
                  .placeholder = "X,Y,Z,T"},
                 {.name = "keep", .type = Flag, .help = "Keep the last files that a complete run wrote."}},
            .leastRanks = 1,
            .checkOptions = checkLatticeIo,
            .adjustTraits = [](Series& series) {
                // IOR and IMB-IO give the size of one call.
                if (series.traits.span != Span::PerFile)
                    series.traits.size = SizeKind::FileTransfer;
            }};
}

Benchmark startUp()
{
    return {.name = "init",
            .family = Family::Application,
            .summary = "MPI_Init: start-up time against ranks, with -n as a list",
            .time = "MPI_Init on the slowest rank, once in each launch; rank_mean_s is the mean over ranks. The "
                    "launcher's own time is not included.",
            .traits = {Span::PerCall, TimeStatistic::Samples, RankClock::SlowestRank, SizeKind::None, Pattern::StartUp},
            .columns = {{"rank_mean_s", ColumnUnit::Seconds, Reduction::Mean}},
            .leastRanks = 1,
            .transfers = 0,
            .inOtherTools = {"osu_init"},
            .oneSamplePerLaunch = true};
}

} // namespace

std::vector<Benchmark> applications()
{
    return {startUp(), allPairs(), redistribution(), latticeIo()};
}

} // namespace mpilens::families
