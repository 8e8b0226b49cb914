#include "core/view/schedule/opening.h"

#include "core/base/error.h"
#include "core/formats/filekind.h"
#include "core/formats/open.h"
#include "core/schedule/read/reader.h"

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
            const std::string text = loadText(path);
            const FileKind kind = fileKindOf(text);
            if (kind == FileKind::KronosResults)
                results.push_back(path);
            else if (kind == FileKind::Profile)
                opening.profiles.push_back(std::make_shared<const Profile>(readProfile(text, path)));
            else
                opening.schedule = std::make_shared<const Schedule>(readSchedule(text, path));
        });
    }
    const auto schedule = opening.schedule ? opening.schedule : viewState.opened;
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
