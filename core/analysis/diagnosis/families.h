// The families of findings, a file each, and what they share.
#pragma once

#include "core/analysis/diagnose.h"

namespace mpilens::diagnosis
{

using Findings = std::vector<Finding>;

/// A curve, with what every family needs to know of it.
struct ExaminedCurve {
    const Curve& curve;
    Fit fit;
    const Launch* launch = nullptr; ///< The first that measured it; null for another tool's series.
    RunSetup setup;
};

using ExaminedCurves = std::span<const ExaminedCurve>;

void checkCorruption(const Run& run, const RunSetup& setup, ExaminedCurves examined, Findings& findings);
void checkCompleteness(const Run& run, ExaminedCurves examined, Findings& findings);
void checkPlausibility(const ExaminedCurve& examined, Findings& findings);
void checkPlacement(const Run& run, Findings& findings);
void checkSettings(const Run& run, Findings& findings);
void checkTransport(ExaminedCurves examined, Findings& findings);
void checkNoise(const Run& run, ExaminedCurves examined, Findings& findings);
void checkShape(const ExaminedCurve& examined, Findings& findings);
void checkLinks(const Run& run, Findings& findings);
/// `examined` holds `curves`, in their order.
void checkCollectives(std::span<const Curve> curves, ExaminedCurves examined, Findings& findings);

/// Whether the series is about communication, and had only one rank.
bool sendsNothing(const Series& series);

/// Whether some ranks must take turns on a core.
bool ranksShareCores(const Environment& environment);

/// "at 4 KiB", or "at 5 sizes from 4 KiB to 1 MiB".
std::string atSizes(const Curve& curve, std::span<const Bytes> sizes);

} // namespace mpilens::diagnosis
