#include "core/view/schedule/viewstate.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/view/schedule/figures.h"

#include <algorithm>

namespace mpilens::schedule
{
namespace
{

constexpr int histogramBins = 10;
constexpr std::size_t mostTableRows = 1000;

TimedSchedule timedScheduleOf(const ScheduleViewState& viewState, const ScheduleView& earlier)
{
    TimedSchedule timed{viewState.shown, {}, viewState.measured};
    std::vector<Profile> profiles;
    for (const auto& machine : viewState.machines)
        if (machine)
            profiles.push_back(*machine);
    if (profiles.size() == 1 && viewState.whatIf != WhatIf())
        profiles.push_back(Profile(profiles.front()));
    if (profiles.size() > 1)
        profiles.back() = withWhatIf(profiles.back(), viewState.whatIf);
    for (const Profile& profile : profiles) {
        const TimedSchedule* before = earlier.tree ? &earlier.tree->timed() : nullptr;
        const std::size_t machine = timed.predictions.size();
        const bool holds = before != nullptr && before->schedule == timed.schedule &&
                           machine < before->predictions.size() && before->predictions[machine]->profile == profile;
        timed.predictions.push_back(holds ? before->predictions[machine]
                                          : std::make_shared<const Prediction>(predict(*timed.schedule, profile)));
    }
    return timed;
}

std::shared_ptr<const Tree> treeOf(const ScheduleViewState& viewState, const ScheduleView& earlier)
{
    const TimedSchedule timed = timedScheduleOf(viewState, earlier);
    const ScheduleViewState& before = earlier.viewState;
    if (earlier.tree && viewState.hasNodesOf(before) && viewState.shown == before.shown &&
        viewState.measured == before.measured && timed.predictions == earlier.tree->timed().predictions &&
        viewState.tree == before.tree)
        return earlier.tree;
    return std::make_shared<const Tree>(timed, selectJobs(*viewState.shown, viewState.filter), viewState.tree);
}

void addPredictionNotes(ScheduleView& answer)
{
    const TimedSchedule& timed = answer.tree->timed();
    for (std::size_t machine = 0; machine < timed.predictions.size(); ++machine)
        std::ranges::copy(predictionNotes(timed, machine), std::back_inserter(answer.notes));
}

/// Throws InputError for a series that does not exist.
void fillView(ScheduleView& answer, Audience audience)
{
    const ScheduleViewState& viewState = answer.viewState;
    const TimedSchedule& timed = answer.tree->timed();
    const Selection& selection = *answer.selection;
    const Metric metric = viewState.tree.metric;
    const bool predicts = !timed.predictions.empty();
    switch (viewState.view) {
    case View::Types:
        answer.figure = typeFigure(*answer.tree, viewState.node, viewState.weight);
        answer.table = typeTable(timed, selection, audience);
        answer.notes = warningNotes(*timed.schedule);
        return;
    case View::Histogram: {
        const auto statistics =
            statisticsOf(seriesOf(*timed.schedule, selection, metric, viewState.level), histogramBins);
        answer.figure = histogramFigure(statistics, metric, viewState.level);
        answer.table = statisticsTable(statistics, metric, audience);
        answer.leftColumns = 0;
        if (audience == Audience::Programs) {
            answer.table.emplace_back();
            std::ranges::copy(histogramTable(statistics, metric, audience), std::back_inserter(answer.table));
        }
        return;
    }
    case View::Messages: {
        const MessageSizes sizes = messageSizesOf(*timed.schedule, selection, timed.firstProfile());
        answer.figure = trafficFigure(sizes, timed.firstProfile());
        answer.table = trafficTable(sizes, audience);
        return;
    }
    case View::Timeline: {
        const std::size_t rows = std::min(selection.size(), audience == Audience::People ? mostTableRows : maxJobs);
        answer.figure = timelineFigure(timed, selection);
        answer.leftColumns = 2;
        answer.table = predicts ? timelineTable(timed, std::span(selection).first(rows), audience) : TextTable();
        if (predicts && rows < selection.size())
            answer.notes.push_back(fmt::format("The table has the first {} jobs; an export has all.", rows));
        addPredictionNotes(answer);
        return;
    }
    case View::TimeSplit:
        answer.figure = splitFigure(timed, selection);
        answer.table = predicts ? predictionTable(timed, selection, audience) : TextTable();
        addPredictionNotes(answer);
        return;
    case View::Accuracy:
        answer.figure = accuracyFigure(timed, selection);
        answer.table = typeTable(timed, selection, audience);
        if (const std::string accuracy = accuracyText(timed, selection); !accuracy.empty())
            answer.notes.push_back(accuracy);
        if (timed.measured)
            std::ranges::copy(timed.measured->warnings, std::back_inserter(answer.notes));
    }
}

} // namespace

void ScheduleViewState::setSchedule(Schedule schedule)
{
    opened = std::make_shared<const Schedule>(std::move(schedule));
    shown = opened;
}

ScheduleView answer(const ScheduleViewState& viewState, const ScheduleView& earlier)
{
    if (!viewState.shown)
        return {viewState};
    ScheduleView answer{viewState, treeOf(viewState, earlier)};
    if (viewState.node >= answer.tree->size())
        answer.viewState.node = 0;
    answer.selection = std::make_shared<const Selection>(answer.tree->selectionOf(answer.viewState.node));
    if (answer.selection->empty())
        answer.summary =
            viewState.filter.empty() ? "The schedule has no jobs" : "No workload or job name holds this text";
    else
        answer.summary = fmt::format("{}: {}", answer.tree->nameOf(answer.viewState.node),
                                     describe(*viewState.shown, *answer.selection));
    std::vector<std::string> times;
    for (const auto& prediction : answer.tree->timed().predictions) {
        times.push_back((prediction->lowerBound ? "≥ " : "") + formatDuration(prediction->seconds));
        if (answer.caution.empty() && !prediction->cautions.empty())
            answer.caution = prediction->cautions.front();
    }
    answer.headline = times.empty() ? "" : "Predicted end: " + joined(times, " versus ");
    try {
        fillView(answer, Audience::People);
    } catch (const InputError& error) {
        answer.figure.note = error.what();
    }
    return answer;
}

TextTable exportedTable(const ScheduleView& answer)
{
    ScheduleView full = answer;
    fillView(full, Audience::Programs);
    return full.table;
}

PreparedReplay prepareReplay(const ScheduleView& answer, const Settings& userOptions)
{
    const Settings scale =
        withDefaults(scaleOptions(), checked(scaleOptions(), restrictedTo(scaleOptions(), userOptions)));
    PreparedReplay prepared{answer.viewState.opened, answer.viewState.opened, scalingText(scale), scale};
    if (!prepared.scaling.empty())
        prepared.scaled = std::make_shared<const Schedule>(scaled(*prepared.opened, scale));
    prepared.replay = planReplay(*prepared.scaled, *answer.selection,
                                 checked(replayOptions(), restrictedTo(replayOptions(), userOptions)));
    return prepared;
}

} // namespace mpilens::schedule
