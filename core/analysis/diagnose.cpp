#include "core/analysis/diagnose.h"

#include "core/analysis/diagnosis/families.h"

#include <fmt/format.h>

#include <algorithm>

namespace mpilens
{

const Launch* diagnosis::launchOf(const Run& run, const Curve& curve)
{
    for (const Summary& point : curve.points)
        if (!point.launchMedians.empty() && point.launchMedians.begin()->first < std::ssize(run.launches))
            return &run.launches[point.launchMedians.begin()->first];
    return nullptr;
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
    const auto fits = fitCurves(curves);
    std::vector<Finding> findings;
    diagnosis::checkCompleteness(run, curves, findings);
    diagnosis::checkLinks(run, findings);
    diagnosis::checkPlacement(run, findings);
    diagnosis::checkTransport(run, curves, findings);
    diagnosis::checkNoise(run, curves, fits, findings);
    diagnosis::checkCollectives(curves, findings);
    for (std::size_t i = 0; i < curves.size(); ++i)
        diagnosis::checkShape(run, curves[i], fits[i], findings);
    std::ranges::stable_partition(findings, [](const Finding& f) { return f.severity == Severity::Warning; });
    return findings;
}

} // namespace mpilens
