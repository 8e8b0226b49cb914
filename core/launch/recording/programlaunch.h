// Launches a user's program with the recorder preloaded: here, over SSH or under Slurm.
#pragma once

#include "core/launch/recording/passthrough.h"
#include "core/plan/option.h"

#include <optional>

namespace mpilens
{

/// The launch options that apply to a program, and --scratch.
std::vector<Option> recordOptions();

/// How a front takes part. Its functions are called on the thread that records.
struct RecordingFront {
    int input = -1; ///< The program's standard input; negative for none.
    std::function<void(std::string_view bytes, bool isStandardError)> write;
    std::function<void(const std::string& sentence)> say;
    /// It is first called when the program is about to start.
    std::function<bool()> stopWanted;
    /// Optional. The name of a signal to pass on to the launcher, such as "USR1", or else empty.
    std::function<std::string()> takeSignal;
};

struct RecordOutcome {
    std::optional<int> status; ///< The launcher's; none if the job was cancelled or killed.
    bool stopped = false;
    std::string problem; ///< Why nothing was saved; empty if the recording was.
};

/// Throws InputError for a request that could never work, without connecting anywhere.
void checkRecordRequest(const Settings& options, const std::vector<std::string>& program, const std::string& output);

// These block, and throw InputError or RunError.
RecordOutcome recordProgram(const Settings& options, const std::vector<std::string>& program, const std::string& output,
                            const RecordingFront& front);
/// The recorder's path where the options say, after installing it if they ask for that.
std::string recorderPath(const Settings& options, const RecordingFront& front);
/// Saves the ranks' files in a folder there as one recording. The folder stays.
void collectFolder(const Settings& options, const std::string& folder, const std::string& output);

} // namespace mpilens
