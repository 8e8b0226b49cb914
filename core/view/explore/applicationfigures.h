// The figures of the application-shaped benchmarks.
#pragma once

#include "core/analysis/iosummary.h"
#include "core/analysis/kernels.h"
#include "core/plan/tensorplan.h"
#include "core/view/explore/presentation.h"

namespace mpilens
{

/// For each kernel: the quartiles as a box, the median across it, and whiskers to the minimum and maximum.
Figure boxFigure(std::span<const KernelResult> kernels, const Entry& entry);

/// The mean rate against L, with a band of one standard deviation.
Figure ioFigure(std::span<const IoSummary> summaries, const Entry& entry);

/// Nothing for CTF's output, which does not say, or for a file whose options are not valid.
std::optional<TensorPlan> planBehind(const PlottedSeries& shown);

} // namespace mpilens
