// An acceptance test from its options: what it holds results against, and what it measures.
#pragma once

#include "core/analysis/acceptancecase.h"
#include "core/formats/inputs.h"
#include "core/launch/job.h"

namespace mpilens
{

/// The options of 'mpilens accept'.
std::vector<Option> acceptCommandOptions();

/// Checks the options against each other, and reads the file of limits. `files` are the results to judge; without any,
/// they are to be measured. Throws InputError.
AcceptRequest acceptRequestFrom(const Settings& options, std::span<const std::string> files);
/// Opens the reference, the limits, and the files to judge. Throws InputError.
AcceptanceCase openAcceptanceCase(const AcceptRequest& request, std::span<const std::string> files, const Warn& warn);
/// The launches that the case needs. Throws InputError.
Work acceptanceWork(const AcceptRequest& request, const AcceptanceCase& criteria);
/// Adds what that work measured, however it ended. Throws InputError if its plan could never have worked.
void addMeasured(AcceptanceCase& judged, const Work& work, WorkResult result);

} // namespace mpilens
