// Lays out fits, findings and comparisons for a terminal.
#pragma once

#include "core/analysis/compare.h"
#include "core/analysis/diagnose.h"
#include "core/analysis/scaling.h"
#include "core/analysis/textbooksource.h"

namespace mpilens
{

/// Everything that `fit` reports. The first four lists run in step.
struct Models {
    std::vector<std::string> files;
    std::vector<Curve> curves;
    std::vector<Fit> fits;
    std::vector<std::optional<TextbookSource>> pingpongs; ///< What textbook costs are worked out from.
    std::vector<Scaling> scalings;
};

/// `lead` begins the first line, and the others are indented as far.
std::string paragraph(const std::string& lead, std::string_view text);

/// Each gives whole lines, with control characters replaced.
std::string seriesHeading(const Series& series);
std::string fitText(const Curve& curve, const Fit& fit);
std::string textbookText(const Curve& curve, Statistic statistic, const std::optional<TextbookSource>& pingpong);
std::string crossingsText(std::span<const Curve> curves);
std::string modelsText(const Models& models);
/// Grouped by kind, the most important first. Unless `listAll`, each kind lists only its first few series.
std::string findingsText(std::span<const Finding> findings, bool nameSeries, bool listAll = false);
std::string comparisonText(const Comparison& comparison);

} // namespace mpilens
