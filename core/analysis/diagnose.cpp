#include "core/analysis/diagnose.h"

#include "core/analysis/diagnosis/families.h"
#include "core/analysis/findinggroups.h"
#include "core/analysis/guidelines.h"

#include <fmt/format.h>

namespace mpilens
{

namespace
{

const Launch* firstLaunchMeasuring(const Run& run, const Curve& curve)
{
    if (curve.series.launch >= 0 && curve.series.launch < std::ssize(run.launches))
        return &run.launches[curve.series.launch];
    for (const Summary& point : curve.points)
        if (!point.launchMedians.empty() && point.launchMedians.begin()->first < std::ssize(run.launches))
            return &run.launches[point.launchMedians.begin()->first];
    return nullptr;
}

} // namespace

bool diagnosis::sendsNothing(const Series& series)
{
    const Pattern pattern = series.traits.pattern;
    return series.ranks == 1 && pattern != Pattern::LocalCopy && pattern != Pattern::FileIo &&
           pattern != Pattern::Calibration && pattern != Pattern::StartUp;
}

std::string diagnosis::atSizes(const Curve& curve, std::span<const Bytes> sizes)
{
    if (!curve.series.hasSizes())
        return "in this series";
    if (sizes.size() == 1)
        return "at " + formatBytes(sizes.front());
    return fmt::format("at {} sizes from {} to {}", sizes.size(), formatBytes(sizes.front()),
                       formatBytes(sizes.back()));
}

std::string nameOf(Severity severity)
{
    return severity == Severity::Warning ? "warning" : "info";
}

std::vector<Finding> diagnose(const Run& run)
{
    return diagnose(run, summarise(run));
}

std::vector<Finding> diagnose(const Run& run, std::span<const Curve> curves)
{
    const RunSetup setup = setupOf(run);
    std::vector<diagnosis::ExaminedCurve> examined;
    examined.reserve(curves.size());
    for (const Curve& curve : curves) {
        const Launch* launch = firstLaunchMeasuring(run, curve);
        examined.push_back({curve, fitCurve(curve), launch, setupOf(curve.series, launch ? setupOf(*launch) : setup)});
    }
    std::vector<Finding> findings;
    diagnosis::checkCorruption(run, setup, examined, findings);
    diagnosis::checkCompleteness(run, examined, findings);
    diagnosis::checkLinks(run, findings);
    diagnosis::checkPlacement(run, findings);
    diagnosis::checkSettings(run, findings);
    diagnosis::checkTransport(examined, findings);
    diagnosis::checkNoise(run, examined, findings);
    diagnosis::checkCollectives(curves, examined, findings);
    std::ranges::move(brokenGuidelines(run, curves), std::back_inserter(findings));
    for (const auto& one : examined) {
        diagnosis::checkPlausibility(one, findings);
        diagnosis::checkShape(one, findings);
    }
    sortByImportance(findings);
    return findings;
}

} // namespace mpilens
