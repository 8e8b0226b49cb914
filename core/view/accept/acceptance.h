// The answer of an acceptance test: a result, and the checks that it follows from.
#pragma once

#include "core/analysis/acceptancecase.h"

namespace mpilens
{

struct Check {
    std::string name; ///< The same from one test to the next, so that a CI system can follow it.
    CheckResult result = CheckResult::Undecided;
    std::string message;
    /// At the worst size, the time over the reference's, or how many times worse than its limit the value is.
    std::optional<double> ratio;
    std::optional<Bytes> bytes; ///< That size.
    double tolerance = 0;
    std::optional<SeriesComparison> comparison;
    std::optional<Limit> limit;
    std::vector<LimitReading> readings; ///< Of the limit, the worst first.
};

/// Where one side was measured. Each text lists the different values of its runs, and is empty if none says.
struct MachineSummary {
    std::string hosts;
    std::string processor;
    std::string mpi;
    std::string transport;
    std::string dates;
    std::string tools;
};

struct Acceptance {
    CheckResult result = CheckResult::Undecided;
    std::vector<Check> checks; ///< The most severe first. Never empty.
    std::string standards;     ///< What the results were held against, as a sentence.
    MachineSummary machine;
    std::optional<MachineSummary> reference;
    bool paired = false;
    std::vector<Difference> differences;
    std::vector<std::string> notes; ///< What the reader should know, although it decides nothing.
};

Acceptance judgeAcceptance(const AcceptanceCase& judged);

/// A run that crashed or delivered wrong data fails. One that merely lacks something leaves the answer open.
Check checkCompleteness(const AcceptanceCase& judged);
/// Its other parts, which add checks and notes.
void checkAgainstReference(const AcceptanceCase& judged, Acceptance& acceptance);
void checkLimits(const AcceptanceCase& judged, Acceptance& acceptance);
void checkPairMaps(const AcceptanceCase& judged, Acceptance& acceptance);
void checkPairMapsAgainstReference(const AcceptanceCase& judged, Acceptance& acceptance);

/// The first few sentences, and how many more there are.
std::string firstSentences(std::span<const std::string> sentences);

} // namespace mpilens
