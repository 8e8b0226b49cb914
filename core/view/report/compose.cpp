#include "core/view/report/compose.h"

#include "core/base/dates.h"
#include "core/base/error.h"
#include "core/view/accept/acceptancetext.h"
#include "core/view/report/mask.h"
#include "core/view/tune/tuningreport.h"

#include <fmt/chrono.h>

#include <ctime>
#include <set>

namespace mpilens
{
namespace
{

bool isLeftOut(const Entry& entry)
{
    return entry.analysed->run.dataSets.empty() && std::ranges::none_of(entry.series, &SeriesState::shown);
}

/// The runs stay whole, since drift is found over all their series. Findings are made again from the ticked curves,
/// because one can quote another curve's name and time.
void withholdUnticked(Workspace& workspace)
{
    for (Entry& entry : workspace.entries) {
        std::vector<Curve> ticked;
        for (std::size_t index = 0; index < entry.series.size(); ++index) {
            entry.series[index].withheld = !entry.series[index].shown;
            if (entry.series[index].shown)
                ticked.push_back(entry.analysed->curves[index]);
        }
        if (ticked.size() == entry.series.size() || isLeftOut(entry))
            continue;
        auto analysed = std::make_shared<AnalysedRun>(*entry.analysed);
        analysed->findings = diagnose(analysed->run, ticked);
        entry.analysed = std::move(analysed);
    }
}

/// Which MPI libraries and transports the reported runs were measured with; empty if none says.
std::string librariesText(const Workspace& workspace)
{
    constexpr std::size_t mostNamed = 6;
    std::set<std::string> used;
    for (const Entry& entry : workspace.entries)
        for (const Launch& launch : entry.analysed->run.launches)
            if (!isLeftOut(entry) && !launch.environment.mpi.empty())
                used.insert(launch.environment.mpiAndTransport());
    if (used.size() > mostNamed)
        return fmt::format("The runs record {} combinations of MPI library and transport.", used.size());
    return used.empty() ? "" : fmt::format("The runs record {}.", joined(std::vector(used.begin(), used.end()), "; "));
}

} // namespace

ReportRequest acceptanceReportRequest(std::shared_ptr<const Acceptance> acceptance, std::vector<Run> runs,
                                      const std::string& title)
{
    ReportRequest request{.title = title.empty() ? "MPI acceptance test" : title, .acceptance = std::move(acceptance)};
    Workspace& workspace = request.workspace;
    // As one group, the runs are not compared with each other.
    for (Run& run : runs)
        if (run.hasResults())
            workspace.find(workspace.add(analyseRun(std::move(run))))->group = "tested";
    workspace.showAll();
    auto shown = workspace.shownKeys();
    shown.resize(std::min(shown.size(), maxReportedSeries));
    workspace.showOnly(shown);
    return request;
}

ReportDocument composeReport(ReportRequest request, Medium medium)
{
    if (request.tuning)
        return reportDocument(*request.tuning, true);
    Workspace& workspace = request.workspace;
    const bool losesBaseline =
        workspace.baseline && std::ranges::count(workspace.shownKeys(), *workspace.baseline) == 0;
    if (losesBaseline)
        workspace.baseline.reset();
    if (std::ranges::all_of(workspace.entries, isLeftOut) && request.schedule.isEmpty() && !request.acceptance)
        throw InputError("there is nothing to report: no run is ticked, and no schedule or recording is open.");
    if (workspace.shownKeys().size() > maxReportedSeries)
        throw InputError(
            "a report holds at most {} curves, and these are {}. Choose some, by ticking or with --series.",
            maxReportedSeries, workspace.shownKeys().size());
    if (request.masks)
        request = masked(std::move(request));
    withholdUnticked(workspace);

    ReportDocument body{medium, request.title.empty() ? "MPI performance report" : request.title};
    ReportDocument top{medium};
    body.addHeading(1, body.title);
    body.addText(fmt::format("Made by mpilens {} on {}.{}", MPILENS_VERSION, isoDay(std::time(nullptr)),
                             request.masks
                                 ? " This report is masked: names are replaced with aliases such as host1 and "
                                   "name2, and logs, notes, messages and other free text are left out."
                                 : ""),
                 "muted");
    if (request.acceptance)
        addAcceptanceSections(body, *request.acceptance);
    const std::size_t summaryPlace = body.html.size();
    if (!request.acceptance || !workspace.entries.empty())
        top.addHeading(2, request.acceptance ? "What was measured" : "Summary");
    top.addText(losesBaseline ? "The chosen baseline is not ticked, so nothing is compared with it." : "", "muted");
    top.addText(librariesText(request.workspace));
    addBenchmarkSections(body, request.workspace, top);
    if (request.schedule.shown)
        addScheduleSection(body, request.schedule, top);
    if (!request.schedule.program.recordings.empty())
        addRecordingSection(body, request.schedule, top);
    std::erase_if(workspace.entries, isLeftOut);
    addRunSections(body, request.workspace, top);
    body.html.insert(summaryPlace, top.html);
    return body;
}

} // namespace mpilens
