// Findings on whether the run ended, and whether its data arrived intact.
#include "core/analysis/diagnosis/families.h"

#include <fmt/format.h>

#include <algorithm>

namespace mpilens::diagnosis
{
namespace
{

Finding corruption(std::string evidence, std::string series = {}, std::vector<Bytes> sizes = {})
{
    return {"data-corrupt",
            Severity::Warning,
            "A message arrived with other contents than were sent. Programs on this system may compute wrong results, "
            "which matters more than any timing.",
            std::move(evidence),
            "Repeat the run over another transport (--mca btl=self,tcp) and on other nodes, to tell the MPI library "
            "from the memory or the link. Tell the system's administrator.",
            std::move(series),
            std::move(sizes)};
}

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

} // namespace

void checkCompleteness(const Run& run, std::span<const Curve> curves, Findings& findings)
{
    if (const auto bad = std::ranges::find(run.launches, Ending::Corrupt, &Launch::ending); bad != run.launches.end())
        findings.push_back(corruption(bad->message.empty() ? "The engine's check of a payload failed." : bad->message));
    for (const Curve& curve : curves) {
        std::vector<Bytes> sizes;
        for (const Summary& point : curve.points)
            if (failsValidation(point.notes))
                sizes.push_back(point.bytes);
        if (!sizes.empty())
            findings.push_back(corruption(fmt::format("The tool's own validation failed {}.", atSizes(curve, sizes)),
                                          curve.series.name, sizes));
    }

    if (run.ending() != Ending::Complete)
        findings.push_back({"incomplete", Severity::Warning,
                            "The run did not finish. What it measured stands, but there are fewer samples than "
                            "planned, and sizes or steps may be missing.",
                            howItEnded(run),
                            "Look at the run's log for the cause, and run it again. Under a batch system, keep "
                            "--budget well below the job's time limit."});
    else if (!run.failure.empty())
        findings.push_back({"incomplete", Severity::Warning,
                            "The job crashed or was killed. What it measured stands, but sizes or whole tables may be "
                            "missing.",
                            fmt::format("The run failed: {}.", run.failure),
                            "Look at the run's log for the cause, and run it again."});
    else if (run.dataSets.empty() &&
             std::ranges::all_of(curves, [](const Curve& curve) { return curve.points.empty(); }))
        findings.push_back({"incomplete", Severity::Warning, "Nothing was measured.", "No series holds a point.",
                            "Look at the run's log for the cause, and run it again."});
}

} // namespace mpilens::diagnosis
