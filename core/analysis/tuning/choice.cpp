#include "core/analysis/tuning/choice.h"

#include <bit>
#include <cmath>
#include <limits>

namespace mpilens::tuning
{
namespace
{

constexpr double forbidden = std::numeric_limits<double>::infinity();

/// A candidate within the interval of the fastest counts nearly as that one, so that scatter does not split a rule.
double logRatioAmongEquals(const SearchTable& table, const PairedRatio& own, Caveat caveat, Bytes bytes)
{
    constexpr double tieBreaker = 0.1;
    const PairedRatio* fastest = &own;
    for (const auto& [candidate, ratios] : table.candidates)
        if (const auto found = ratios.find(bytes); found != ratios.end() && candidate.caveat == caveat &&
                                                   found->second.hasInterval() && found->second.ratio < fastest->ratio)
            fastest = &found->second;
    return std::lerp(std::log(own.ratio), std::log(fastest->ratio),
                     own.ratio <= fastest->band.high ? 1 - tieBreaker : 0);
}

/// In logarithms of time, where the default costs 0. Only a clear gain costs less.
double costAt(const SearchTable& table, const MeasuredCandidate& measured, Bytes bytes, double margin)
{
    const auto found = measured.ratios.find(bytes);
    if (found == measured.ratios.end() || found->second.ratio > 1)
        return forbidden;
    const double ownMargin = marginFor(measured.candidate, margin);
    const double cost =
        logRatioAmongEquals(table, found->second, measured.candidate.caveat, bytes) + std::log1p(ownMargin);
    return isClearGain(found->second, ownMargin) ? cost : std::max(cost, 1e-9);
}

} // namespace

double marginFor(const Candidate& candidate, double margin)
{
    return candidate.caveat == Caveat::None ? margin : (1 + margin) * (1 + caveatMargin) - 1;
}

std::optional<Bytes> sizeBetween(Bytes smaller, Bytes larger, Bytes sizeMultiple)
{
    const Bytes step = std::max(sizeMultiple, static_cast<Bytes>(std::bit_floor<std::uint64_t>(smaller)) / 16);
    const double middle = std::sqrt(static_cast<double>(smaller) * static_cast<double>(larger));
    const Bytes size = std::llround(middle / static_cast<double>(step)) * step;
    return smaller < size && size < larger ? std::optional(size) : std::nullopt;
}

bool isClearGain(const PairedRatio& ratio, double margin)
{
    return ratio.hasInterval() && ratio.band.high < 1 && ratio.ratio * (1 + margin) < 1;
}

std::vector<Rule> chooseRules(const SearchTable& table, double margin)
{
    struct Choice {
        double cost = 0;
        std::vector<Rule> rules;
    };
    // Each rule must gain the margin once more, so that a rule is not split, or made, for a small gain.
    const double costOfRule = table.defaultSeconds.size() > 1 ? std::log1p(margin) : 0;
    // The best choice for the sizes so far, and for each candidate the best that ends with it.
    Choice best;
    std::vector<Choice> endingWith(table.candidates.size(), {forbidden});
    Bytes previous = 0;
    for (const auto& [bytes, seconds] : table.defaultSeconds) {
        for (std::size_t index = 0; index < endingWith.size(); ++index) {
            Choice& choice = endingWith[index];
            if (!areNeighbours(previous, bytes) || choice.cost >= best.cost + costOfRule) {
                choice = {best.cost + costOfRule, best.rules};
                choice.rules.push_back({index, bytes});
            }
            choice.rules.back().to = bytes;
            choice.cost += costAt(table, table.candidates[index], bytes, margin);
        }
        for (const Choice& choice : endingWith)
            if (choice.cost < best.cost)
                best = choice;
        previous = bytes;
    }
    return best.rules;
}

std::string chooseForAllSizes(std::span<const SearchTable* const> tables, double margin)
{
    struct Score {
        double cost = 0;
        bool gains = false;
    };
    std::map<std::string, Score> scores;
    for (const SearchTable* table : tables) {
        for (const auto& [candidate, ratios] : table->candidates) {
            Score& score = scores[candidate.value];
            for (const auto& [bytes, ratio] : ratios) {
                score.cost += ratio.ratio > 1 + margin && ratio.band.low > 1 ? forbidden : std::log(ratio.ratio);
                if (candidate.caveat != Caveat::None)
                    score.cost += std::log1p(caveatMargin);
                score.gains |= isClearGain(ratio, marginFor(candidate, margin));
            }
        }
    }
    // A candidate that one rank count lacks is unsafe or unknown there.
    std::erase_if(scores, [&](const auto& entry) {
        return !entry.second.gains || entry.second.cost >= 0 ||
               std::ranges::any_of(tables, [&](const SearchTable* table) {
                   return std::ranges::none_of(table->candidates, [&](const MeasuredCandidate& measured) {
                       return measured.candidate.value == entry.first && !measured.ratios.empty();
                   });
               });
    });
    const auto best = std::ranges::min_element(scores, {}, [](const auto& entry) { return entry.second.cost; });
    return best == scores.end() ? "" : best->first;
}

} // namespace mpilens::tuning
