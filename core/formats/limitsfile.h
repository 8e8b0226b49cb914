// The file of limits and tolerances that 'mpilens accept' reads, and 'mpilens limits' writes. See docs/accepting.md.
#pragma once

#include "core/analysis/limits.h"

namespace mpilens
{

constexpr std::size_t maxLimits = 10'000;

/// Throws InputError, which names the line of the first fault. No line is ever skipped, as that could let a run pass.
Limits readLimits(std::string_view text, const std::string& source);

/// What the limit is about, as its line says it: "allreduce on 64 ranks at 8 B".
std::string subjectText(const Limit& limit);
/// "at most 2.00 µs".
std::string boundText(const Limit& limit);
/// The whole file. `sources` says what the limits were made from.
std::string limitsText(std::span<const DerivedLimit> limits, double tolerance, const std::string& sources);

} // namespace mpilens
