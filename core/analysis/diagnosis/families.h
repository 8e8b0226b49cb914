// The families of findings, a file each, and what they share.
#pragma once

#include "core/analysis/diagnose.h"

namespace mpilens::diagnosis
{

using Findings = std::vector<Finding>;

void checkCompleteness(const Run& run, std::span<const Curve> curves, Findings& findings);
void checkPlacement(const Run& run, Findings& findings);
void checkTransport(const Run& run, std::span<const Curve> curves, Findings& findings);
void checkNoise(const Run& run, std::span<const Curve> curves, std::span<const Fit> fits, Findings& findings);
void checkShape(const Run& run, const Curve& curve, const Fit& fit, Findings& findings);
void checkLinks(const Run& run, Findings& findings);
void checkCollectives(std::span<const Curve> curves, Findings& findings);

/// The first launch that measured a curve; null for another tool's file.
const Launch* launchOf(const Run& run, const Curve& curve);

/// Whether some ranks must take turns on a core.
bool ranksShareCores(const Environment& environment);

/// "at 4 KiB", or "at 5 sizes from 4 KiB to 1 MiB".
std::string atSizes(const Curve& curve, std::span<const Bytes> sizes);

} // namespace mpilens::diagnosis
