#include "core/plan/partners.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <bit>
#include <cmath>

namespace mpilens
{
namespace
{

/// Gives a rank's partner. The settings are read once, since there may be a million ranks to ask about.
auto partnersOf(const Settings& settings, int ranks)
{
    const int distance = settings.integer("distance");
    const std::string pattern = settings.text("neighbours");
    if (distance > greatestDistance(settings, ranks))
        throw InputError("--distance: among {} ranks, {} neighbours lie at most {} away. Lower it, or use more ranks.",
                         ranks, pattern, greatestDistance(settings, ranks));
    const bool hypercube = pattern == "hypercube";
    const int offset = hypercube || pattern == "double" ? 1 << (distance - 1) : distance;
    return [=](int rank) { return hypercube ? rank ^ offset : (rank + offset) % ranks; };
}

RankPair twoRanks(const Settings& settings, const std::string& option, char separator, int ranks)
{
    const auto parts = split(settings.text(option), separator);
    const auto rankIn = [&](const std::string& text) {
        const auto rank = parseNumber(text);
        if (parts.size() != 2 || !rank || *rank < 0 || *rank >= ranks || *rank != std::floor(*rank))
            throw InputError("--{}: '{}' is not a valid value. Give two different ranks from 0 to {}, such as 0{}1.",
                             option, settings.text(option), ranks - 1, separator);
        return static_cast<int>(*rank);
    };
    const RankPair pair = {rankIn(parts.front()), rankIn(parts.back())};
    if (pair.first == pair.second)
        throw InputError("--{}: '{}' names one rank twice. Give two different ranks.", option, settings.text(option));
    return pair;
}

} // namespace

int greatestDistance(const Settings& settings, int ranks)
{
    const std::string pattern = settings.text("neighbours");
    return pattern == "double" || pattern == "hypercube" ? std::bit_width(static_cast<unsigned>(ranks - 1)) : ranks - 1;
}

RankPair talkingPair(const Settings& settings, int ranks)
{
    return settings.has("pair") ? twoRanks(settings, "pair", ':', ranks) : RankPair{0, partnersOf(settings, ranks)(0)};
}

std::vector<RankPair> bisectionPairs(const Settings& settings, int ranks)
{
    std::vector<RankPair> pairs;
    std::vector<bool> taken(ranks);
    const auto partnerOf = partnersOf(settings, ranks);
    for (int rank = 0; rank < ranks; ++rank) {
        const int partner = partnerOf(rank);
        if (partner >= ranks || taken[rank] || taken[partner])
            continue;
        taken[rank] = true;
        taken[partner] = true;
        pairs.emplace_back(rank, partner);
    }
    if (settings.text("pairs") != "all") {
        if (settings.integer("pairs") > std::ssize(pairs))
            throw InputError("--pairs: {} ranks make only {} at this distance. Ask for fewer, or use more ranks.",
                             ranks, pairs.size());
        pairs.resize(settings.integer("pairs"));
    }
    return pairs;
}

std::vector<Shift> haloShifts(const Settings& settings, int rank, int ranks)
{
    const int partners = settings.integer("partners");
    if (partners == 1)
        return {(rank ^ 1) < ranks ? Shift{rank ^ 1, rank ^ 1} : Shift{}};
    if (partners % 2 != 0)
        throw InputError("--partners: they come in opposite pairs, so give 1, 2, 4, 6 or 8.");

    // On a grid narrower than 3, q and its diagonals would repeat the direct neighbours.
    const int side = static_cast<int>(std::sqrt(ranks));
    const auto offsets = side < 3 ? std::vector{1, 2, 3, 4} : std::vector{1, side, side + 1, side - 1};
    if (offsets[std::min(partners / 2 - 1, 2)] >= ranks || offsets[partners / 2 - 1] >= ranks)
        throw InputError("--partners: {} ranks are too few for {} partners. Ask for fewer, or use more ranks.", ranks,
                         partners);
    const bool periodic = settings.text("edges") == "periodic";
    const auto at = [&](int offset) {
        const int other = rank + offset;
        if (periodic)
            return (other + ranks) % ranks;
        return other >= 0 && other < ranks ? other : noRank;
    };
    std::vector<Shift> shifts;
    for (const int offset : std::span(offsets).first(partners / 2))
        shifts.insert(shifts.end(), {{at(offset), at(-offset)}, {at(-offset), at(offset)}});
    return shifts;
}

RankPair subsetOf(const Settings& settings, int ranks)
{
    if (!settings.has("subset"))
        return {0, ranks - 1};
    const auto [first, last] = twoRanks(settings, "subset", '-', ranks);
    return {std::min(first, last), std::max(first, last)};
}

int roundsOfPairs(int ends)
{
    return ends % 2 == 0 ? ends - 1 : ends;
}

std::vector<RankPair> disjointPairs(int ends, int round)
{
    // The circle method: an odd number of seats turn, and the one left over meets the last end or sits out.
    const int seats = roundsOfPairs(ends);
    std::vector<RankPair> pairs;
    if (seats < ends)
        pairs.emplace_back(round, seats);
    for (int step = 1; step <= seats / 2; ++step)
        pairs.emplace_back(std::minmax((round + step) % seats, (round - step + seats) % seats));
    return pairs;
}

} // namespace mpilens
