// A report's findings, and each run's note, command and environment.
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/plan/repeat.h"
#include "core/view/explore/presentation.h"
#include "core/view/explore/resulttext.h"
#include "core/view/report/compose.h"
#include "core/view/text/findingtext.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

namespace mpilens
{
namespace
{

/// A sweep has launches with other rank counts or MCA values for its other curves.
int firstTickedLaunch(const Entry& entry)
{
    for (std::size_t index = 0; index < entry.series.size(); ++index)
        for (const Summary& point : entry.analysed->curves[index].points)
            if (entry.series[index].shown && !point.launchMedians.empty())
                return point.launchMedians.begin()->first;
    return 0;
}

void addFindings(ReportDocument& report, const Workspace& workspace, ReportDocument& summary)
{
    std::vector<Finding> findings;
    std::map<std::string, std::set<std::string>> warnedRuns; // By id.
    for (const Entry& entry : workspace.entries) {
        for (Finding finding : findingsOf(entry, workspace)) {
            // Several runs are listed together, so each finding is placed by its run too.
            const bool several = entry.series.size() > 1 && !finding.series.empty();
            finding.series = several ? entry.title + ": " + finding.series : entry.title;
            if (finding.severity == Severity::Warning)
                warnedRuns[finding.id].insert(entry.title);
            findings.push_back(std::move(finding));
        }
    }
    report.addHeading(2, "Findings");
    report.addText(findings.empty() ? "Nothing to report about these runs." : "", "muted");
    std::vector<std::string> warnings;
    for (const FindingGroup& group : groupedByKind(std::move(findings))) {
        const bool warns = group.severity == Severity::Warning;
        if (const auto& runs = warnedRuns[group.id]; warns)
            warnings.push_back(fmt::format("{} ({})", group.id,
                                           runs.size() == 1 ? *runs.begin() : counted(runs.size(), "run", "runs")));
        const bool onePlace = std::ranges::count(group.findings, group.findings.front().series, &Finding::series) ==
                              std::ssize(group.findings);
        report.addHeading(3, fmt::format("{}: {}, in {}", warns ? "Warning" : "Note", group.id, extentOf(group, true)));
        report.html += findingsHtml(group, !onePlace);
    }
    summary.addText(warnings.empty() ? "There are no warnings."
                                     : "Warnings, explained under Findings: " + joined(warnings, "; ") + '.');
}

void addCommand(ReportDocument& report, const Entry& entry)
{
    const Run& run = entry.analysed->run;
    std::string command = run.command;
    if (command.empty()) {
        const auto shown = std::ranges::find_if(entry.series, &SeriesState::shown);
        try {
            command = commandOf(planRepeating(run, shown - entry.series.begin()));
        } catch (const InputError&) {
            return;
        }
        report.addText("The file holds no mpilens command. The nearest is:", "muted");
    }
    report.addText(command, "command");
}

} // namespace

void addRunSections(ReportDocument& report, const Workspace& workspace, ReportDocument& summary)
{
    if (workspace.entries.empty())
        return;
    addFindings(report, workspace, summary);
    report.addHeading(2, "Runs and environment");
    // Runs of one machine share nearly all of their environment, so what the run before has too is not said again.
    std::set<std::vector<std::string>> before;
    for (const Entry& entry : workspace.entries) {
        report.addHeading(3, entry.title);
        report.addText(entry.note);
        addCommand(report, entry);
        TextTable table = environmentTable(entry, firstTickedLaunch(entry), false);
        std::set now(table.begin() + 1, table.end());
        const auto hasLabel = [&](const auto& row) {
            const auto next = now.lower_bound({row.front()});
            return next != now.end() && next->front() == row.front();
        };
        if (!entry.analysed->run.launches.empty() && !before.empty() && std::ranges::all_of(before, hasLabel)) {
            std::erase_if(table, [&](const auto& row) { return before.contains(row); });
            table.push_back({"All else", "as for the run above"});
        }
        before = std::move(now);
        report.addTable(table, 2);
        const auto& skipped = entry.analysed->run.warnings;
        for (const auto& warning : std::span(skipped).first(std::min<std::size_t>(skipped.size(), 10)))
            report.addText("In reading the file: " + warning, "muted");
    }
}

} // namespace mpilens
