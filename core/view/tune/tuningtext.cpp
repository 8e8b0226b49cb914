#include "core/view/tune/tuningtext.h"

#include "core/view/tune/tuningscope.h"

#include <fmt/format.h>

#include <set>

namespace mpilens::tuning
{
namespace
{

/// With fewer, the search cannot tell a candidate from the default.
constexpr int leastRounds = 3;

std::string marginText(const Tuning& tuning)
{
    return fmt::format("{:.3g}%", 100 * tuning.margin);
}

std::string atSize(const Subject& subject, Bytes bytes)
{
    return subject.hasSizes() ? " at " + formatBytes(bytes) : "";
}

/// The least and the greatest of the ratios that a rule covers, as speed-ups.
std::string speedUpRange(const auto& ratios, const Rule& rule)
{
    std::set<double> covered;
    for (const auto& [bytes, measured] : ratios)
        if (rule.covers(bytes))
            covered.insert(measured.ratio);
    if (covered.empty())
        return {};
    const std::string least = speedUpText(*covered.rbegin());
    const std::string most = speedUpText(*covered.begin());
    return least == most ? most : least + " to " + most;
}

bool hasCandidates(const Subject& subject)
{
    return !subject.table.candidates.empty() || subject.control.byLaunch.size() > 1;
}

/// The asked sizes at which the search could not judge every candidate.
std::vector<Bytes> unjudgedSizes(const Subject& subject)
{
    std::vector<Bytes> sizes = subject.askedSizes;
    std::erase_if(sizes, [&](Bytes bytes) {
        const auto isJudged = [&](const MeasuredCandidate& measured) {
            const auto found = measured.ratios.find(bytes);
            return found == measured.ratios.end() ? !measured.candidate.suits(bytes)
                                                  : found->second.rounds >= leastRounds;
        };
        return !hasCandidates(subject) || (subject.table.defaultSeconds.contains(bytes) &&
                                           std::ranges::all_of(subject.table.candidates, isJudged));
    });
    return sizes;
}

struct BestSeen {
    const Candidate* candidate = nullptr;
    Bytes bytes = 0;
    PairedRatio ratio;
};

BestSeen bestSeen(const Subject& subject)
{
    BestSeen best;
    for (const auto& [candidate, ratios] : subject.table.candidates)
        for (const auto& [bytes, ratio] : ratios)
            if (ratio.rounds >= leastRounds && (best.candidate == nullptr || ratio.ratio < best.ratio.ratio))
                best = {&candidate, bytes, ratio};
    return best;
}

bool isWithinMargin(const Subject& subject, double margin)
{
    const BestSeen best = bestSeen(subject);
    return best.candidate != nullptr && best.ratio.ratio * (1 + margin) >= 1 && unjudgedSizes(subject).empty();
}

std::string gainText(const Subject& subject)
{
    const auto best = std::ranges::min_element(subject.checked, {}, [&](const auto& entry) {
        return subject.hasRuleAt(entry.first) ? entry.second.ratio : 1e9;
    });
    const std::string name = subject.isEagerLimit ? "A ping-pong" : "It";
    std::string text = fmt::format("{} is {}{} times as fast as by default{}", name,
                                   subject.rules.front().from < subject.rules.back().to ? "up to " : "",
                                   formatDigits(1 / best->second.ratio), atSize(subject, best->first));
    if (subject.control.kind == Control::Variable)
        return fmt::format("{}, with {}={}.", text, subject.control.variable,
                           subject.candidateOf(subject.rules.front()).value);
    return fmt::format("{}, with {}.", text, counted(subject.rules.size(), "rule", "rules"));
}

std::string whyDefaultStays(const Subject& subject, const Tuning& tuning)
{
    const BestSeen best = bestSeen(subject);
    if (best.candidate == nullptr && !subject.control.obstacle.empty())
        return "It was not tuned: " + subject.control.obstacle;
    if (best.candidate == nullptr)
        return hasCandidates(subject) ? "Too little was measured to tell." : "There was no other algorithm to try.";
    if (best.ratio.ratio * (1 + tuning.margin) >= 1 && !unjudgedSizes(subject).empty())
        return "No gain was seen.";
    if (best.ratio.ratio * (1 + tuning.margin) >= 1)
        return fmt::format("The default is already within {} of the best that was tried.", marginText(tuning));
    const std::string seen =
        fmt::format("In the search, {} was {} times as fast as the default{}", best.candidate->label(),
                    formatDigits(1 / best.ratio.ratio), atSize(subject, best.bytes));
    if (subject.control.kind == Control::None)
        return fmt::format("{}, which was not checked. No rule is written, because {}", seen, subject.control.obstacle);
    if (!subject.dropped.empty() && subject.control.kind == Control::RulesFile)
        return fmt::format("{}. The rules were dropped, because {}.", seen, subject.dropped);
    if (!subject.dropped.empty())
        return fmt::format("{}. {}={} was dropped, because {}.", seen, subject.control.variable, subject.proposedValue,
                           subject.dropped);
    if (subject.winners.empty() && best.candidate->caveat != Caveat::None && isClearGain(best.ratio, tuning.margin))
        return fmt::format("{}. That is too little for an algorithm that {}.", seen,
                           caveatClause(best.candidate->caveat));
    if (subject.winners.empty() && isClearGain(best.ratio, tuning.margin))
        return seen + ", but that gain is too small and too narrow for a rule.";
    if (subject.winners.empty())
        return fmt::format("{}, but that is uncertain: its {} leave anything from {} to {} open.", seen,
                           counted(best.ratio.rounds, "round", "rounds"), speedUpText(best.ratio.band.high),
                           speedUpText(best.ratio.band.low));
    if (subject.control.kind == Control::Variable)
        return fmt::format("{}, which was not checked. {} applies to all sizes, and each value that is faster at some "
                           "sizes is slower at others.",
                           seen, subject.control.variable);
    return seen + ", but no gain held up in the check.";
}

std::vector<std::string> winnerRow(const Subject& subject, const Rule& rule, const std::string& speedUp,
                                   const std::string& outcome)
{
    const Candidate& candidate = subject.candidateOf(rule);
    std::string sizes = subject.hasSizes() ? formatSizeRange(rule.from, rule.to) : "";
    if (subject.control.kind == Control::Variable && !sizes.empty() && std::ranges::count(subject.rules, rule) > 0)
        sizes = "all; checked " + sizes;
    return {subject.isEagerLimit ? "eager limit" : subject.benchmark,
            std::to_string(subject.ranks),
            sizes,
            candidate.label(),
            speedUp,
            outcome};
}

} // namespace

std::string titleOf(const Subject& subject)
{
    return subject.isEagerLimit ? "the eager limit" : fmt::format("{} on {} ranks", subject.benchmark, subject.ranks);
}

std::string headlineOf(const Tuning& tuning)
{
    if (tuning.stage != Tuning::Done)
        return tuning.stage == Tuning::Searching ? "Searching for better settings."
                                                 : "Checking the choice against the default, in fresh launches.";
    double least = 1;
    std::string where;
    for (const Subject& subject : tuning.subjects) {
        for (const auto& [bytes, size] : subject.checked) {
            if (size.ratio < least && subject.hasRuleAt(bytes)) {
                least = size.ratio;
                where = subject.benchmark;
            }
        }
    }
    if (!where.empty())
        return fmt::format("The new settings make {} up to {} times as fast.", where, formatDigits(1 / least));
    if (std::ranges::all_of(tuning.subjects, [&](const Subject& one) { return isWithinMargin(one, tuning.margin); }))
        return fmt::format(
            "The defaults are already within {} of the best{}.", marginText(tuning),
            std::ranges::all_of(tuning.subjects, [](const Subject& one) { return one.control.leftOut.empty(); })
                ? ""
                : " that was not left out");
    if (std::ranges::any_of(tuning.subjects, [](const Subject& one) { return !unjudgedSizes(one).empty(); }))
        return "The defaults are kept, but the search did not cover all candidates.";
    return fmt::format("The defaults are kept: no setting was shown to gain {} without harm elsewhere.",
                       marginText(tuning));
}

std::string conclusionOf(const Subject& subject, const Tuning& tuning)
{
    std::string text = fmt::format("{}: {}", subject.isEagerLimit ? "The eager limit" : titleOf(subject),
                                   subject.rules.empty() ? whyDefaultStays(subject, tuning) : gainText(subject));
    if (const auto open = unjudgedSizes(subject); !open.empty())
        text += fmt::format(" Not every candidate was timed{}. Raise --budget, unless a note gives another cause.",
                            subject.hasSizes() ? " at " + formatSizeList(open) : "");
    if (!subject.control.leftOut.empty())
        text += fmt::format(" Left out by --safe or --skip: {}.", joined(subject.control.leftOut, ", "));
    return text;
}

std::string speedUpText(double ratio)
{
    return (ratio > 0.1 ? fmt::format("{:.2f}", 1 / ratio) : formatDigits(1 / ratio)) + "×";
}

TextTable winnersTable(const Tuning& tuning)
{
    TextTable rows = {{"Collective", "Ranks", "Sizes", "Winner", "Speed-up", "Outcome"}};
    for (const Subject& subject : tuning.subjects) {
        std::multimap<Bytes, std::vector<std::string>> bySize;
        const bool isDone = tuning.stage == Tuning::Done;
        for (const Rule& rule : isDone ? subject.rules : std::vector<Rule>())
            bySize.emplace(rule.from, winnerRow(subject, rule, speedUpRange(subject.checked, rule),
                                                subject.candidateOf(rule).caveat == Caveat::None
                                                    ? "checked and written"
                                                    : "checked and written, with a warning"));
        for (const Rule& winner : subject.winners) {
            const auto isPartOfIt = [&](const Rule& rule) {
                return isDone && rule.candidate == winner.candidate && rule.from <= winner.to && winner.from <= rule.to;
            };
            if (std::ranges::any_of(subject.rules, isPartOfIt) ||
                (isDone && subject.isEagerLimit && !subject.rules.empty()))
                continue;
            if (isDone && (subject.control.kind == Control::RulesFile ||
                           subject.candidateOf(winner).value == subject.proposedValue))
                bySize.emplace(winner.from, winnerRow(subject, winner, "", "dropped by the check"));
            else
                bySize.emplace(winner.from,
                               winnerRow(subject, winner,
                                         speedUpRange(subject.table.candidates[winner.candidate].ratios, winner),
                                         isDone ? "not checked, not written" : "not checked yet"));
        }
        for (auto& [from, row] : bySize)
            rows.push_back(std::move(row));
    }
    return rows.size() > 1 ? rows : TextTable();
}

TextTable checkTable(const Subject& subject)
{
    TextTable rows = {{"Size", "Default", "Tuned", "Speed-up", "95% interval", "Rule"}};
    for (const auto& [bytes, size] : subject.checked)
        rows.push_back({formatBytes(bytes), formatSeconds(size.baseSeconds), formatSeconds(size.newSeconds),
                        speedUpText(size.ratio), speedUpText(size.band->high) + " to " + speedUpText(size.band->low),
                        subject.hasRuleAt(bytes) ? "yes" : "no"});
    return subject.rules.empty() ? TextTable() : rows;
}

} // namespace mpilens::tuning
