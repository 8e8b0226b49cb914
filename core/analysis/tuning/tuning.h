// All that 'mpilens tune' has found out so far.
#pragma once

#include "core/analysis/tuning/check.h"

namespace mpilens::tuning
{

/// One collective on one number of ranks, or the eager limit.
struct Subject {
    std::string benchmark;
    int ranks = 0;
    bool isEagerLimit = false;
    Environment environment; ///< Of its search.
    Control control;
    SearchTable table;
    std::vector<Bytes> askedSizes;
    Bytes sizeMultiple = 1;

    std::vector<Rule> winners; ///< The search's best candidate for each range of sizes.
    /// What is, or will be, written. Under Control::Variable it is one rule over all sizes, or none.
    std::vector<Rule> rules;
    CheckedSizes checked;      ///< From the last check of `rules`.
    std::string proposedValue; ///< Under Control::Variable, that of the candidate that went to the check.
    std::string dropped;       ///< Why a choice was given up as a whole, as a clause.

    bool hasSizes() const { return askedSizes != std::vector<Bytes>{0}; }
    bool hasRuleAt(Bytes bytes) const
    {
        return std::ranges::any_of(rules, [bytes](const Rule& rule) { return rule.covers(bytes); });
    }
    const Candidate& candidateOf(const Rule& rule) const { return table.candidates.at(rule.candidate).candidate; }
};

struct Tuning {
    enum Stage { Searching, Checking, Done };

    std::string command; ///< The one that repeats it, without secrets.
    std::string folder;  ///< An absolute path.
    double margin = 0;
    int pairs = 0; ///< Of launches, in each check.
    Stage stage = Searching;
    std::vector<Subject> subjects;
    std::string checkFolder;           ///< Holds the runs that `checked` is from, within `folder`.
    std::vector<std::string> warnings; ///< Those of the runs, each once.
    std::vector<std::string> runFiles;

    bool changesAnything() const
    {
        return std::ranges::any_of(subjects, [](const Subject& subject) { return !subject.rules.empty(); });
    }
};

} // namespace mpilens::tuning
