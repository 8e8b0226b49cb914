// The file of limits and tolerances that 'mpilens accept' reads, and 'mpilens limits' writes. See docs/accepting.md.
#pragma once

#include "core/analysis/limits.h"
#include "core/formats/inputs.h"

namespace mpilens
{

constexpr std::size_t maxLimits = 10'000;

/// Throws InputError, which names the line of the first fault. No line is ever skipped, as that could let a run pass.
Limits readLimits(std::string_view text, const std::string& source);

/// What the limit is about, as its line says it: "allreduce on 64 ranks at 8 B".
std::string subjectText(const Limit& limit);
/// "at most 2.00 µs".
std::string boundText(const Limit& limit);
/// A whole file, of the limits that deriveLimits gives.
std::string limitsTextFrom(std::vector<Run> good, double tolerance, const Warn& warn);

} // namespace mpilens
