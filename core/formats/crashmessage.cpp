#include "core/formats/crashmessage.h"

#include "core/base/text.h"
#include "core/formats/lines.h"
#include "core/result/prose.h"

#include <algorithm>
#include <utility>

namespace mpilens::formats
{

std::string_view crashMessageIn(std::string_view line)
{
    static constexpr std::string_view messages[] = {
        // Open MPI
        "Process received signal", "exited on signal", "MPI_ABORT was invoked", "An error occurred in MPI_",
        "exited with non-zero status", "exiting improperly", "has lost communication with a remote daemon",
        "unable to launch the specified application", "unable to find the specified executable",
        "Primary job  terminated normally, but", "noticed that process rank",
        // MPICH and the libraries that derive from it
        "BAD TERMINATION", "Fatal error in MPI_", "Fatal error in PMPI_", "Fatal error in internal_",
        "application called MPI_Abort", "KILLED BY SIGNAL", "APPLICATION TERMINATED WITH", "Assertion failed in file",
        "Ctrl-C caught", "error setting up the bootstrap proxies",
        // MVAPICH, and Cray's library and launchers
        "[error_sighandler] Caught error", "MPI process died?", "MPICH ERROR [Rank", "died from signal",
        "_pmiu_daemon(SIGCHLD)",
        // UCX and perftest
        "Caught signal ", "==== backtrace", "Completion with error at", "Failed to complete run_iter",
        // nccl-tests, and GPU run-time libraries
        "Test NCCL failure", "Test CUDA failure", "Test HIP failure", "CUDA error", "an illegal memory access was",
        "Memory access fault by GPU",
        // Slurm, PBS and LSF
        "DUE TO TIME LIMIT", "CANCELLED AT", "oom_kill event", "oom-kill event", "PBS: job killed",
        "Exited with exit code", "Exited with signal termination",
        // The run-time libraries of languages
        "Traceback (most recent call last)", "terminate called ", "stack smashing detected",
        "double free or corruption", "forrtl: severe",
        // The shell and the dynamic linker
        "Segmentation fault", "Bus error", "Illegal instruction", "Floating point exception", "(core dumped)",
        "error while loading shared libraries", "symbol lookup error"};
    // These words are too common alone, and count only beside the second part.
    static constexpr std::pair<std::string_view, std::string_view> messagesInContext[] = {
        {"srun: error", ": task"},       // srun: error: n1: tasks 0-3: Killed
        {"Abort(", ") on node "},        // Abort(1) on node 0 (rank 0 in comm 0)
        {"exited with code", ": rank "}, // n1: rank 0 exited with code 1
        {"Test failure", ".cu"},         // .. n1 pid 7: Test failure common.cu:401
        {"Test timeout", ".cu"},         // n1: Test timeout (60s) common.cu:310
        {"CUDA call", "' failed"},       // [osu_util_mpi.c:9] CUDA call 'cudaMalloc(...)' failed with 2
        {"Assertion", "' failed"},       // a.out: a.c:9: main: Assertion `n > 0' failed.
        {"job killed", "TERM_"},         // TERM_RUNLIMIT: job killed after reaching LSF run time limit.
        {"Killed", ": line "},           // job.sh: line 9: 4242 Killed    ./a.out
        {"Aborted", ": line "}};
    // An interactive shell prints the signal's name alone.
    for (const std::string_view signal : {"Killed", "Aborted"})
        if (line == signal)
            return signal;
    // A large table's rows all come here, and most have no second word that begins with a letter.
    const auto beginsWord = [](char before, char letter) { return before == ' ' && letter >= 'A'; };
    if (std::ranges::adjacent_find(line, beginsWord) == line.end())
        return {};
    // With "set -x", a job script prints each of its commands after a plus sign. A configure script names what it
    // checks.
    if (line.starts_with("+ ") || line.starts_with("checking ") || holds(line, "exit code 0"))
        return {};
    const auto reports = [line](std::string_view message) {
        const auto at = line.find(message);
        return at != std::string_view::npos && !isInProse(line, at, message.size());
    };
    for (const auto& [message, context] : messagesInContext)
        if (holds(line, context) && reports(message))
            return message;
    for (const std::string_view message : messages)
        if (reports(message))
            return trimmed(message);
    return {};
}

std::string_view wrongDataMessageIn(std::string_view line)
{
    // IMB's summary, and nccl-tests'.
    if (line.ends_with("!!!!") ? holds(line, "BENCHMARK") && holds(line, "FAILED")
                               : line.ends_with("FAILED") && holds(line, "Out of bounds values"))
        return line.substr(0, line.find_last_not_of("! ") + 1).substr(line.find_first_not_of("#! "));
    // OSU's, and IMB's.
    for (const std::string_view message : {"DATA VALIDATION ERROR", "Got invalid buffer"})
        if (line.starts_with(message))
            return message;
    return {};
}

} // namespace mpilens::formats
