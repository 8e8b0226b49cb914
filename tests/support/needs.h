// Skips a test that needs something which this machine lacks. Where CI is set, the test fails instead.
#pragma once

#include <string>
#include <vector>

namespace mpilens::test
{

/// Ends the current test, also from a helper function or a fixture's constructor.
[[noreturn]] void skipOutsideCi(const std::string& reason);

/// Looks on PATH, and in the folders of system programs, which an ordinary user's PATH leaves out.
void needPrograms(const std::vector<std::string>& names);

/// For tests that run the system's MPI programs, which another library's launcher cannot start as one job.
void needSystemMpi();

} // namespace mpilens::test
