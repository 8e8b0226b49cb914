#include "ui/report/compose.h"

#include "core/result/error.h"
#include "ui/report/mask.h"

#include <QDateTime>

namespace mpilens
{
namespace
{

bool isLeftOut(const Entry& entry)
{
    return entry.loaded->run.pairMaps.empty() && std::ranges::none_of(entry.series, &SeriesState::shown);
}

} // namespace

Draft composeReport(Subject subject, Medium medium)
{
    Workspace& workspace = subject.workspace;
    if (workspace.baseline)
        workspace.show(*workspace.baseline, true);
    if (std::ranges::all_of(workspace.entries, isLeftOut) && !subject.schedule.shown)
        throw InputError("there is nothing to report: no run is ticked, and no schedule is open.");
    if (workspace.shownKeys().size() > maxReportedSeries)
        throw InputError(
            "a report holds at most {} curves, and these are {}. Choose some, by ticking or with --series.",
            maxReportedSeries, workspace.shownKeys().size());
    if (subject.masks)
        subject = masked(std::move(subject));

    Draft body{medium, subject.title.empty() ? "MPI performance report" : subject.title};
    Draft top{medium};
    top.addHeading(1, body.title);
    top.addText(fmt::format("Made by mpilens {} on {}.{}", MPILENS_VERSION,
                            QDate::currentDate().toString(Qt::ISODate).toStdString(),
                            subject.masks ? " Host names, user names and folders are masked." : ""),
                "muted");
    top.addHeading(2, "Summary");
    addBenchmarkSections(body, subject.workspace, top);
    if (subject.schedule.shown)
        addScheduleSection(body, subject.schedule, top);
    // Until here they counted in rankings and groups, as they do in the window.
    std::erase_if(workspace.entries, isLeftOut);
    addRunSections(body, subject.workspace, top);
    body.html.prepend(top.html);
    return body;
}

} // namespace mpilens
