// Opens a recording of any of the three formats, which are recognised by content.
#pragma once

#include "core/schedule/recording/recording.h"

namespace mpilens::recording
{

/// Both throw InputError naming the file and the cause.
Recording readRecording(std::string_view text, const std::string& source);
/// `path` may be the folder that the ranks wrote to.
Recording openRecording(const std::string& path);

/// Whether the folder holds files that the recorder wrote.
bool isRecordingFolder(const std::string& path);

} // namespace mpilens::recording
