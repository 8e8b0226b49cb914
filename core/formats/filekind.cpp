#include "core/formats/filekind.h"

#include "core/result/records.h"

#include <utility>

namespace mpilens
{
namespace
{

bool isLesson(std::string_view text)
{
    const auto version = text.substr(0, 4096).find("lesson:");
    return version != std::string_view::npos && text.find("\n[question]", version) != std::string_view::npos;
}

} // namespace

RecordingFormat recordingFormatOf(std::string_view text)
{
    const std::string_view start = text.substr(0, 4096);
    if (start.find(R"({"tag":"MPILENS-RECORDING")") != std::string_view::npos)
        return RecordingFormat::Own;
    if (start.find("@ mpiP") != std::string_view::npos && start.find("@ Command") != std::string_view::npos)
        return RecordingFormat::MpiP;
    return start.find("<ipm_job_profile") != std::string_view::npos ? RecordingFormat::Ipm : RecordingFormat::None;
}

FileKind fileKindOf(std::string_view text)
{
    if (text.substr(0, 256).find(R"("MPILENS-SUBMISSION")") != std::string_view::npos)
        return FileKind::Submission;
    if (recordingFormatOf(text) != RecordingFormat::None)
        return FileKind::Recording;
    if (isLesson(text))
        return FileKind::Lesson;
    const auto first = text.find_first_not_of(" \t\r\n\xEF\xBB\xBF");
    if (first == std::string_view::npos || text[first] != '{' || text.substr(first).starts_with(recordPrefix))
        return FileKind::None;
    for (const auto& [tag, kind] : {std::pair{R"("MPILENS-WORKSPACE")", FileKind::Workspace},
                                    {R"("KRONOS-KSCHEDULE-MAGIC")", FileKind::Schedule},
                                    {R"("KRONOS-KSF-MAGIC")", FileKind::Schedule},
                                    {R"("KRONOS-KRESULTS-MAGIC")", FileKind::KronosResults},
                                    {R"("KRONOS-KRF-MAGIC")", FileKind::KronosResults},
                                    {R"("MPILENS-PROFILE")", FileKind::Profile}})
        if (text.find(tag) != std::string_view::npos)
            return kind;
    return FileKind::None;
}

void requireResultFile(std::string_view text, const std::string& source)
{
    switch (fileKindOf(text)) {
    case FileKind::Schedule:
        throw IsSchedule("{}: this is a Kronos schedule, which describes work and has no measured times. Use 'mpilens "
                         "schedule show'.",
                         source);
    case FileKind::KronosResults:
        throw InputError("{}: these are Kronos's results, which need their schedule. Use 'mpilens schedule show "
                         "SCHEDULE --measured FILE'.",
                         source);
    case FileKind::Profile:
        throw InputError("{}: this is a machine profile. Use 'mpilens schedule predict SCHEDULE --profile FILE'.",
                         source);
    case FileKind::Workspace:
        throw InputError("{}: this is a workspace. Open it in the window, or use 'mpilens report'.", source);
    case FileKind::Recording:
        throw InputError("{}: this is the recording of a program, which contains no curves. Use 'mpilens breakdown'.",
                         source);
    case FileKind::Lesson:
        throw InputError("{}: this is a lesson. Open it in the window.", source);
    case FileKind::Submission:
        throw InputError("{}: this is a student's homework. Use 'mpilens marks', whose --extract saves its runs.",
                         source);
    case FileKind::None:
        break;
    }
}

} // namespace mpilens
