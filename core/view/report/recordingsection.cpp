// A report's section on a recorded program: its findings, and each view that has something to show.
#include "core/view/recording/findings.h"
#include "core/view/recording/sections.h"
#include "core/view/recording/sentences.h"
#include "core/view/report/compose.h"
#include "core/view/text/html.h"

namespace mpilens
{

void addRecordingSection(ReportDocument& report, const schedule::ScheduleViewState& viewState, ReportDocument& summary)
{
    using namespace recording;
    const Analysis analysis = analyse(viewState.program, machinesOf(viewState.machines, viewState.whatIf));
    const Recording& recorded = analysis.recording();
    const auto findings = transformed(findingsOf(analysis), &ProgramFinding::text);
    summary.addText(fmt::format("Recording {}: {}. {} {}", titleOf(recorded), describe(recorded),
                                summaryOf(analysis.first()), findings.front()));
    summary.addText(joined(predictionSentences(analysis), " "));
    report.addHeading(2, "Recording " + titleOf(recorded));
    report.addText(recorded.command, "command");
    report.html += htmlLines(findings);
    for (const Breakdown& breakdown : analysis.breakdowns)
        for (const std::string& warning : breakdown.recording->warnings)
            report.addText(fmt::format("{}: {}", titleOf(*breakdown.recording), warning), "muted");
    for (std::size_t index = 0; index < recording::viewNames.size(); ++index) {
        const auto view = static_cast<View>(index);
        const Section section = sectionOf(analysis, view, Audience::People);
        if (section.figure.panels.empty())
            continue;
        report.addHeading(3, headingOf(view));
        report.addText(joined(section.conclusions, " "));
        report.addFigure(section.figure, headingOf(view));
        if (view != View::Course)
            report.addTable(section.table, section.leftColumns);
        report.html += htmlLines(section.notes);
    }
}

} // namespace mpilens
