// The answer of an acceptance test for each of its readers: a terminal, a CI system, the window and a report.
#pragma once

#include "core/view/accept/acceptance.h"
#include "core/view/figure/figure.h"
#include "core/view/report/document.h"
#include "core/view/text/comparisontext.h"

namespace mpilens
{

/// "PASS", "UNDECIDED" or "FAIL".
std::string labelOf(CheckResult result);
/// As #rrggbb.
const char* colourOfResult(CheckResult result, bool onDark = false);
/// "2 of 9 checks failed, and 1 is undecided."
std::string tallyOf(const Acceptance& acceptance);
/// What tables and figures call the two sides: "base" and "new" where both were measured now.
SideNames sideNamesOf(const Acceptance& acceptance);
/// The hosts, the MPI library and the dates, with a column for each side.
TextTable machineTable(const Acceptance& acceptance);

/// The checks that did not pass, the machine, and last the result.
std::string acceptanceText(const Acceptance& acceptance);
/// An undecided check is an error and not skipped, since CI systems let a skipped test pass.
std::string junitText(const Acceptance& acceptance);

/// The ratio at each size with its band and the tolerance, or the values beside their limit. Without panels for a check
/// that has no such numbers.
Figure checkFigure(const Check& check, const SideNames& names);
/// The result, what failed and by how much, and the machine, on a page of their own; and then each comparison.
void addAcceptanceSections(ReportDocument& report, const Acceptance& acceptance);

} // namespace mpilens
