// Decides what a report says. It draws nothing, so it can run on a background thread.
#pragma once

#include "core/view/report/document.h"
#include "core/view/report/request.h"

namespace mpilens
{

constexpr std::size_t maxReportedSeries = 2000;

/// Throws InputError if there is nothing to report, or too much.
ReportDocument composeReport(ReportRequest request, Medium medium);

/// Its parts.
void addBenchmarkSections(ReportDocument& report, const Workspace& workspace, ReportDocument& summary);
void addRunSections(ReportDocument& report, const Workspace& workspace, ReportDocument& summary);
void addScheduleSection(ReportDocument& report, const schedule::ScheduleViewState& viewState, ReportDocument& summary);
void addRecordingSection(ReportDocument& report, const schedule::ScheduleViewState& viewState, ReportDocument& summary);

} // namespace mpilens
