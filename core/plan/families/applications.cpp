// The benchmarks that pace themselves: the map of pairs, and those shaped like an application.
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
    return {
        .name = "pairs",
        .family = Family::Application,
        .summary = "Each two nodes or ranks: a map of the slow links",
        .time = "Half a round trip.",
        .bandwidth = "bytes / time",
        .traits = {Span::OneWay, TimeStatistic::Samples, RankClock::FirstRank},
        .options = {{.name = "between",
                     .type = Choice,
                     .defaultValue = "auto",
                     .help = "The lowest rank of each node, or all ranks. auto is nodes if there are several.",
                     .choices = {"auto", "nodes", "ranks"}},
                    {.name = "order",
                     .type = Choice,
                     .defaultValue = "rounds",
                     .help = "Rounds of disjoint pairs that talk at once, or one pair at a time on a quiet network.",
                     .choices = {"rounds", "serial"}},
                    {.name = "size",
                     .type = Size,
                     .defaultValue = "1MiB",
                     .help = "The message for bandwidth. Latency is at 8 B.",
                     .minimum = 8,
                     .maximum = 0x1p30},
                    {.name = "samples",
                     .type = Integer,
                     .defaultValue = "7",
                     .help = "Timed batches of each message; their median is kept.",
                     .minimum = 1,
                     .maximum = 1000},
                    {.name = "retest",
                     .type = Integer,
                     .defaultValue = "16",
                     .help = "How many of the worst pairs, by each figure, are measured again alone.",
                     .maximum = 1e6},
                    {.name = "budget",
                     .type = Seconds,
                     .defaultValue = "300",
                     .help = "No further pair is started after this long.",
                     .minimum = 0.01,
                     .maximum = 604800}},
        .survey = {0.16},
        .mapsPairs = true};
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
                "first timed call, which makes them.",
        .bandwidth = "bytes / time, where bytes is one rank's share: 8 N / ranks",
        .traits = {Span::PerCall, TimeStatistic::Samples, RankClock::SlowestRank, SizeKind::TensorShare,
                   Pattern::Redistribution},
        .columns = {{"cold_s", ColumnUnit::Seconds}, {"edge"}},
        .options = {{.name = "sizes",
                     .type = OptionType::Sizes,
                     .defaultValue = "64KiB:16MiB",
                     .help = "One rank's share; each gives the tensor with the nearest whole edge."},
                    {.name = "edge",
                     .type = Integer,
                     .help = "The length of every dimension, in place of --sizes.",
                     .minimum = 1,
                     .maximum = 2e9,
                     .arity = Arity::Sweep},
                    {.name = "indices",
                     .defaultValue = "ij",
                     .help = "A letter for each dimension; the first varies fastest.",
                     .placeholder = "LETTERS"},
                    {.name = "from-grid",
                     .help = "Ranks along named indices before; the first named varies fastest in the rank. "
                             "Default: all on the first index.",
                     .placeholder = "i=P,j=Q"},
                    {.name = "to-grid",
                     .help = "The same, after. Default: all on the last index.",
                     .placeholder = "i=P,j=Q"},
                    {.name = "from-blocks",
                     .help = "Virtual blocks in each rank along named indices, before.",
                     .placeholder = "i=V"},
                    {.name = "to-blocks", .help = "The same, after.", .placeholder = "i=V"},
                    {.name = "kernel",
                     .type = Choice,
                     .defaultValue = joined(kernels, ","),
                     .help = "The ways of doing it, which take turns.",
                     .choices = kernels,
                     .arity = Arity::Sweep},
                    {.name = "rounds",
                     .type = Integer,
                     .defaultValue = "21",
                     .help = "Samples of each kernel and size.",
                     .minimum = 1,
                     .maximum = 1e6}},
        .leastRanks = 1,
        .configure = [](const Settings& settings, int ranks, Series& /*series*/) { tensorPlanOf(settings, ranks); }};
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
            .options = {{.name = "directory",
                         .defaultValue = ".",
                         .help = "Where to write. The files go in a new folder there, which is removed.",
                         .placeholder = "PATH"},
                        {.name = "preset",
                         .type = Choice,
                         .defaultValue = "full",
                         .help = "full is L = 8:32:2 and 10 passes; quick is L = 8:16:4 and 3.",
                         .choices = {"full", "quick"}},
                        {.name = "lattice",
                         .help = "Values of L; each rank has L^4 sites of 192 bytes.",
                         .placeholder = "A:B:STEP"},
                        {.name = "passes", .type = Integer, .help = "Samples of each L.", .minimum = 1, .maximum = 1e6},
                        {.name = "method",
                         .type = Choice,
                         .defaultValue = "per-rank,shared",
                         .help = "A file for each rank with a CRC-32, or one LIME file through collective MPI-IO.",
                         .choices = {"per-rank", "shared"},
                         .arity = Arity::Sweep},
                        {.name = "caching",
                         .type = Choice,
                         .defaultValue = "durable",
                         .help = "durable syncs inside the timing and drops the cache before reading. cached does "
                                 "neither, as in Grid, and so mostly measures memory.",
                         .choices = {"durable", "cached"},
                         .arity = Arity::Sweep},
                        {.name = "grid",
                         .help = "Ranks along each axis of the lattice. Default: as even as can be.",
                         .placeholder = "X,Y,Z,T"},
                        {.name = "keep", .type = Flag, .help = "After a complete run, leave the last files written."}},
            .leastRanks = 1,
            .configure = [](const Settings& settings, int ranks, Series& /*series*/) { ioPlanOf(settings, ranks); },
            .adjustTraits =
                [](Series& series) {
                    // IOR and IMB-IO give the size of one call.
                    if (series.traits.span != Span::PerFile)
                        series.traits.size = SizeKind::FileTransfer;
                }};
}

} // namespace

std::vector<Benchmark> applications()
{
    return {allPairs(), redistribution(), latticeIo()};
}

} // namespace mpilens::families
