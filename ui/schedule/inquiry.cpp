#include "ui/schedule/inquiry.h"

#include "core/result/error.h"
#include "core/result/text.h"
#include "ui/schedule/figures.h"

#include <algorithm>

namespace mpilens::schedule
{
namespace
{

constexpr int histogramBins = 10;
constexpr std::size_t mostTableRows = 1000;

Study studyOf(const Inquiry& inquiry, const Answer& earlier)
{
    Study study{inquiry.shown, {}, inquiry.measured};
    std::vector<Profile> profiles;
    for (const auto& machine : inquiry.machines)
        if (machine)
            profiles.push_back(*machine);
    if (profiles.size() == 1 && inquiry.whatIf != WhatIf())
        profiles.push_back(Profile(profiles.front()));
    if (profiles.size() > 1)
        profiles.back() = withWhatIf(profiles.back(), inquiry.whatIf);
    for (const Profile& profile : profiles) {
        const Study* before = earlier.tree ? &earlier.tree->study() : nullptr;
        const std::size_t machine = study.predictions.size();
        const bool holds = before != nullptr && before->schedule == study.schedule &&
                           machine < before->predictions.size() && before->predictions[machine]->profile == profile;
        study.predictions.push_back(holds ? before->predictions[machine]
                                          : std::make_shared<const Prediction>(predict(*study.schedule, profile)));
    }
    return study;
}

std::shared_ptr<const Tree> treeOf(const Inquiry& inquiry, const Answer& earlier)
{
    const Study study = studyOf(inquiry, earlier);
    const Inquiry& before = earlier.inquiry;
    const auto order = [](const TreeOptions& options) {
        return std::tuple(options.metric, options.sortBy, options.descending);
    };
    if (earlier.tree && inquiry.hasNodesOf(before) && inquiry.shown == before.shown &&
        inquiry.measured == before.measured && study.predictions == earlier.tree->study().predictions &&
        order(inquiry.tree) == order(before.tree))
        return earlier.tree;
    return std::make_shared<const Tree>(study, selectJobs(*inquiry.shown, inquiry.filter), inquiry.tree);
}

void addPredictionNotes(Answer& answer)
{
    const Study& study = answer.tree->study();
    for (const auto& prediction : study.predictions)
        answer.notes.push_back(fmt::format("Critical path on {}: {}.", prediction->profile.name,
                                           criticalPathText(*study.schedule, *prediction)));
    for (const auto lines : {&Prediction::cautions, &Prediction::assumptions})
        for (const auto& prediction : study.predictions)
            for (const auto& line : *prediction.*lines)
                if (std::ranges::count(answer.notes, line) == 0)
                    answer.notes.push_back(line);
}

/// Throws InputError for a series that does not exist.
void fillView(Answer& answer, Audience audience)
{
    const Inquiry& inquiry = answer.inquiry;
    const Study& study = answer.tree->study();
    const Selection& selection = *answer.selection;
    const Metric metric = inquiry.tree.metric;
    const bool predicts = !study.predictions.empty();
    switch (inquiry.view) {
    case View::Types:
        answer.figure = typeFigure(*answer.tree, inquiry.node, inquiry.weight);
        answer.table = typeTable(study, selection, audience);
        for (const auto& warning : study.schedule->warnings)
            answer.notes.push_back("Kronos would not run this: " + warning);
        return;
    case View::Histogram: {
        const auto statistics =
            statisticsOf(seriesOf(*study.schedule, selection, metric, inquiry.level), histogramBins);
        answer.figure = histogramFigure(statistics, metric, inquiry.level);
        answer.table = statisticsTable(statistics, metric, audience);
        if (audience == Audience::Programs) {
            answer.table.emplace_back();
            std::ranges::copy(histogramTable(statistics, metric, audience), std::back_inserter(answer.table));
        }
        return;
    }
    case View::Messages: {
        const Profile* profile = predicts ? &study.predictions.front()->profile : nullptr;
        const MessageSizes sizes = messageSizesOf(*study.schedule, selection, profile);
        answer.figure = trafficFigure(sizes, profile);
        answer.table = trafficTable(sizes, audience);
        return;
    }
    case View::Timeline: {
        const std::size_t rows = std::min(selection.size(), audience == Audience::People ? mostTableRows : maxJobs);
        answer.figure = timelineFigure(study, selection);
        answer.table = predicts ? timelineTable(study, std::span(selection).first(rows), audience) : TextTable();
        if (predicts && rows < selection.size())
            answer.notes.push_back(fmt::format("The table has the first {} jobs; an export has all.", rows));
        addPredictionNotes(answer);
        return;
    }
    case View::TimeSplit:
        answer.figure = splitFigure(study, selection);
        answer.table = predicts ? predictionTable(study, selection, audience) : TextTable();
        addPredictionNotes(answer);
        return;
    case View::Accuracy:
        answer.figure = accuracyFigure(study, selection);
        answer.table = typeTable(study, selection, audience);
        if (const std::string accuracy = accuracyText(study, selection); !accuracy.empty())
            answer.notes.push_back(accuracy);
        if (study.measured)
            std::ranges::copy(study.measured->warnings, std::back_inserter(answer.notes));
    }
}

} // namespace

Answer answer(const Inquiry& inquiry, const Answer& earlier)
{
    if (!inquiry.shown)
        return {inquiry};
    Answer answer{inquiry, treeOf(inquiry, earlier)};
    if (inquiry.node >= answer.tree->size())
        answer.inquiry.node = 0;
    answer.selection = std::make_shared<const Selection>(answer.tree->selectionOf(answer.inquiry.node));
    answer.summary = answer.selection->empty() ? inquiry.filter.empty() ? "The schedule has no jobs"
                                                                        : "No workload or job name holds this text"
                                               : fmt::format("{}: {}", answer.tree->nameOf(answer.inquiry.node),
                                                             describe(*inquiry.shown, *answer.selection));
    std::vector<std::string> times;
    for (const auto& prediction : answer.tree->study().predictions) {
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

TextTable exportedTable(const Answer& answer)
{
    Answer full = answer;
    fillView(full, Audience::Programs);
    return full.table;
}

} // namespace mpilens::schedule
