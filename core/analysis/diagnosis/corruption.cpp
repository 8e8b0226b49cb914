// Findings on whether a run's data arrived intact.
#include "core/analysis/diagnosis/advice.h"
#include "core/analysis/diagnosis/families.h"

#include <fmt/format.h>

#include <algorithm>

namespace mpilens::diagnosis
{
namespace
{

Finding corruptionFinding(const RunSetup& setup, bool ofFiles, std::string evidence)
{
    const std::string consequence =
        " Programs on this system may compute wrong results, which matters more than any timing.";
    if (!ofFiles)
        return {"data-corrupt", Severity::Warning,
                "A received message differed from the one that was sent." + consequence, std::move(evidence),
                adviceOnCorruption(setup)};
    return {"data-corrupt", Severity::Warning,
            "The data read from a file differed from the data that was written." + consequence, std::move(evidence),
            fmt::format("{}Repeat the run on another file system and from other nodes, to find out whether the storage "
                        "or its clients are at fault. Tell the system administrator.",
                        setup.tool == RunSetup::Tool::Ior
                            ? "If the file was written by an earlier run, check that both had the same signature (-G), "
                              "sizes and number of tasks. "
                            : "")};
}

bool isOfFiles(const Series& series)
{
    return series.traits.pattern == Pattern::FileIo;
}

bool hasInvalidPoint(const Series& series)
{
    return std::ranges::any_of(series.points, [](const Point& point) { return failsValidation(point.notes); });
}

} // namespace

void checkCorruption(const Run& run, const RunSetup& setup, ExaminedCurves examined, Findings& findings)
{
    const std::size_t before = findings.size();
    const bool ofFiles =
        setup.tool == RunSetup::Tool::Ior || (!run.series.empty() && std::ranges::all_of(run.series, isOfFiles));
    if (const auto bad = std::ranges::find(run.launches, Ending::Corrupt, &Launch::ending); bad != run.launches.end())
        findings.push_back(corruptionFinding(
            setupOf(*bad), ofFiles, bad->message.empty() ? "The engine's check of a payload failed." : bad->message));
    for (const ExaminedCurve& one : examined) {
        std::vector<Bytes> sizes;
        for (const Summary& point : one.curve.points)
            if (failsValidation(point.notes))
                sizes.push_back(point.bytes);
        if (sizes.empty())
            continue;
        Finding& finding = findings.emplace_back(
            corruptionFinding(one.setup, isOfFiles(one.curve.series),
                              fmt::format("The tool's own validation failed {}.", atSizes(one.curve, sizes))));
        finding.series = one.curve.series.name;
        finding.sizes = std::move(sizes);
    }
    // The signs below say less, and are most often of the same fault.
    if (findings.size() > before)
        return;
    const RunSetup ofFirst = examined.empty() ? setup : examined.front().setup;
    if (!run.corruption.empty())
        findings.push_back(corruptionFinding(ofFirst, ofFiles, run.corruption));
    else if (std::ranges::any_of(run.series, hasInvalidPoint) || std::ranges::any_of(run.unselected, hasInvalidPoint))
        findings.push_back(
            corruptionFinding(ofFirst, ofFiles, "The tool's own validation failed in a series that is not selected."));
}

} // namespace mpilens::diagnosis
