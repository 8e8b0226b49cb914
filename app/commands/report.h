// mpilens report
#pragma once

#include "app/commands/command.h"
#include "ui/report/subject.h"

namespace mpilens
{

Command reportCommand();

/// --title, --mask and --base.
std::vector<Option> presentationOptions();
/// All series of these runs, after those of --base, which they are compared with.
Subject subjectOf(std::vector<Run> runs, const Settings& settings);
/// Says where it went. Throws InputError or RunError.
/// Returns the tables of its summary.
std::string saveReport(const Subject& subject, const std::string& path);

} // namespace mpilens
