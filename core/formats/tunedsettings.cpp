#include "core/formats/tunedsettings.h"

#include "core/plan/tunables.h"

#include <fmt/format.h>

namespace mpilens::tuning
{
namespace
{

/// What applies from each size on; null for the default.
using Thresholds = std::map<Bytes, const Candidate*>;
/// From each communicator size on.
using RulesByRanks = std::map<int, Thresholds>;

/// Where two rules meet at neighbouring sizes of the search, the few sizes between go to the one that was faster than
/// the default on both sides.
std::vector<Rule> withGapsClosed(const SearchTable& table, std::vector<Rule> rules)
{
    const auto gainsAt = [&](const Rule& rule, Bytes bytes) {
        const auto& ratios = table.candidates[rule.candidate].ratios;
        return ratios.contains(bytes) && ratios.at(bytes).ratio < 1;
    };
    for (std::size_t i = 1; i < rules.size(); ++i) {
        Rule& lower = rules[i - 1];
        Rule& upper = rules[i];
        const auto next = table.defaultSeconds.upper_bound(lower.to);
        if (lower.candidate == upper.candidate || next == table.defaultSeconds.end() || next->first != upper.from ||
            !table.defaultSeconds.contains(lower.to) || !areNeighbours(lower.to, upper.from))
            continue;
        if (gainsAt(lower, upper.from))
            lower.to = upper.from - 1;
        else if (gainsAt(upper, lower.to))
            upper.from = lower.to + 1;
    }
    return rules;
}

/// Empty if the collective has no rule. A communicator smaller than every entry would get the first, and a larger one
/// the last, so each measured size lies between entries for the default.
RulesByRanks fencedRules(std::span<const Subject> subjects, const Tunable& tunable, bool forHan)
{
    const Thresholds defaultOnly = {{0, nullptr}};
    RulesByRanks byRanks;
    for (const Subject& subject : subjects) {
        if (subject.benchmark != tunable.benchmark || subject.control.kind != Control::RulesFile ||
            subject.rules.empty() || (forHan && !subject.control.behindHan))
            continue;
        const Bytes scale = tunable.ruleSize == RuleSize::AllBlocks && !forHan ? subject.ranks : 1;
        Thresholds& thresholds = byRanks[subject.ranks] = defaultOnly;
        for (const Rule& rule : withGapsClosed(subject.table, subject.rules)) {
            thresholds[rule.from * scale] = &subject.candidateOf(rule);
            thresholds[rule.to * scale + 1] = nullptr;
        }
        byRanks.try_emplace(1, defaultOnly);
        byRanks.try_emplace(subject.ranks + 1, defaultOnly);
    }
    return byRanks;
}

std::string line(int depth, const std::string& words, const std::string& comment)
{
    return fmt::format("{:<32} # {}\n", std::string(std::size_t{2} * depth, ' ') + words, comment);
}

/// `headingOf` gives the lines before a collective's communicator sizes, and `choiceOf` the words after a threshold.
std::string rulesText(std::span<const Subject> subjects, bool forHan, const auto& headingOf, const auto& choiceOf)
{
    std::string body;
    int collectives = 0;
    for (const Tunable& tunable : tunables()) {
        const RulesByRanks byRanks = fencedRules(subjects, tunable, forHan);
        if (byRanks.empty())
            continue;
        ++collectives;
        body += '\n' + headingOf(tunable) + line(0, std::to_string(byRanks.size()), "communicator sizes");
        for (const auto& [ranks, thresholds] : byRanks) {
            body += line(1, fmt::format("{} {}", ranks, thresholds.size()), "from this many ranks; number of rules");
            for (const auto& [bytes, candidate] : thresholds) {
                std::string comment = candidate == nullptr ? "the default" : printable(candidate->label());
                if (candidate != nullptr && candidate->caveat != Caveat::None)
                    comment += "; not right for every program, see report.txt";
                body += line(2, fmt::format("{} {}", bytes, choiceOf(candidate)), comment);
            }
        }
    }
    return line(0, std::to_string(collectives), "collectives") + body;
}

RulesFile hanRules(std::span<const Subject> subjects)
{
    const auto heading = [](const Tunable& tunable) {
        return line(0, tunable.name + " 1", "the collective; number of levels") +
               line(0, "global_communicator", "the level");
    };
    const auto component = [](const Candidate* candidate) { return candidate == nullptr ? "han" : "tuned"; };
    return {"han.rules", "OMPI_MCA_coll_han_dynamic_rules_filename",
            "# Written by mpilens tune. It makes Open MPI's han hand the calls in tuned.rules on to tuned.\n"
            "# A rule is: from this many bytes in one rank's block, the component.\n" +
                rulesText(subjects, true, heading, component)};
}

} // namespace

RulesFile openMpiRules(std::span<const Subject> subjects)
{
    const auto heading = [](const Tunable& tunable) {
        return line(0, std::to_string(tunable.openMpiId),
                    tunable.name + (tunable.ruleSize == RuleSize::AllBlocks ? ", by the size of all blocks" : ""));
    };
    const auto numbers = [](const Candidate* candidate) {
        return candidate == nullptr
                   ? "0 0 0"
                   : fmt::format("{} {} {}", candidate->value, candidate->fanOut, candidate->segmentBytes);
    };
    return {"tuned.rules", "OMPI_MCA_coll_tuned_dynamic_rules_filename",
            "# Written by mpilens tune, for Open MPI's tuned component. report.txt says where these rules hold.\n"
            "# A rule is: from this many bytes, the algorithm, its fan-out, its segment size.\n" +
                rulesText(subjects, false, heading, numbers)};
}

std::map<std::string, std::string> choiceOfComponents(const Tuning& tuning)
{
    // Names and values end up in a script, so they must be plain.
    const auto isPlain = [](const std::string& text, std::string_view marks) {
        return std::ranges::all_of(text, [&](unsigned char c) {
            return std::isalnum(c) != 0 || marks.find(static_cast<char>(c)) != std::string_view::npos;
        });
    };
    std::map<std::string, std::string> variables;
    for (const Subject& subject : tuning.subjects)
        for (const auto& [name, value] : subject.environment.variables)
            if (subject.control.kind == Control::RulesFile && !subject.rules.empty() && isPlain(name, "_") &&
                isPlain(value, "^,-") &&
                (name == "OMPI_MCA_coll" ||
                 (name.starts_with("OMPI_MCA_coll_") && (name.ends_with("_priority") || name.ends_with("_enable")))))
                variables[name] = value;
    return variables;
}

std::map<std::string, std::string> TunedSettings::withFilesIn(const std::string& folder) const
{
    auto all = variables;
    for (const RulesFile& file : files)
        all[file.variable] = folder + '/' + file.name;
    return all;
}

TunedSettings tunedSettings(const Tuning& tuning)
{
    TunedSettings settings;
    bool hasRules = false;
    bool needsHan = false;
    for (const Subject& subject : tuning.subjects) {
        if (subject.rules.empty())
            continue;
        if (subject.control.kind == Control::Variable) {
            settings.variables[subject.control.variable] = subject.candidateOf(subject.rules.front()).value;
            for (const std::string& setting : subject.control.alsoSets)
                settings.variables[nameOfSetting(setting)] = valueOfSetting(setting);
            continue;
        }
        hasRules = true;
        needsHan |= subject.control.behindHan;
    }
    if (hasRules) {
        settings.variables.merge(choiceOfComponents(tuning));
        settings.variables["OMPI_MCA_coll_tuned_use_dynamic_rules"] = "1";
        settings.files.push_back(openMpiRules(tuning.subjects));
    }
    if (needsHan) {
        settings.variables["OMPI_MCA_coll_han_use_dynamic_file_rules"] = "1";
        settings.files.push_back(hanRules(tuning.subjects));
    }
    return settings;
}

} // namespace mpilens::tuning
