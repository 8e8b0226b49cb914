// The check that the judged runs are whole.
#include "core/formats/inputs.h"
#include "core/view/accept/acceptance.h"
#include "core/view/explore/resulttext.h"

#include <fmt/format.h>

#include <algorithm>

namespace mpilens
{
namespace
{

bool holdsBenchmark(const Run& run, const std::string& benchmark)
{
    return (benchmark == PairMap::benchmark && !run.all<PairMap>().empty()) ||
           std::ranges::any_of(run.series,
                               [&](const Series& one) { return one.benchmark == benchmark && !one.points.empty(); });
}

/// Another tool's log does not say what it was to hold, so one that a hang cut short shows only beside the logs whose
/// names differ from its own in digits.
std::vector<std::string> shortfallsBesideSiblings(std::span<const Run> runs)
{
    const auto kindOfTable = [](const Series& series) {
        return series.benchmark.empty() ? pooledName(series) : series.benchmark;
    };
    const auto kindsIn = [&](const Run& run) {
        const auto kinds = transformed(run.series, kindOfTable);
        return std::set(kinds.begin(), kinds.end());
    };
    struct Siblings {
        std::map<std::pair<std::string, int>, Bytes> largest; ///< By kind and rank count.
        std::set<std::string> mostKinds;                      ///< Those of the fullest log.
    };
    std::map<std::string, Siblings> byPattern;
    std::vector<std::string> shortfalls;
    for (const bool learning : {true, false}) {
        for (const Run& run : runs) {
            if (!run.launches.empty() || run.series.empty())
                continue;
            Siblings& siblings = byPattern[withoutDigits(run.source)];
            const auto kinds = kindsIn(run);
            if (kinds.size() > siblings.mostKinds.size())
                siblings.mostKinds = kinds;
            if (!learning && kinds != siblings.mostKinds && std::ranges::includes(siblings.mostKinds, kinds))
                shortfalls.push_back(fmt::format("{} holds only {} of the {} benchmarks of the logs beside it.",
                                                 run.source, kinds.size(), siblings.mostKinds.size()));
            for (const Series& series : run.series) {
                Bytes& largest = siblings.largest[{kindOfTable(series), series.ranks}];
                const Bytes last = series.points.empty() ? largest : series.points.back().bytes;
                largest = std::max(largest, last);
                if (!learning && last < largest)
                    shortfalls.push_back(fmt::format("'{}' in {} stops at {}, while others go on to {}.", series.name,
                                                     run.source, formatBytes(last), formatBytes(largest)));
            }
        }
    }
    return shortfalls;
}

} // namespace

Check checkCompleteness(const AcceptanceCase& judged)
{
    std::vector<std::string> faults;
    if (!judged.interruption.empty())
        faults.push_back("The measurement ended early: " + judged.interruption);
    for (const bool failed : {true, false}) {
        for (const Run& run : judged.runs) {
            if (hasFailed(run) != failed)
                continue;
            const auto own = faultsOf(run);
            faults.insert(faults.end(), own.begin(), own.end());
            if (own.empty() && !run.hasResults())
                faults.push_back(run.source + " holds no results.");
            else if (const auto unread = unreadPartsOf(run); own.empty() && !unread.empty())
                faults.push_back(fmt::format("{} was read only in part: {}.", run.source, unread.front()));
        }
    }
    std::ranges::copy(shortfallsBesideSiblings(judged.runs), std::back_inserter(faults));
    auto missing = judged.required;
    std::erase_if(missing, [&](const std::string& benchmark) {
        return std::ranges::any_of(judged.runs, [&](const Run& run) { return holdsBenchmark(run, benchmark); });
    });
    if (!missing.empty())
        faults.push_back(fmt::format("There are no results of {}.", joined(missing, ", ")));

    Check check{"complete results", faults.empty() ? CheckResult::Pass : CheckResult::Undecided,
                firstSentences(faults)};
    if (std::ranges::any_of(judged.runs, hasFailed))
        check.result = CheckResult::Fail;
    if (faults.empty())
        check.message = fmt::format("No sign of a crash, of wrong data or of lost results in {}.",
                                    counted(judged.runs.size(), "run", "runs"));
    return check;
}

} // namespace mpilens
