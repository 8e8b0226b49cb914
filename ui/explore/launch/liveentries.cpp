#include "ui/explore/launch/liveentries.h"

namespace mpilens
{

RunObserver liveEntries(Store& store, const Work& work, const std::function<void(const Workspace&)>& surveyEnded)
{
    const auto ids = std::make_shared<std::vector<int>>();
    const bool isSurvey = work.survey != nullptr;
    const auto started = [&store, ids, isSurvey, jobs = work.jobs](const WorkResult& result) {
        store.edit([&](Workspace& workspace) {
            // Any other ticked curve would be compared with the A/B run's base too.
            if (result.ab)
                workspace.showOnly({});
            for (std::size_t job = 0; job < jobs.size(); ++job) {
                Run run = result.runs[job];
                run.command = recordedCommandOf(jobs[job].plan);
                ids->push_back(workspace.add(analyseRun(run), true, jobs[job].title));
            }
            if (isSurvey)
                workspace.current = {ids->front(), 0};
            else if (ids->size() > 1)
                workspace.baseline = {ids->front(), 0};
        });
    };
    const auto analyse = [&store, ids, isSurvey, surveyEnded](WorkResult result, bool final) -> RunObserver::Update {
        Workspace report;
        if (isSurvey && final)
            for (Run& run : result.runsWithResults())
                report.add(analyseRun(std::move(run)));
        auto analysed = transformed(result.runs, [](Run& run) { return analyseRun(std::move(run)); });
        return [=, &store]() mutable {
            store.edit([&](Workspace& workspace) {
                for (std::size_t job = 0; job < analysed.size(); ++job) {
                    workspace.update(ids->at(job), analysed[job], job == 0 || !isSurvey);
                    if (Entry* entry = workspace.find(ids->at(job)))
                        entry->live = !final;
                    if (final && analysed[job]->run.launches.empty())
                        workspace.remove(ids->at(job));
                }
            });
            report.view = store.workspace().view;
            report.showAll();
            if (!report.entries.empty())
                surveyEnded(report);
        };
    };
    return {analyse, started};
}

} // namespace mpilens
