#include "core/formats/crashmessage.h"

#include "core/formats/lines.h"

#include <algorithm>

namespace mpilens::formats
{

std::string_view crashMessageIn(std::string_view line)
{
    static constexpr std::string_view messages[] = {
        // Open MPI
        "Process received signal", "exited on signal", "MPI_ABORT was invoked", "An error occurred in MPI_",
        "exited with non-zero status", "exiting improperly", "has lost communication with a remote daemon",
        "unable to launch the specified application", "unable to find the specified executable",
        // MPICH and the libraries that derive from it
        "BAD TERMINATION", "Fatal error in MPI_", "Fatal error in PMPI_", "Fatal error in internal_",
        "application called MPI_Abort",
        // Slurm and PBS
        "DUE TO TIME LIMIT", "CANCELLED AT", "oom_kill event", "oom-kill event", "PBS: job killed",
        // The shell and the dynamic linker
        "Segmentation fault", "(core dumped)", "error while loading shared libraries", "symbol lookup error"};
    // A large table's rows all come here, and most have no second word that begins with a letter.
    const auto beginsWord = [](char before, char letter) { return before == ' ' && letter >= 'A'; };
    if (std::ranges::adjacent_find(line, beginsWord) == line.end())
        return {};
    // With "set -x", a job script prints each of its commands so.
    if (line.starts_with("+ "))
        return {};
    for (const std::string_view message : messages)
        if (holds(line, message))
            return message;
    // As in "srun: error: n1: tasks 0-3: Killed", which may name any signal or exit status.
    constexpr std::string_view srunError = "srun: error";
    return holds(line, srunError) && holds(line, ": task") ? srunError : "";
}

} // namespace mpilens::formats
