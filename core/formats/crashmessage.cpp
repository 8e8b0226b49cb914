#include "core/formats/crashmessage.h"

#include "core/formats/lines.h"

namespace mpilens::formats
{

std::string_view crashMessageIn(std::string_view line)
{
    static constexpr std::string_view messages[] = {
        // Open MPI
        "Process received signal", "exited on signal", "MPI_ABORT was invoked", "An error occurred in MPI_",
        "exited with non-zero status",
        // MPICH and the libraries that derive from it
        "BAD TERMINATION", "Fatal error in MPI_", "Fatal error in PMPI_", "Fatal error in internal_",
        "application called MPI_Abort",
        // Slurm, PBS and the shell
        "DUE TO TIME LIMIT", "CANCELLED AT", "Exited with exit code", "Out Of Memory", "PBS: job killed",
        "Segmentation fault", "core dumped"};
    for (const std::string_view message : messages)
        if (holds(line, message))
            return message;
    return {};
}

} // namespace mpilens::formats
