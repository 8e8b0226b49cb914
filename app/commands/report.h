// mpilens report
#pragma once

#include "app/commands/command.h"
#include "core/view/report/request.h"

namespace mpilens
{

/// --title, --mask and --base.
std::vector<Option> presentationOptions();
/// All series of these runs, after those of --base, which they are compared with.
ReportRequest requestOf(std::vector<Run> runs, const Settings& settings);
/// Says where it went. Throws InputError or RunError.
/// Returns the tables of its summary.
std::string saveReport(const ReportRequest& request, const std::string& path);

} // namespace mpilens
