#include "core/lessons/messages.h"

#include "core/analysis/textbook.h"
#include "core/base/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

namespace mpilens::lessons
{
namespace
{

/// Simulates the algorithm, so that what each rank holds is computed from the messages.
class DiagramBuilder
{
public:
    /// A block is complete when it has `parts` bits.
    DiagramBuilder(const Fit& fit, int ranks, int blocks, int parts)
        : m_fit(fit), m_parts(parts), m_blocks(ranks, std::vector<std::uint64_t>(blocks)), m_script{ranks}
    {
    }

    void give(int rank, int block, int part) { m_blocks[rank][block] |= std::uint64_t{1} << part; }

    /// Begins a step that lasts as long as one message of this size.
    DiagramStep& step(double bytes, std::string caption)
    {
        return step(bytes, m_fit.timeAt(bytes), std::move(caption));
    }

    DiagramStep& step(double bytes, double seconds, std::string caption)
    {
        snapshot();
        m_before = m_blocks;
        const double start = m_script.seconds();
        return m_script.steps.emplace_back(
            DiagramStep{.seconds = {start, start + seconds}, .bytes = bytes, .caption = std::move(caption)});
    }

    void signal(int from, int to) { m_script.steps.back().messages.push_back({from, to}); }

    /// The receiver merges in the block as its sender held it when the step began.
    void send(int from, int to, int block = 0)
    {
        signal(from, to);
        m_blocks[to][block] |= m_before[from][block];
    }

    DiagramScript finish(std::string blockLegend)
    {
        snapshot();
        m_script.blockLegend = std::move(blockLegend);
        return std::move(m_script);
    }

private:
    void snapshot()
    {
        BlockFill& blockFill = m_script.blockFill.emplace_back();
        for (const auto& blocks : m_blocks) {
            auto& shares = blockFill.emplace_back();
            for (const std::uint64_t block : blocks)
                shares.push_back(static_cast<float>(std::popcount(block)) / static_cast<float>(m_parts));
        }
    }

    const Fit& m_fit;
    int m_parts;
    std::vector<std::vector<std::uint64_t>> m_blocks;
    std::vector<std::vector<std::uint64_t>> m_before;
    DiagramScript m_script;
};

DiagramScript linearBroadcast(const Fit& fit, int ranks, double bytes)
{
    DiagramBuilder builder(fit, ranks, 1, 1);
    builder.give(0, 0, 0);
    for (int to = 1; to < ranks; ++to) {
        builder.step(bytes, fmt::format("The root sends the data to rank {}. No other rank helps.", to));
        builder.send(0, to);
    }
    return builder.finish("fill once the rank has the data");
}

DiagramScript binomialBroadcast(const Fit& fit, int ranks, double bytes)
{
    DiagramBuilder builder(fit, ranks, 1, 1);
    builder.give(0, 0, 0);
    for (int holders = 1; holders < ranks; holders *= 2) {
        builder.step(bytes, fmt::format("Ranks that have the data pass it {} further on. Then {} of {} have it.",
                                        counted(holders, "place", "places"), std::min(2 * holders, ranks), ranks));
        for (int from = 0; from < holders && from + holders < ranks; ++from)
            builder.send(from, from + holders);
    }
    return builder.finish("fill once the rank has the data");
}

DiagramScript ringAllreduce(const Fit& fit, int ranks, double bytes)
{
    DiagramBuilder builder(fit, ranks, ranks, ranks);
    for (int rank = 0; rank < ranks; ++rank)
        for (int block = 0; block < ranks; ++block)
            builder.give(rank, block, rank);
    for (int turn = 0; turn < 2 * (ranks - 1); ++turn) {
        builder.step(bytes / ranks,
                     turn < ranks - 1
                         ? fmt::format("Reduce: each rank passes one slice to the next, which adds its own. That slice "
                                       "then sums {} of {} ranks.",
                                       turn + 2, ranks)
                         : fmt::format("Gather: each rank passes a finished slice to the next. Each then has {} of {}.",
                                       turn - ranks + 3, ranks));
        for (int rank = 0; rank < ranks; ++rank)
            builder.send(rank, (rank + 1) % ranks, (rank - turn + 2 * ranks) % ranks);
    }
    return builder.finish("are slices of the vector, which fill as more ranks are summed in");
}

DiagramScript doublingAllreduce(const Fit& fit, int ranks, double bytes)
{
    DiagramBuilder builder(fit, ranks, 1, ranks);
    for (int rank = 0; rank < ranks; ++rank)
        builder.give(rank, 0, rank);
    const auto inner = static_cast<int>(std::bit_floor(static_cast<unsigned>(ranks)));
    if (inner < ranks)
        builder.step(bytes,
                     fmt::format("{} is not a power of two, so the ranks from {} up first send in their vectors.",
                                 ranks, inner));
    for (int rank = inner; rank < ranks; ++rank)
        builder.send(rank, rank - inner);
    for (int distance = 1; distance < inner; distance *= 2) {
        builder.step(bytes,
                     fmt::format("Partners {} apart swap their whole sums so far, and both add them.", distance));
        for (int rank = 0; rank < inner; ++rank)
            builder.send(rank, rank ^ distance);
    }
    if (inner < ranks)
        builder.step(bytes, fmt::format("The ranks from {} up get the result back.", inner));
    for (int rank = inner; rank < ranks; ++rank)
        builder.send(rank - inner, rank);
    return builder.finish("are the vector, which fills as more ranks are summed in");
}

DiagramBuilder alltoallStage(const Fit& fit, int ranks)
{
    DiagramBuilder builder(fit, ranks, ranks, 1);
    for (int rank = 0; rank < ranks; ++rank)
        builder.give(rank, rank, 0);
    return builder;
}

DiagramScript pairwiseAlltoall(const Fit& fit, int ranks, double bytes)
{
    DiagramBuilder builder = alltoallStage(fit, ranks);
    for (int distance = 1; distance < ranks; ++distance) {
        builder.step(bytes, fmt::format("Each rank sends one block straight to its owner, {} further on.",
                                        counted(distance, "place", "places")));
        for (int rank = 0; rank < ranks; ++rank) {
            builder.signal(rank, (rank + distance) % ranks);
            builder.give((rank + distance) % ranks, rank, 0);
        }
    }
    return builder.finish("come one from each rank, and fill once they reach their owner");
}

DiagramScript bruckAlltoall(const Fit& fit, int ranks, double bytes)
{
    DiagramBuilder builder = alltoallStage(fit, ranks);
    std::vector<int> travelled(ranks); // By the distance that a block has to go.
    for (int hop = 1; hop < ranks; hop *= 2) {
        std::vector<int> bundle;
        for (int distance = 1; distance < ranks; ++distance)
            if ((distance & hop) != 0)
                bundle.push_back(distance);
        builder.step(
            bytes * static_cast<double>(bundle.size()),
            fmt::format(
                "Each rank sends {} in one message, {} further on: those whose distance to their owner has bit {} set.",
                counted(bundle.size(), "block", "blocks"), counted(hop, "place", "places"),
                std::countr_zero(static_cast<unsigned>(hop))));
        for (const int distance : bundle)
            travelled[distance] += hop;
        for (int rank = 0; rank < ranks; ++rank) {
            builder.signal(rank, (rank + hop) % ranks);
            for (const int distance : bundle)
                if (travelled[distance] == distance)
                    builder.give((rank + distance) % ranks, rank, 0);
        }
    }
    return builder.finish("come one from each rank, and fill once they reach their owner");
}

struct ProtocolTimes {
    double control = 0;
    double data = 0;
    bool fitHasHandshake = false;
};

/// Above the eager limit, the fitted time already holds a handshake, which must not be counted twice.
ProtocolTimes protocolTimes(const Fit& fit, Bytes bytes)
{
    const double whole = fit.timeAt(static_cast<double>(bytes));
    if (std::ranges::none_of(fit.breaks, [&](const Break& gap) { return gap.rendezvous && bytes >= gap.above; }))
        return {fit.timeAt(0), whole};
    const double control = std::min(fit.timeAt(0), whole / 3);
    return {control, whole - 2 * control, true};
}

DiagramScript protocol(const Fit& fit, const DiagramOptions& options)
{
    const bool eager = options.pattern == "eager";
    const auto bytes = static_cast<double>(options.bytes);
    const auto [control, data, fitHasHandshake] = protocolTimes(fit, options.bytes);
    const double late = options.lateReceiver ? 1.5 * (2 * control + data) : 0;
    DiagramBuilder builder(fit, 2, 1, 1);
    builder.give(0, 0, 0);
    if (eager && options.lateReceiver) {
        builder
            .step(bytes, data,
                  "Rank 0 sends at once, and is free to go on. No receive is posted, so the data lands in a buffer of "
                  "the library's.")
            .label = "data";
        builder.signal(0, 1);
        builder.step(0, late - data, "The data waits there until rank 1 calls MPI_Recv, which copies it out.");
        builder.give(1, 0, 0);
    } else if (eager) {
        builder
            .step(bytes, data,
                  "Rank 0 sends envelope and data together, without asking. MPI_Send returns as soon as the library "
                  "has taken them.")
            .label = "data";
        builder.send(0, 1);
    } else {
        builder.step(0, control, "Rank 0 sends only the envelope: who it is, the tag and the size.").label =
            "request to send";
        builder.signal(0, 1);
        if (options.lateReceiver)
            builder.step(0, late - control,
                         "Rank 1 is still computing, so nothing moves and rank 0 is stuck in MPI_Send.");
        builder.step(0, control, "Rank 1 has a matching receive, so it knows where the data can go, and says so.")
            .label = "clear to send";
        builder.signal(1, 0);
        builder.step(bytes, data, "The data goes to the receiver's own buffer. Only now can MPI_Send return.").label =
            "data";
        builder.send(0, 1);
    }
    DiagramScript script = builder.finish("fill once the rank's own buffer has the data");
    if (!eager)
        script.activities.push_back({0, {0, script.seconds()}, "waits in MPI_Send"});
    if (options.lateReceiver)
        script.activities.push_back({1, {0, late}, "computes"});
    if (!eager || !options.lateReceiver)
        script.activities.push_back({1, {late, script.seconds()}, "waits in MPI_Recv"});
    if (options.lateReceiver)
        script.formula = eager ? "the receiver's delay" : "the receiver's delay, the answer and the data";
    else if (!fitHasHandshake)
        script.formula = eager ? "T(n)" : "2 T(0) + T(n)";
    else if (eager)
        script.formula = "T(n) less the handshake that it includes at this size";
    else
        script.formula = "T(n), which at this size includes the handshake";
    return script;
}

} // namespace

const std::vector<DiagramPattern>& patterns()
{
    static const std::vector<DiagramPattern> all = {
        {"eager", "Eager send"},
        {"rendezvous", "Rendezvous send"},
        {"bcast-linear", "Broadcast: linear", Operation::Bcast, "linear"},
        {"bcast-binomial", "Broadcast: binomial tree", Operation::Bcast, "binomial"},
        {"allreduce-ring", "Allreduce: ring", Operation::Allreduce, "ring"},
        {"allreduce-recursive-doubling", "Allreduce: recursive doubling", Operation::Allreduce, "recursive-doubling"},
        {"alltoall-pairwise", "All-to-all: pairwise", Operation::Alltoall, "pairwise"},
        {"alltoall-bruck", "All-to-all: Bruck", Operation::Alltoall, "bruck"}};
    return all;
}

DiagramScript diagramScriptOf(const DiagramOptions& options, const Fit& pingpong)
{
    static const std::map<std::string, DiagramScript (*)(const Fit&, int, double)> collectives = {
        {"linear", linearBroadcast},    {"binomial", binomialBroadcast},
        {"ring", ringAllreduce},        {"recursive-doubling", doublingAllreduce},
        {"pairwise", pairwiseAlltoall}, {"bruck", bruckAlltoall}};
    const DiagramPattern& pattern = *std::ranges::find(patterns(), options.pattern, &DiagramPattern::name);
    if (pattern.operation == Operation::None)
        return protocol(pingpong, options);
    const int ranks = std::clamp(options.ranks, 2, mostDiagramRanks);
    DiagramScript script = collectives.at(pattern.algorithm)(pingpong, ranks, static_cast<double>(options.bytes));
    for (const Textbook& algorithm : textbookAlgorithms({.operation = pattern.operation}))
        if (algorithm.algorithm == pattern.algorithm)
            script.formula = algorithm.formula;
    if (pattern.algorithm == "bruck" && !std::has_single_bit(static_cast<unsigned>(ranks)))
        script.formula = "about " + script.formula;
    return script;
}

} // namespace mpilens::lessons
