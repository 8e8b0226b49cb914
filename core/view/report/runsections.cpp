// A report's findings, and each run's note, command and environment.
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/plan/repeat.h"
#include "core/view/explore/resulttext.h"
#include "core/view/report/compose.h"

#include <fmt/format.h>

#include <map>
#include <set>

namespace mpilens
{
namespace
{

/// One kind of finding, which is explained once.
struct Occurrences {
    std::vector<std::pair<std::string, const Finding*>> all; ///< With the run and series that each is of.
    std::set<std::string> runs;
};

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
    std::map<std::pair<bool, std::string>, Occurrences> kinds;
    for (const Entry& entry : workspace.entries) {
        for (const Finding& finding : entry.analysed->findings) {
            Occurrences& kind = kinds[{finding.severity != Severity::Warning, finding.id}];
            const bool several = entry.series.size() > 1 && !finding.series.empty();
            kind.all.emplace_back(several ? entry.title + ": " + finding.series : entry.title, &finding);
            kind.runs.insert(entry.title);
        }
    }
    report.addHeading(2, "Findings");
    report.addText(kinds.empty() ? "Nothing to report about these runs." : "", "muted");
    std::vector<std::string> warnings;
    for (const auto& [key, kind] : kinds) {
        const auto& [where, first] = kind.all.front();
        if (first->severity == Severity::Warning)
            warnings.push_back(
                fmt::format("{} ({})", first->id,
                            kind.runs.size() == 1 ? *kind.runs.begin() : counted(kind.runs.size(), "run", "runs")));
        report.addHeading(3, fmt::format("{}: {}, in {}", first->severity == Severity::Warning ? "Warning" : "Note",
                                         first->id, where));
        report.html += findingHtml(*first);
        TextTable others = {{"also in", "evidence"}};
        for (const auto& [place, finding] : std::span(kind.all).subspan(1))
            others.push_back(
                {place, (finding->message == first->message ? "" : finding->message + ' ') + finding->evidence});
        if (others.size() > 1)
            report.addTable(others, 2);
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
