// The report of a finished tuning: what was chosen, where it holds, and how to use it.
#pragma once

#include "core/analysis/tuning/tuning.h"
#include "core/view/report/document.h"

namespace mpilens::tuning
{

/// The answer, its warnings, and the line that applies it, for a terminal.
std::string summaryText(const Tuning& tuning);
/// The whole report as plain text.
std::string reportText(const Tuning& tuning);
/// The same as rich text. With `withMaps`, each subject's map is a picture in it.
ReportDocument reportDocument(const Tuning& tuning, bool withMaps);

} // namespace mpilens::tuning
