// What the tabs and the report both say, as rich text or table cells.
#pragma once

#include "core/base/text.h"
#include "core/view/explore/presentation.h"

namespace mpilens
{

std::string fitHtml(const Curve& curve, const Fit& fit);
std::string findingHtml(const Finding& finding);
std::string verdictsHtml(std::span<const BaselineComparison> comparisons);
std::string differencesHtml(std::span<const BaselineComparison> comparisons);

/// Label and value of a run's file and of one launch. The first row is an empty heading.
TextTable environmentTable(const Entry& entry, int launch, bool withNoteAndCommand = true);

/// A row for each of the presentation's ranked series.
TextTable rankingTable(const Presentation& presentation);
/// Which of them stand out.
std::string rankingText(const Presentation& presentation);

} // namespace mpilens
