// Takes everything that could name a site or a person out of what a report is made from. Working on the inputs leaves
// our own sentences and all numbers alone, whatever a host is called.
#pragma once

#include "core/view/report/request.h"

namespace mpilens
{

/// Only text that is known to be clean stays. Names become aliases, and logs, notes and messages are left out. Findings
/// and verdicts come out as they do without the mask.
ReportRequest masked(ReportRequest request);

} // namespace mpilens
