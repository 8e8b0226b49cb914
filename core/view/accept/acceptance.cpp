#include "core/view/accept/acceptance.h"

#include "core/base/dates.h"

#include <fmt/format.h>

#include <algorithm>

namespace mpilens
{
namespace
{

std::string someOf(const std::set<std::string>& all, std::string_view separator)
{
    constexpr std::size_t mostNamed = 6;
    std::vector<std::string> named(all.upper_bound(""), all.end());
    const std::size_t more = named.size() - std::min(named.size(), mostNamed);
    named.resize(named.size() - more);
    return joined(named, separator) + (more > 0 ? fmt::format(" and {} more", more) : "");
}

MachineSummary machineOf(std::span<const Run> runs)
{
    std::set<std::string> names;
    std::set<std::string> hosts;
    std::set<std::string> processors;
    std::set<std::string> libraries;
    std::set<std::string> transports;
    std::set<std::string> tools;
    std::set<std::time_t> times;
    bool fromFileTimes = false;
    for (const Run& run : runs) {
        const Origin origin = originOf(run);
        tools.insert(run.tool);
        libraries.insert(origin.mpi);
        hosts.insert(run.launches.empty() ? origin.hosts : "");
        for (const Series& series : run.launches.empty() ? std::span(run.series) : std::span<const Series>()) {
            hosts.insert(series.origin.hosts);
            libraries.insert(series.origin.mpi);
        }
        if (const auto time = parseDate(origin.date))
            times.insert(*time);
        fromFileTimes |= origin.dateSource == DateSource::ModificationTime;
        for (const Launch& launch : run.launches) {
            for (const Host& host : launch.environment.hosts)
                names.insert(host.name);
            processors.insert(launch.environment.processor);
            libraries.insert(launch.environment.mpiName());
            transports.insert(launch.environment.transportText());
        }
    }
    hosts.insert(formatHostList(std::vector(names.begin(), names.end())));
    std::string dates = times.empty() ? "" : formatDay(*times.begin(), true);
    if (!times.empty() && isoDay(*times.begin()) != isoDay(*times.rbegin()))
        dates += " to " + formatDay(*times.rbegin(), true);
    return {someOf(hosts, "; "),
            someOf(processors, "; "),
            someOf(libraries, "; "),
            someOf(transports, "; "),
            dates + (fromFileTimes ? " (by the files' modification times)" : ""),
            someOf(tools, "; ")};
}

std::string standardsOf(const AcceptanceCase& judged)
{
    std::vector<std::string> standards;
    const std::string allowed =
        fmt::format("up to {:g}% slower is allowed{}", 100 * judged.limits.tolerances.usual,
                    judged.limits.tolerances.byName.empty() ? "" : ", unless a benchmark has its own tolerance");
    if (judged.paired)
        standards.push_back(fmt::format("the base configuration, in paired launches ({})", allowed));
    else if (!judged.reference.empty())
        standards.push_back(
            fmt::format("a reference of {} ({})", counted(judged.reference.size(), "file", "files"), allowed));
    if (!judged.limits.limits.empty())
        standards.push_back(
            fmt::format("{} in {}", counted(judged.limits.limits.size(), "limit", "limits"), judged.limits.source));
    return standards.empty() ? "" : fmt::format("Compared with {}.", joined(standards, " and "));
}

/// Curves must be held against something. Limits need not name them all, since their author chose what counts.
void checkThatSomethingCounts(const AcceptanceCase& judged, Acceptance& acceptance)
{
    std::set<std::string> unchecked;
    for (const Run& run : judged.reference.empty() && !judged.paired ? std::span(judged.runs) : std::span<const Run>())
        for (const Series& series : run.series)
            if (std::ranges::none_of(judged.limits.limits, [&](const Limit& limit) { return limit.names(series); }))
                unchecked.insert(pooledName(series));
    if (judged.limits.limits.empty() && (!unchecked.empty() || acceptance.checks.empty()) && judged.reference.empty() &&
        !judged.paired)
        acceptance.checks.push_back(
            {"something to compare with", CheckResult::Undecided,
             fmt::format("There is nothing to compare {} with. Give --reference, --limits, or --base and --new.",
                         unchecked.empty() ? "these results" : someOf(unchecked, ", "))});
    else if (acceptance.checks.empty())
        acceptance.checks.push_back(
            {"something to compare with", CheckResult::Undecided, "Nothing could be compared."});
    else if (!unchecked.empty())
        acceptance.notes.push_back(fmt::format("The speed of {} was not checked, because no limit names {}.",
                                               someOf(unchecked, ", "), unchecked.size() == 1 ? "it" : "them"));
}

} // namespace

std::string firstSentences(std::span<const std::string> sentences)
{
    constexpr std::size_t mostNamed = 8;
    return joined(sentences.first(std::min(sentences.size(), mostNamed)), " ") +
           (sentences.size() > mostNamed ? fmt::format(" There are {} more.", sentences.size() - mostNamed) : "");
}

Acceptance judgeAcceptance(const AcceptanceCase& judged)
{
    Acceptance acceptance{.standards = standardsOf(judged),
                          .machine = machineOf(judged.runs),
                          .paired = judged.paired,
                          .notes = judged.notes};
    if (!judged.reference.empty()) {
        acceptance.reference = machineOf(judged.reference);
        checkAgainstReference(judged, acceptance);
    }
    checkLimits(judged, acceptance);
    checkPairMaps(judged, acceptance);
    checkThatSomethingCounts(judged, acceptance);
    acceptance.checks.insert(acceptance.checks.begin(), checkCompleteness(judged));

    std::map<std::string, int> uses;
    for (Check& check : acceptance.checks)
        if (const int use = ++uses[check.name]; use > 1)
            check.name += fmt::format(" ({})", use);
    std::ranges::stable_sort(acceptance.checks, std::greater(), &Check::result);
    acceptance.result = acceptance.checks.front().result;
    return acceptance;
}

} // namespace mpilens
