// The kernels of a redistribution side by side, for our own runs and for CTF's output alike.
#pragma once

#include "core/analysis/curve.h"

namespace mpilens
{

struct KernelResult {
    std::size_t curve = 0;
    std::string name;
    Summary summary;
};

/// The sizes that any kernel measured, rising.
std::vector<Bytes> kernelSizes(std::span<const Curve> curves);
std::vector<KernelResult> kernelsAt(std::span<const Curve> curves, Bytes bytes);

} // namespace mpilens
