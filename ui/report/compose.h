// Decides what a report says. It draws nothing, so it can run on a pool thread.
#pragma once

#include "ui/report/draft.h"
#include "ui/report/subject.h"

namespace mpilens
{

constexpr std::size_t maxReportedSeries = 2000;

/// Throws InputError if there is nothing to report, or too much.
Draft composeReport(Subject subject, Medium medium);

/// Its parts.
void addBenchmarkSections(Draft& draft, const Workspace& workspace, Draft& summary);
void addRunSections(Draft& draft, const Workspace& workspace, Draft& summary);
void addScheduleSection(Draft& draft, const schedule::Inquiry& inquiry, Draft& summary);

} // namespace mpilens
