// Tells schedules, recordings, profiles, workspaces and teaching files from results, by content. Other folders read
// them.
#pragma once

#include "core/base/error.h"

#include <string>
#include <string_view>

namespace mpilens
{

enum class FileKind { None, Schedule, KronosResults, Profile, Workspace, Recording, Lesson, Submission };

FileKind fileKindOf(std::string_view text);

enum class RecordingFormat { None, Own, MpiP, Ipm };

RecordingFormat recordingFormatOf(std::string_view text);

/// A schedule was given where results are wanted.
struct IsSchedule : InputError {
    using InputError::InputError;
};

/// For where results are wanted. Throws InputError naming the command that takes such a file.
void requireResultFile(std::string_view text, const std::string& source);

} // namespace mpilens
