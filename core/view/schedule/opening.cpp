#include "core/view/schedule/opening.h"

#include "core/base/error.h"
#include "core/formats/filekind.h"
#include "core/formats/open.h"
#include "core/schedule/read/reader.h"
#include "core/schedule/recording/open.h"

#include <utility>

namespace mpilens::schedule
{

Opening openAll(const std::vector<std::string>& paths, std::vector<std::string> results,
                const ScheduleViewState& viewState)
{
    constexpr std::size_t mostProblems = 3;
    Opening opening;
    const auto attempt = [&](const auto& action) {
        const std::string problem = problemOf(action);
        if (!problem.empty() && opening.problems.size() < mostProblems)
            opening.problems.push_back(problem);
    };
    for (const auto& path : paths) {
        attempt([&] {
            const bool isFolder = recording::isRecordingFolder(path);
            const std::string text = isFolder ? "" : loadText(path);
            const FileKind kind = isFolder ? FileKind::Recording : fileKindOf(text);
            if (kind == FileKind::Recording && opening.recordings.size() == recording::maxRecordings)
                throw InputError("{} was not opened, since only two recordings can be compared.", path);
            if (kind == FileKind::Recording)
                opening.recordings.push_back(std::make_shared<const recording::Recording>(
                    isFolder ? recording::openRecording(path) : recording::readRecording(text, path)));
            else if (kind == FileKind::KronosResults)
                results.push_back(path);
            else if (kind == FileKind::Profile)
                opening.profiles.push_back(std::make_shared<const Profile>(readProfile(text, path)));
            else
                opening.schedule = std::make_shared<const Schedule>(readSchedule(text, path));
        });
    }
    if (opening.schedule && !std::exchange(opening.recordings, {}).empty())
        opening.problems.emplace_back("The page cannot show a schedule and recordings together, so the recordings were "
                                      "not opened. Open them separately.");
    const auto earlier = opening.recordings.empty() ? viewState.opened : nullptr;
    const auto schedule = opening.schedule ? opening.schedule : earlier;
    if (!schedule) {
        opening.results = std::move(results);
        return opening;
    }
    Measured measured = viewState.measured && viewState.shown == schedule ? *viewState.measured : Measured();
    bool added = false;
    for (const auto& path : results) {
        attempt([&] {
            addKronosResults(measured, *schedule, loadText(path), path);
            added = true;
        });
    }
    if (added)
        opening.measured = std::make_shared<const Measured>(std::move(measured));
    return opening;
}

} // namespace mpilens::schedule
