#include "core/view/recording/analysis.h"

#include "core/base/error.h"

#include <filesystem>

namespace mpilens::recording
{

std::vector<Machine> machinesOf(std::span<const std::shared_ptr<const schedule::Profile>> profiles,
                                const schedule::WhatIf& whatIf)
{
    std::vector<Machine> machines;
    for (const auto& profile : profiles)
        if (profile)
            machines.push_back({profile});
    if (machines.size() == 1 && whatIf != schedule::WhatIf())
        machines.push_back(Machine(machines.front()));
    if (machines.size() > 1)
        machines.back().whatIf = whatIf;
    return machines;
}

const schedule::Profile* Analysis::curveProfile() const
{
    const schedule::Profile* profile = first().recordedOn.get();
    if (profile == nullptr && !machines.empty())
        profile = machines.front().profile.get();
    return profile != nullptr && profile->message.known() ? profile : nullptr;
}

Analysis analyse(const RecordingViewState& viewState, std::vector<Machine> machines)
{
    Analysis analysis{.machines = std::move(machines)};
    analysis.problem =
        problemOf([&] { analysis.breakdowns = {breakdownOf(viewState.recordings.front(), viewState.recordedOn)}; });
    while (analysis.breakdowns.size() < viewState.recordings.size())
        analysis.breakdowns.push_back(breakdownOf(viewState.recordings[analysis.breakdowns.size()]));
    const auto predictAll = [&] {
        analysis.runTimes = transformed(analysis.machines, [&](const Machine& machine) {
            return predictRunTime(analysis.first(), *machine.profile, machine.whatIf);
        });
    };
    if (analysis.problem.empty())
        analysis.problem = problemOf(predictAll);
    if (auto& times = analysis.runTimes; times.size() > 1 && times.front().profile.name == times.back().profile.name)
        times.back().profile.name += " (second)";
    return analysis;
}

std::string titleOf(const Recording& recording, const Recording* other)
{
    const auto nameOfFile = [](const Recording& one) {
        const std::filesystem::path path(one.source);
        return (path.has_filename() ? path : path.parent_path()).filename().string();
    };
    return other != nullptr && nameOfFile(*other) == nameOfFile(recording) ? recording.source : nameOfFile(recording);
}

} // namespace mpilens::recording
