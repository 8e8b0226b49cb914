// Asks what a report is to hold, and writes it.
#pragma once

#include "core/view/report/request.h"

class QWidget;

namespace mpilens
{

/// Returns the report's path; empty if the dialog is cancelled.
std::string askAndWriteReport(const ReportRequest& whole, QWidget* parent);

} // namespace mpilens
