#include "core/view/schedule/viewstate.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/view/recording/sections.h"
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
    const auto machines = recording::machinesOf(viewState.machines, viewState.whatIf);
    timed.isWhatIf = machines.size() > 1 && !viewState.machines.back();
    for (const recording::Machine& chosen : machines) {
        const Profile profile = withWhatIf(*chosen.profile, chosen.whatIf);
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
    case View::Costliest:
        answer.figure = costliestFigure(timed, selection);
        answer.table = costliestTable(timed, selection, mostTableRows, audience);
        answer.leftColumns = 2;
        answer.notes = warningNotes(*timed.schedule);
        return;
    case View::Types:
        answer.figure =
            typeFigure(*answer.tree, viewState.node,
                       viewState.weight == Weight::Predicted && !predicts ? Weight::Data : viewState.weight);
        if (viewState.weight == Weight::Predicted && !predicts && !answer.figure.panels.empty())
            answer.figure.note = "In bytes, since no machine is chosen to predict times";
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

ScheduleView recordingAnswer(const ScheduleViewState& viewState, const ScheduleView& earlier)
{
    ScheduleView answer{viewState, nullptr, earlier.analysis};
    const recording::RecordingViewState& program = viewState.program;
    const auto machines = recording::machinesOf(viewState.machines, viewState.whatIf);
    if (!earlier.analysis || earlier.analysis->machines != machines ||
        earlier.viewState.program.recordings != program.recordings ||
        earlier.viewState.program.recordedOn != program.recordedOn)
        answer.analysis = std::make_shared<const recording::Analysis>(analyse(program, machines));
    recording::Section section = sectionOf(*answer.analysis, program.view, Audience::People);
    std::tie(answer.figure, answer.table, answer.leftColumns, answer.notes) =
        std::tie(section.figure, section.table, section.leftColumns, section.notes);
    return answer;
}

} // namespace

void ScheduleViewState::setSchedule(std::shared_ptr<const Schedule> schedule)
{
    opened = std::move(schedule);
    shown = opened;
    scaling.clear();
    measured.reset();
    program = {.view = program.view};
}

void ScheduleViewState::setRecordings(std::vector<std::shared_ptr<const recording::Recording>> recordings)
{
    setSchedule(nullptr);
    if (recordings.size() > 1 || program.view == recording::View::Comparison)
        program.view = recordings.size() > 1 ? recording::View::Comparison : recording::View::Calls;
    program.recordings = std::move(recordings);
}

ScheduleView answer(const ScheduleViewState& viewState, const ScheduleView& earlier)
{
    if (!viewState.shown)
        return viewState.program.recordings.empty() ? ScheduleView{viewState} : recordingAnswer(viewState, earlier);
    ScheduleView answer{viewState, treeOf(viewState, earlier)};
    if (viewState.node >= answer.tree->size())
        answer.viewState.node = 0;
    answer.selection = std::make_shared<const Selection>(answer.tree->selectionOf(answer.viewState.node));
    if (answer.selection->empty())
        answer.summary =
            viewState.filter.empty() ? "The schedule has no jobs" : "No workload or job name contains this text";
    else
        answer.summary = fmt::format("{}: {}", answer.tree->nameOf(answer.viewState.node),
                                     describe(*viewState.shown, *answer.selection));
    for (const auto& prediction : answer.tree->timed().predictions)
        if (answer.caution.empty() && !prediction->cautions.empty())
            answer.caution = prediction->cautions.front();
    answer.headline = answer.tree == earlier.tree ? earlier.headline : endText(answer.tree->timed());
    try {
        fillView(answer, Audience::People);
    } catch (const InputError& error) {
        answer.figure.note = error.what();
    }
    return answer;
}

TextTable exportedTable(const ScheduleView& answer)
{
    if (answer.analysis)
        return tableOf(*answer.analysis, answer.viewState.program.view, Audience::Programs);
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
