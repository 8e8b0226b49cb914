// What the tabs and the report both say, as rich text or table cells. No widgets.
#pragma once

#include "core/analysis/wording.h"
#include "ui/explore/state/presentation.h"

#include <QString>

namespace mpilens
{

QString fitHtml(const Curve& curve, const Fit& fit);
QString findingHtml(const Finding& finding);

/// Label and value of a run's file and of one launch. The first row is an empty heading.
TextTable environmentTable(const Entry& entry, int launch);

/// A row for each of the presentation's ranked series.
TextTable rankingTable(const Presentation& presentation);
/// Which of them stand out.
std::string rankingText(const Presentation& presentation);

} // namespace mpilens
