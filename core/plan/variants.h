// Turns a benchmark's options into the curves of one launch, refusing combinations that mean nothing.
#pragma once

#include "core/base/sizes.h"
#include "core/plan/catalogue.h"

namespace mpilens
{

constexpr std::size_t maxVariants = 1024;

/// Each message in a buffer begins on a cache line of its own.
constexpr Bytes cacheLineBytes = 64;

constexpr Bytes wholeLines(Bytes bytes)
{
    return (bytes + cacheLineBytes - 1) / cacheLineBytes * cacheLineBytes;
}

/// One value for each of a benchmark's own options.
struct Variant {
    Settings settings;
    Series series; ///< Its identity, without points.

    bool singleElement() const { return series.traits.size == SizeKind::Element; }
};

struct Workload {
    Settings settings; ///< All the engine's options that have an effect, defaults included.
    std::vector<Variant> variants;
    Sizes sizes;
    std::string refine;     ///< all, steps, bends or off.
    Bytes sizeMultiple = 1; ///< Every size must be a multiple of this.
    bool isQuick = false;   ///< No option says how long to sample, so expensive sizes get fewer samples.
};

/// `userOptions` holds checked engine options. Throws InputError.
Workload workloadOf(const Benchmark& benchmark, const Settings& userOptions, int ranks);

/// The sizes that are asked of one curve.
std::vector<Bytes> sizesAskedOf(const Workload& workload, const Variant& variant);

/// The greatest value of --threads among an engine's options, or 1.
int mostThreads(const Settings& options);

/// The benchmark whose messages are sent: for bisect the chosen traffic, and otherwise the benchmark itself.
const Benchmark& trafficOf(const Benchmark& benchmark, const Settings& variant);

} // namespace mpilens
