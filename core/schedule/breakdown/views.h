// The ways to look at a schedule, as the command line and a workspace spell them.
#pragma once

#include <string>
#include <vector>

namespace mpilens::schedule
{

enum class View { Types, Histogram, Messages, Timeline, TimeSplit, Accuracy, Costliest };

inline const std::vector<std::string> viewNames = {"types", "histogram", "messages", "timeline",
                                                   "split", "accuracy",  "costliest"};
/// In the order of Column.
inline const std::vector<std::string> sortNames = {"order",  "ranks",    "metric", "predicted",
                                                   "versus", "measured", "error"};

} // namespace mpilens::schedule
