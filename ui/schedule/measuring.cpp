#include "ui/schedule/measuring.h"

namespace mpilens::schedule
{

void startCalibration(RunController& runs, ScheduleStore& store, std::size_t machine, const Settings& userOptions)
{
    const auto analyse = [&store, machine](const WorkResult& result, bool final) -> RunObserver::Update {
        if (!final || result.runs.front().ending() != Ending::Complete)
            return nullptr;
        return [&store, machine, profile = profileFromRuns(result.runs)] {
            store.setMachine(machine, [profile] { return profile; });
        };
    };
    runs.add({.jobs = {{{calibrationTask().name, userOptions}}}}, {analyse});
}

void startReplay(RunController& runs, ScheduleStore& store, const std::shared_ptr<const PreparedReplay>& prepared)
{
    mpilens::Work work;
    for (const ReplayLaunch& launch : prepared->replay.launches)
        work.jobs.push_back({launch.plan});
    const auto analyse = [&store, prepared](const WorkResult& result, bool /*final*/) -> RunObserver::Update {
        return
            [&store, prepared, measured = std::make_shared<const Measured>(measuredBy(prepared->replay, result.runs))] {
                store.edit([&](ScheduleViewState& viewState) {
                    if (viewState.opened != prepared->opened || measured->jobs.empty())
                        return;
                    viewState.shown = prepared->scaled;
                    viewState.scaling = prepared->scaling;
                    viewState.scale = prepared->scale;
                    viewState.measured = measured;
                });
            };
    };
    runs.add(work, {analyse});
}

} // namespace mpilens::schedule
