// The benchmarks of 'mpilens survey', which together describe a machine in about a minute.
#pragma once

#include "core/launch/job.h"

namespace mpilens
{

/// Where no number is given, this machine gets a rank for each core, up to this many.
constexpr int mostLocalRanks = 64;

/// The launch options of a command that plans its own launches of the engine: no sweep, placement or other program.
std::vector<Option> placeOptions();

/// The options that say where to run, and for how long. As in a plan, they have no defaults.
std::vector<Option> surveyOptions();

/// A name such as "survey-20260131-120000".
std::string surveyName();

/// The ping-pong comes first.
std::vector<const Benchmark*> surveyedBenchmarks();
/// A plan for each of these, with its ranks, its sizes and its share of the budget. `sides` holds the options that
/// each configuration adds to the plans later, since they may say where to run. Throws InputError.
std::vector<Plan> surveyPlans(const Settings& userOptions, std::span<const Benchmark* const> chosen,
                              const std::vector<Settings>& sides = {Settings()});
/// Makes every launch measure the same sizes, unless the plan asks for refinement.
void turnOffRefinement(Plan& plan);

std::string runsFolderBeside(const std::string& reportPath);
/// Throws InputError if the folder cannot be made, or is not empty.
std::shared_ptr<const Survey> makeSurveyFolder(const std::string& folder, const std::string& reportPath);

/// A job for each benchmark, the ping-pong first. Of `userOptions`, only surveyOptions() are used. Throws InputError,
/// also if the folder for the runs cannot be made or holds an earlier survey.
Work surveyWork(const Settings& userOptions, const std::string& reportPath);

} // namespace mpilens
