#include "core/analysis/tuning/judging.h"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <set>
#include <utility>

namespace mpilens::tuning
{
namespace
{

constexpr const char* noGain = "its gain did not hold up in the check";

/// Once a collective has any rule, Open MPI looks the rules up in each of its calls. That took 27 ns on an AMD EPYC.
constexpr double longestLookUpSeconds = 50e-9;
/// They show what that costs.
constexpr std::array<Bytes, 5> smallestSizes = {8, 16, 32, 64, 128};

/// The subjects that one variable holds for: a collective on each number of ranks.
std::map<std::string, std::vector<Subject*>> subjectsByVariable(Tuning& tuning, bool eagerLimit)
{
    std::map<std::string, std::vector<Subject*>> groups;
    for (Subject& subject : tuning.subjects)
        if (subject.control.kind == Control::Variable && subject.isEagerLimit == eagerLimit)
            groups[subject.control.variable].push_back(&subject);
    return groups;
}

std::string harmText(const std::string& benchmark, std::span<const Bytes> sizes, const CheckedSizes& checked,
                     double margin)
{
    const auto harmed = firstHarmed(sizes, checked, margin);
    if (!harmed)
        return {};
    if (!checked.contains(*harmed))
        return fmt::format("the check did not get to {} of {}", benchmark, formatBytes(*harmed));
    return fmt::format("it made {} of {} {} slower", benchmark, formatBytes(*harmed),
                       formatPercent(checked.at(*harmed).ratio - 1));
}

bool trimRules(Subject& subject, double margin, bool isFirstCheck)
{
    std::vector<Rule> kept;
    for (const Rule& rule : subject.rules) {
        const auto sizes = sizesToCheck(subject.table, rule, subject.sizeMultiple);
        const double ownMargin = marginFor(subject.candidateOf(rule), margin);
        const auto isSlower = [&](Bytes bytes) { return subject.checked.at(bytes).ratio > 1 + margin; };
        if (!isFirstCheck && !firstHarmed(sizes, subject.checked, margin) && std::ranges::none_of(sizes, isSlower) &&
            gainsSomewhere(sizes, subject.checked, ownMargin))
            kept.push_back(rule);
        else
            std::ranges::copy(partsThatHold(rule, sizes, subject.checked, margin, ownMargin), std::back_inserter(kept));
    }
    return std::exchange(subject.rules, kept) != kept;
}

/// Why the look-up rules out this subject's collective, as a clause; empty if it does not.
std::string lookUpHarm(const Subject& subject, double margin)
{
    std::vector<SizeComparison> exposed;
    for (const auto& [bytes, size] : subject.checked)
        if (size.baseSeconds * margin < longestLookUpSeconds && !subject.hasRuleAt(bytes))
            exposed.push_back(size);
    if (exposed.empty())
        return {};
    // A loss is to be expected at these sizes, so it is its absence that must be shown.
    const double mostLoss = median(transformed(exposed, [](const auto& size) { return size.band->high; })) - 1;
    if (mostLoss <= margin)
        return {};
    return fmt::format("Open MPI would look them up in every call. On {} ranks the quickest calls then took {} times "
                       "as long, and perhaps {:.0f}% longer. A --margin above that accepts the loss",
                       subject.ranks, formatDigits(median(transformed(exposed, &SizeComparison::ratio))),
                       std::ceil(100 * mostLoss));
}

bool dropVariableIfItFails(std::span<Subject* const> group, double margin)
{
    std::string reason;
    bool gains = false;
    for (const Subject* subject : group) {
        const auto sizes = sizesToCheck(*subject);
        for (const Rule& rule : subject->rules)
            gains |= gainsSomewhere(sizes, subject->checked, marginFor(subject->candidateOf(rule), margin));
        if (reason.empty())
            reason = harmText(subject->benchmark, sizes, subject->checked, margin);
    }
    if (group.front()->rules.empty() || (gains && reason.empty()))
        return false;
    for (Subject* subject : group) {
        subject->dropped = reason.empty() ? noGain : reason;
        subject->rules.clear();
    }
    return true;
}

} // namespace

void propose(Tuning& tuning, bool eagerLimit)
{
    for (Subject& subject : tuning.subjects)
        if (subject.control.kind == Control::RulesFile && !eagerLimit)
            subject.rules = subject.winners;
    for (const auto& [variable, group] : subjectsByVariable(tuning, eagerLimit)) {
        const std::string value =
            chooseForAllSizes(transformed(group, [](const Subject* one) { return &one->table; }), tuning.margin);
        for (Subject* subject : group) {
            subject->proposedValue = value;
            for (std::size_t index = 0; index < subject->table.candidates.size(); ++index)
                if (!value.empty() && subject->table.candidates[index].candidate.value == value)
                    subject->rules = {{index, subject->askedSizes.front(), subject->askedSizes.back()}};
        }
    }
}

bool isChanged(const Subject& subject, const Tuning& tuning)
{
    return std::ranges::any_of(tuning.subjects, [&](const Subject& other) {
        return other.benchmark == subject.benchmark && !other.rules.empty();
    });
}

std::vector<Bytes> sizesToCheck(const Subject& subject)
{
    std::set<Bytes> sizes;
    for (const Rule& rule : subject.rules) {
        const auto own = sizesToCheck(subject.table, rule, subject.sizeMultiple);
        sizes.insert(own.begin(), own.end());
    }
    if (subject.control.kind == Control::RulesFile && subject.hasSizes())
        sizes.insert(smallestSizes.begin(), smallestSizes.end());
    if (!subject.hasSizes())
        sizes.insert(0);
    if (subject.control.kind == Control::Variable && !subject.isEagerLimit && !sizes.empty())
        for (Bytes bytes = 8; bytes < subject.askedSizes.front(); bytes *= 4)
            sizes.insert(bytes);
    return {sizes.begin(), sizes.end()};
}

std::vector<Bytes> sizesToCheckWithEagerLimit(const Subject& subject)
{
    std::vector<Bytes> sizes;
    std::ranges::set_union(sizesToCheck(subject), subject.askedSizes, std::back_inserter(sizes));
    return sizes;
}

bool dropWhatFails(Tuning& tuning, bool isFirstCheck)
{
    bool changed = false;
    std::map<std::string, std::string> harms; // By benchmark.
    for (const Subject& subject : tuning.subjects)
        if (subject.control.kind == Control::RulesFile && isChanged(subject, tuning) &&
            harms[subject.benchmark].empty())
            harms[subject.benchmark] = lookUpHarm(subject, tuning.margin);
    for (Subject& subject : tuning.subjects)
        if (subject.control.kind == Control::RulesFile)
            changed |= trimRules(subject, tuning.margin, isFirstCheck);
    for (Subject& subject : tuning.subjects) {
        if (!subject.rules.empty() && !harms[subject.benchmark].empty()) {
            subject.dropped = harms[subject.benchmark];
            subject.rules.clear();
            changed = true;
        }
    }
    for (const auto& [variable, group] : subjectsByVariable(tuning, false))
        changed |= dropVariableIfItFails(group, tuning.margin);
    return changed;
}

std::string whyEagerLimitFails(const Subject* subject, const std::string& benchmark, std::span<const Bytes> sizes,
                               const CheckedSizes& checked, double margin)
{
    std::string harm = harmText(benchmark, sizes, checked, margin);
    if (!harm.empty() || subject == nullptr)
        return harm;
    for (const Rule& rule : subject->rules) {
        const auto own = sizesToCheck(subject->table, rule, subject->sizeMultiple);
        if (!gainsSomewhere(own, checked, marginFor(subject->candidateOf(rule), margin)))
            return subject->isEagerLimit ? noGain : fmt::format("it undid the gain of a rule for {}", benchmark);
        // Both checks are against the default, so the earlier one has the rules alone.
        for (const Bytes bytes : own)
            if (const auto alone = subject->checked.find(bytes);
                alone != subject->checked.end() &&
                checked.at(bytes).band->low > alone->second.band->high * (1 + margin))
                return fmt::format("it made the tuned {} of {} slower", benchmark, formatBytes(bytes));
    }
    return {};
}

} // namespace mpilens::tuning
