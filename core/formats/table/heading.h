// What a column's heading says about it: "MaxLatency", "t[usec]", "message size in KiB".
#pragma once

#include "core/formats/options.h"
#include "core/result/traits.h"

namespace mpilens::formats
{

struct Heading {
    std::optional<ColumnRole> role; ///< Empty if the words say nothing.
    std::string unit;
    std::string name; ///< Without a bracketed unit.
    Span span = Span::Unknown;
    TimeStatistic statistic = TimeStatistic::Unknown;
    bool repeat = false; ///< One of several repeats side by side: "run 3".
};

Heading readHeading(std::string_view text);

} // namespace mpilens::formats
