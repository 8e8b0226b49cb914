// A report's section on a schedule: each view of the Schedule page that has something to show.
#include "core/view/report/compose.h"
#include "core/view/text/html.h"

#include <fmt/format.h>

#include <filesystem>

namespace mpilens
{

void addScheduleSection(ReportDocument& report, const schedule::ScheduleViewState& viewState, ReportDocument& summary)
{
    using namespace schedule;
    ScheduleViewState asked = viewState;
    asked.node = 0;
    ScheduleView last = answer(asked, {});
    const std::string name = std::filesystem::path(viewState.opened->source).filename().string() +
                             (viewState.scaling.empty() ? "" : " (" + viewState.scaling + ")");
    const std::string filter =
        viewState.filter.empty() ? "" : fmt::format(", of those matching '{}'", viewState.filter);
    summary.addText(
        fmt::format("Schedule {}: {}{}. {}", name, describe(*viewState.shown, *last.selection), filter, last.headline));
    summary.addText(last.caution, "muted");
    report.addHeading(2, "Schedule " + name);
    report.addTable(treeTable(*last.tree, 0, Tier::Job, Audience::People));

    const std::string spread = fmt::format("{} per {}", metricNames[static_cast<int>(viewState.tree.metric)],
                                           levelNames[static_cast<int>(viewState.level)]);
    std::vector<std::string> said;
    for (const auto& [view, heading] : {std::pair<View, std::string>{View::Costliest, "Costliest kernels"},
                                        {View::Types, "Kernel types"},
                                        {View::Histogram, spread},
                                        {View::Messages, "Message sizes"},
                                        {View::Timeline, "Predicted timeline"},
                                        {View::TimeSplit, "Where the time goes"},
                                        {View::Accuracy, "Predicted against measured"}}) {
        asked.view = view;
        last = answer(asked, last);
        if (last.figure.panels.empty())
            continue;
        report.addHeading(3, heading);
        report.addFigure(last.figure, heading);
        report.addTable(last.table, last.leftColumns);
        for (const auto& note : last.notes)
            if (std::ranges::count(said, note) == 0)
                report.html += htmlLines({said.emplace_back(note)});
    }
}

} // namespace mpilens
