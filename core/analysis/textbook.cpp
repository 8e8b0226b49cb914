#include "core/analysis/textbook.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

namespace mpilens
{
namespace
{

using MessageTime = Textbook::MessageTime;

double oneByOne(const MessageTime& time, double bytes, int ranks)
{
    return (ranks - 1) * time(bytes);
}

double treeLevels(const MessageTime& time, double bytes, int ranks)
{
    return static_cast<double>(std::bit_width(static_cast<unsigned>(ranks - 1))) * time(bytes);
}

template <auto oneWay>
double thereAndBack(const MessageTime& time, double bytes, int ranks)
{
    return 2 * oneWay(time, bytes, ranks);
}

/// Each round moves twice the blocks of the one before, and the last moves what is left.
double doublingBlocks(const MessageTime& time, double bytes, int ranks)
{
    double seconds = 0;
    for (std::int64_t held = 1; held < ranks; held *= 2)
        seconds += time(bytes * static_cast<double>(std::min(held, ranks - held)));
    return seconds;
}

double ringOfParts(const MessageTime& time, double bytes, int ranks)
{
    return oneByOne(time, bytes / ranks, ranks);
}

double scatterThenRing(const MessageTime& time, double bytes, int ranks)
{
    return doublingBlocks(time, bytes / ranks, ranks) + ringOfParts(time, bytes, ranks);
}

/// Ranks beyond a power of two hand in their data first, and get the result last.
double foldedDoubling(const MessageTime& time, double bytes, int ranks)
{
    const auto count = static_cast<unsigned>(ranks);
    return static_cast<double>(std::bit_width(count) - 1 + (std::has_single_bit(count) ? 0 : 2)) * time(bytes);
}

/// Round k moves the blocks whose distance has bit k set.
double bruckRounds(const MessageTime& time, double bytes, int ranks)
{
    double seconds = 0;
    for (std::int64_t bit = 1; bit < ranks; bit *= 2) {
        const auto blocks = ranks / (2 * bit) * bit + std::max<std::int64_t>(ranks % (2 * bit) - bit, 0);
        seconds += time(bytes * static_cast<double>(blocks));
    }
    return seconds;
}

const std::map<Operation, std::vector<Textbook>>& textbook()
{
    static const Textbook linear{"linear", "(p-1) T(n)", oneByOne};
    static const Textbook tree{"binomial", "⌈log2 p⌉ T(n)", treeLevels};
    static const Textbook ring{"ring", "(p-1) T(n)", oneByOne};
    static const std::string growing = "T(n) + T(2n) + ... + T(pn/2)";
    static const std::map<Operation, std::vector<Textbook>> algorithms = {
        {Operation::Barrier,
         {{"linear", "2 (p-1) T(0)", thereAndBack<oneByOne>},
          {"binomial", "2 ⌈log2 p⌉ T(0)", thereAndBack<treeLevels>},
          {"recursive-doubling", "⌈log2 p⌉ T(0)", treeLevels}}},
        {Operation::Bcast, {linear, tree, {"ring", "T(n/2) + T(n/4) + ... + T(n/p) + (p-1) T(n/p)", scatterThenRing}}},
        {Operation::Reduce, {linear, tree}},
        {Operation::Allreduce,
         {{"linear", "2 (p-1) T(n)", thereAndBack<oneByOne>},
          {"binomial", "2 ⌈log2 p⌉ T(n)", thereAndBack<treeLevels>},
          {"ring", "2 (p-1) T(n/p)", thereAndBack<ringOfParts>},
          {"recursive-doubling", "⌊log2 p⌋ T(n), plus 2 T(n) unless p is a power of two", foldedDoubling}}},
        {Operation::Gather, {linear, {"binomial", growing, doublingBlocks}}},
        {Operation::Scatter, {linear, {"binomial", growing, doublingBlocks}}},
        {Operation::Allgather, {ring, {"recursive-doubling", growing, doublingBlocks}}},
        {Operation::Alltoall, {{"pairwise", "(p-1) T(n)", oneByOne}, {"bruck", "⌈log2 p⌉ T(pn/2)", bruckRounds}}},
        {Operation::ReduceScatter, {ring, {"recursive-halving", growing, doublingBlocks}}},
        {Operation::Scan, {linear, {"recursive-doubling", "⌈log2 p⌉ T(n)", treeLevels}}}};
    return algorithms;
}

} // namespace

double Textbook::timeAt(const Fit& pingpong, double bytes, int ranks) const
{
    const auto messageTime = [&](double message) { return pingpong.timeAt(message); };
    return ranks < 2 ? 0 : cost(messageTime, sizeIsAllBlocks ? bytes / ranks : bytes, ranks);
}

bool hasTextbook(const SeriesTraits& traits)
{
    return textbook().contains(traits.operation);
}

std::vector<Textbook> textbookAlgorithms(const SeriesTraits& traits)
{
    auto algorithms = hasTextbook(traits) ? textbook().at(traits.operation) : std::vector<Textbook>();
    for (Textbook& algorithm : algorithms)
        algorithm.sizeIsAllBlocks = traits.size == SizeKind::AllBlocks;
    return algorithms;
}

std::string whyNotMessageTime(const Curve& curve, const Fit& fit)
{
    const Series& series = curve.series;
    if (!series.benchmark.empty() && series.traits.pattern != Pattern::PingPong)
        return fmt::format("it measures {}, not a ping-pong", series.benchmark);
    if (series.traits.span != Span::Unknown && series.traits.span != Span::OneWay)
        return fmt::format("its times are {}, not one way", nameOf(series.traits.span));
    if (fit.bandwidthOnly)
        return "it holds only bandwidths";
    return fit.latency.value < 0 ? "its fit has a negative latency" : fit.refusal;
}

} // namespace mpilens
