// Findings on whether the run ended, and measured all that it should.
#include "core/analysis/diagnosis/advice.h"
#include "core/analysis/diagnosis/families.h"
#include "core/base/sizes.h"
#include "core/base/text.h"

#include <fmt/format.h>

#include <algorithm>

namespace mpilens::diagnosis
{
namespace
{

std::string howItEnded(const Run& run)
{
    const auto early = std::ranges::find_if(run.launches, [](const Launch& l) { return l.ending != Ending::Complete; });
    if (early == run.launches.end())
        return fmt::format("Only {} of {} planned launches are in the file.", run.launches.size(), run.plannedLaunches);
    const std::string which =
        run.launches.size() == 1
            ? "The launch"
            : fmt::format("Launch {} of {}", early - run.launches.begin() + 1, run.launches.size());
    if (early->ending == Ending::Unknown)
        return which + " has no end record: it is still running, was killed, or the file was cut off.";
    return fmt::format("{} {}{}{}", which, early->ending == Ending::Stopped ? "was stopped" : "failed",
                       early->message.empty() ? "." : ": ", early->message);
}

std::string whatWasLost(const Run& run)
{
    constexpr std::size_t mostNamed = 3;
    const auto named = std::span(run.losses).first(std::min(run.losses.size(), mostNamed));
    const std::string text = joined(named, " ", [](const std::string& loss) { return capitalised(loss) + '.'; });
    return named.size() < run.losses.size() ? text + " The warnings from reading the file list further problems."
                                            : text;
}

void checkSeries(const ExaminedCurve& examined, Findings& findings)
{
    const Series& series = examined.curve.series;
    if (sendsNothing(series))
        findings.push_back({"one-rank", Severity::Warning,
                            "Only one rank took part, so nothing was sent. The times are those of a local copy or of "
                            "an empty call, and say nothing about communication.",
                            "The series has 1 rank.", adviceOnRankCount(examined.setup), series.name});
    if (series.gaps.empty())
        return;
    auto sizes = series.gaps;
    std::ranges::sort(sizes);
    findings.push_back({"incomplete", Severity::Warning, "The tool gave up on some sizes. The other results are valid.",
                        fmt::format("There is no result {}.", atSizes(examined.curve, sizes)),
                        examined.setup.tool == RunSetup::Tool::Imb
                            ? "Allow more time for each size (-time), or more memory (-mem)."
                            : "Look in the file for the cause, such as a limit on time or memory.",
                        series.name, sizes});
}

void checkLateCalls(const Series& series, Findings& findings)
{
    std::vector<Bytes> sizes;
    long calls = 0;
    long lateCalls = 0;
    for (const Point& point : series.points) {
        if (!point.arrivals || 2 * point.arrivals->lateCalls <= point.arrivals->calls)
            continue;
        sizes.push_back(point.bytes);
        calls += point.arrivals->calls;
        lateCalls += point.arrivals->lateCalls;
    }
    if (!sizes.empty())
        findings.push_back(
            {"late-starts", Severity::Warning,
             "Most calls were discarded because a rank missed its start, so the times are those of a few "
             "calls on a disturbed machine.",
             fmt::format("{} of {} calls were late{}.", lateCalls, calls,
                         series.hasSizes() ? " at " + formatSizeList(sizes) : ""),
             "Give each rank a core of its own on an idle machine, or use --start barrier.", series.name, sizes});
}

} // namespace

void checkCompleteness(const Run& run, ExaminedCurves examined, Findings& findings)
{
    if (run.ending() != Ending::Complete)
        findings.push_back({"incomplete", Severity::Warning,
                            "The run did not finish. Its results are valid, but there are fewer samples than planned, "
                            "and sizes or steps may be missing.",
                            howItEnded(run),
                            "Look at the run's log for the cause, and run it again. Under a batch system, keep "
                            "--budget well below the job's time limit."});
    else if (!run.failure.empty())
        findings.push_back(
            {"incomplete", Severity::Warning,
             "The job crashed or was killed. Its results are valid, but sizes or whole tables may be missing.",
             fmt::format("The run failed: {}.", run.failure),
             "Look at the run's log for the cause, and run it again."});
    else if (!run.losses.empty())
        findings.push_back({"incomplete", Severity::Warning,
                            "Results are missing from the file. The remaining results are valid, but sizes or whole "
                            "tables may be lost.",
                            whatWasLost(run),
                            "If this is an excerpt or the job is still running, open the whole output. Otherwise look "
                            "at the job's error output for the cause, and run it again."});
    else if (run.dataSets.empty() &&
             std::ranges::all_of(examined, [](const ExaminedCurve& one) { return one.curve.points.empty(); }))
        findings.push_back({"incomplete", Severity::Warning, "Nothing was measured.", "No series has a data point.",
                            "Look at the run's log for the cause, and run it again."});
    for (const ExaminedCurve& one : examined)
        checkSeries(one, findings);
    for (const Series& series : run.series)
        checkLateCalls(series, findings);
}

} // namespace mpilens::diagnosis
