#include "core/view/workspace/changes.h"

#include <algorithm>
#include <tuple>

namespace mpilens
{
namespace
{

bool sameReading(const ReadOptions& one, const ReadOptions& other)
{
    const auto choices = [](const ReadOptions& options) {
        return std::tie(options.sizeColumn, options.timeColumns, options.timeUnit, options.sizeUnit,
                        options.bandwidthUnit, options.decimalMark, options.roundTrip, options.divideBy,
                        options.columnSizes);
    };
    const auto column = [](const ColumnChoice& choice) { return std::tie(choice.role, choice.unit); };
    const auto count = [](const GivenRanks& given) { return std::tie(given.index, given.ranks); };
    return choices(one) == choices(other) && std::ranges::equal(one.columns, other.columns, {}, column, column) &&
           std::ranges::equal(one.ranks, other.ranks, {}, count, count);
}

bool sameEntry(const Entry& one, const Entry& other)
{
    const auto own = [](const Entry& entry) {
        return std::tie(entry.analysed->run.source, entry.title, entry.note, entry.group, entry.follows);
    };
    const auto choices = [](const SeriesState& state) {
        return std::tie(state.shown, state.style.colour, state.style.marker, state.style.line, state.name, state.fit);
    };
    // A run that is still growing gains series by itself.
    const auto common = static_cast<std::ptrdiff_t>(std::min(one.series.size(), other.series.size()));
    return own(one) == own(other) && sameReading(one.reading, other.reading) &&
           std::ranges::equal(one.series.begin(), one.series.begin() + common, other.series.begin(),
                              other.series.begin() + common, {}, choices, choices);
}

bool isAnnotated(const Entry& entry)
{
    return entry.renamed || !entry.note.empty() || !entry.group.empty() || !sameReading(entry.reading, {}) ||
           std::ranges::any_of(entry.series, [](const SeriesState& state) {
               return !state.name.empty() || state.style != SeriesStyle{state.style.index} || state.fit != FitOptions();
           });
}

} // namespace

bool sameContents(const Snapshot& one, const Snapshot& other)
{
    const auto choices = [](const Snapshot& snapshot) {
        const schedule::ScheduleViewState& page = snapshot.schedule;
        return std::tie(snapshot.explore.view, snapshot.explore.baseline, snapshot.explore.pingpong, page.opened,
                        page.machines, page.whatIf, page.measured, page.program.recordings, page.program.recordedOn);
    };
    return choices(one) == choices(other) && std::ranges::equal(one.explore.entries, other.explore.entries, sameEntry);
}

bool hasAnnotations(const Snapshot& snapshot)
{
    const FigureSettings& figure = snapshot.explore.view.figure;
    return snapshot.schedule.measured || figure != FigureSettings{.page = figure.page} ||
           std::ranges::any_of(snapshot.explore.entries, isAnnotated);
}

} // namespace mpilens
