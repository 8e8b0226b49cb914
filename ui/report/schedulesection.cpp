// A report's section on a schedule: each view of the Schedule page that has something to show.
#include "core/result/text.h"
#include "ui/parts/html.h"
#include "ui/report/compose.h"

#include <fmt/format.h>

#include <filesystem>

namespace mpilens
{

void addScheduleSection(Draft& draft, const schedule::Inquiry& inquiry, Draft& summary)
{
    using namespace schedule;
    Inquiry asked = inquiry;
    asked.node = 0;
    Answer last = answer(asked, {});
    const std::string name = std::filesystem::path(inquiry.opened->source).filename().string() +
                             (inquiry.scaling.empty() ? "" : " (" + inquiry.scaling + ")");
    const std::string filter = inquiry.filter.empty() ? "" : fmt::format(", of those matching '{}'", inquiry.filter);
    summary.addText(fmt::format("Schedule {}: {}{}. {}{}", name, describe(*inquiry.shown, *last.selection), filter,
                                last.headline, last.headline.empty() ? "" : "."));
    summary.addText(last.caution, "muted");
    draft.addHeading(2, "Schedule " + name);
    draft.addTable(treeTable(*last.tree, 0, Tier::Job, Audience::People));

    const std::string spread = fmt::format("{} per {}", metricNames()[static_cast<int>(inquiry.tree.metric)],
                                           levelNames()[static_cast<int>(inquiry.level)]);
    std::vector<std::string> said;
    for (const auto& [view, heading] : {std::pair<View, std::string>{View::Types, "Kernel types"},
                                        {View::Histogram, spread},
                                        {View::Messages, "Message sizes"},
                                        {View::Timeline, "Predicted timeline"},
                                        {View::TimeSplit, "Where the time goes"},
                                        {View::Accuracy, "Predicted against measured"}}) {
        asked.view = view;
        last = answer(asked, last);
        if (last.figure.panels.empty())
            continue;
        draft.addHeading(3, heading);
        draft.addFigure(last.figure, heading);
        draft.addTable(last.table, view == View::Histogram ? 0 : view == View::Timeline ? 2 : 1);
        for (const auto& note : last.notes)
            if (std::ranges::count(said, note) == 0)
                draft.html += htmlLines({said.emplace_back(note)});
    }
}

} // namespace mpilens
