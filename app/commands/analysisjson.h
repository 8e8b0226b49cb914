// The JSON that the analysing commands print, in seconds and bytes. It is valid whatever bytes a name holds.
#pragma once

#include "core/analysis/trend/trend.h"
#include "core/view/accept/acceptance.h"
#include "core/view/text/terminaltext.h"

namespace mpilens
{

struct FileFindings {
    std::string file;
    std::vector<Finding> findings;
};

std::string modelsJson(const Models& models);
std::string comparisonJson(const Comparison& comparison);
std::string acceptanceJson(const Acceptance& acceptance);
std::string trendJson(const Trend& trend);
std::string findingsJson(std::span<const FileFindings> files);

} // namespace mpilens
