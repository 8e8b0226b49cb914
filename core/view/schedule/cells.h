// Values as table cells and in sentences, for schedules and recorded programs alike.
#pragma once

#include "core/base/text.h"
#include "core/base/units.h"

#include <fmt/format.h>

#include <cmath>

namespace mpilens::schedule
{

/// People get rounded values with units. Programs get full values in seconds, bytes and the metric's own unit.
enum class Audience { People, Programs };

/// "333", "1.20 G".
std::string formatCount(double value);
/// As formatSeconds, and in minutes, hours or days where those read better.
std::string formatDuration(double seconds);
/// "1.85 times as fast as", "3.20 times as long as", "about as fast as".
std::string speedUpText(double secondsBefore, double secondsAfter);

/// Empty for NaN.
template <typename Format>
std::string cell(double value, Audience audience, Format forPeople)
{
    if (std::isnan(value))
        return "";
    return audience == Audience::People ? forPeople(value) : fmt::to_string(value);
}

std::string oneLine(std::string text);

} // namespace mpilens::schedule
