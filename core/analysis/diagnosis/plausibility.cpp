// Findings on values that no machine could have measured, which a wrong unit in a file gives.
#include "core/analysis/diagnosis/families.h"

#include "core/analysis/timings.h"

#include <fmt/format.h>

namespace mpilens::diagnosis
{
namespace
{

/// More than a GPU's own memory gives. A rate that adds up many ranks may have more for each of them.
constexpr double highestBandwidth = 20e12;
constexpr double highestBandwidthPerRank = 200e9;
/// A third of a clock cycle.
constexpr double shortestTime = 0.1e-9;
/// Longer than by way of a satellite.
constexpr double longestLatency = 1;

} // namespace

void checkPlausibility(const ExaminedCurve& examined, Findings& findings)
{
    const Series& series = examined.curve.series;
    if (examined.launch || sendsNothing(series))
        return;
    Finding finding{"impossible-value",
                    Severity::Warning,
                    "A value is physically implausible, so a unit is probably wrong, or a time is a total.",
                    "",
                    "Check what the program printed. For a hand-made table, correct it with --time-unit, --size-unit, "
                    "--bandwidth-unit or --divide-by.",
                    series.name};
    bool allSlow = series.traits.pattern == Pattern::Unknown && series.hasSizes();
    const Summary* smallest = nullptr;
    for (const Summary& point : examined.curve.points) {
        const bool tooFast = point.bandwidth > highestBandwidth + highestBandwidthPerRank * series.ranks;
        if (tooFast || (point.time > 0 && point.time < shortestTime)) {
            finding.sizes.push_back(point.bytes);
            finding.evidence = fmt::format("At {} the {}.", formatBytes(point.bytes),
                                           tooFast ? "bandwidth is " + formatBandwidth(*point.bandwidth)
                                                   : "time is " + formatSeconds(*point.time));
        }
        if (point.bytes <= smallMessageBytes) {
            allSlow = allSlow && point.time >= longestLatency;
            smallest = smallest ? smallest : &point;
        }
    }
    if (finding.sizes.empty() && allSlow && smallest) {
        finding.sizes = {smallest->bytes};
        finding.evidence =
            fmt::format("A message of {} takes {}.", formatBytes(smallest->bytes), formatSeconds(*smallest->time));
    }
    if (!finding.sizes.empty())
        findings.push_back(std::move(finding));
}

} // namespace mpilens::diagnosis
