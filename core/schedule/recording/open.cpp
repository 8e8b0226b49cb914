#include "core/schedule/recording/open.h"

#include "core/formats/filekind.h"
#include "core/formats/open.h"
#include "core/schedule/recording/builder.h"

#include <filesystem>

namespace mpilens::recording
{
namespace
{

std::vector<std::string> rankFilesIn(const std::string& folder)
{
    std::vector<std::string> files;
    std::error_code error;
    for (const auto& entry : std::filesystem::directory_iterator(folder, error))
        if (entry.path().filename().string().starts_with("rank-") && entry.path().extension() == ".jsonl")
            files.push_back(entry.path());
    std::ranges::sort(files);
    return files;
}

} // namespace

Recording readRecording(std::string_view text, const std::string& source)
{
    requireWithinLimit(text.size(), source);
    switch (recordingFormatOf(text)) {
    case RecordingFormat::Own:
        return readOwnRecording(text, source);
    case RecordingFormat::MpiP:
        return readMpiPReport(text, source);
    case RecordingFormat::Ipm:
        return readIpmLog(text, source);
    case RecordingFormat::None:
        break;
    }
    if (text.empty())
        throw InputError("{}: the file is empty.", source);
    if (fileKindOf(text) == FileKind::Schedule)
        throw InputError("{}: this is a Kronos schedule. Use 'mpilens schedule show'.", source);
    throw InputError("{}: this is not the recording of a program. Give a file of 'mpilens record', an mpiP report, or "
                     "IPM's XML log.",
                     source);
}

bool isRecordingFolder(const std::string& path)
{
    return !rankFilesIn(path).empty();
}

Recording openRecording(const std::string& path)
{
    if (std::error_code absent; !std::filesystem::is_directory(path, absent))
        return readRecording(loadText(path), path);
    std::string text;
    for (const std::string& file : rankFilesIn(path)) {
        text += loadText(file);
        text += text.ends_with('\n') ? "" : "\n";
        requireWithinLimit(text.size(), path);
    }
    if (text.empty())
        throw InputError("{}: the folder holds no rank's file. Name the one that MPILENS_RECORDING named.", path);
    return readRecording(text, path);
}

} // namespace mpilens::recording
