// Runs a site's own benchmark in place of the engine.
#pragma once

#include "core/launch/hosts/sitempi.h"
#include "core/plan/plan.h"

namespace mpilens
{

/// Ours that this program of OSU measures, if it is one.
const Benchmark* benchmarkOfProgram(const std::string& program);

/// What each rank of a launch with --program runs: a shell that prints a rank line, and then becomes `program`. OSU and
/// IMB-MPI1 are told to measure the launch's benchmark. Throws InputError if the program measures another, or cannot do
/// as asked.
std::vector<std::string> siteProgramCommand(const PlannedLaunch& launch, const std::string& program);

bool isRankLine(std::string_view line);
/// The date, hosts and MPI library that the rank lines state. The library gets its name from `mpi`, if it is that one.
Environment environmentInRankLines(const std::vector<std::string>& lines, const SiteMpi& mpi);

} // namespace mpilens
