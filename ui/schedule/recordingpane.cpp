#include "ui/schedule/recordingpane.h"

#include "core/view/recording/findings.h"
#include "core/view/recording/sections.h"
#include "core/view/recording/sentences.h"
#include "core/view/text/html.h"
#include "ui/parts/plaintext.h"
#include "ui/parts/richtext.h"
#include "ui/parts/widgets.h"
#include "ui/schedule/viewpane.h"

#include <QTabBar>

namespace mpilens::schedule
{
namespace
{

std::string findingsHtml(const recording::Analysis& analysis)
{
    const auto paragraphs = [](const std::string& heading, const std::vector<std::string>& lines) {
        return lines.empty() ? ""
                             : fmt::format("<h4>{}</h4>{}", heading, joined(lines, "", [](const std::string& line) {
                                               return "<p style='margin-bottom: 8px'>" + htmlText(line) + "</p>";
                                           }));
    };
    const recording::Recording& recorded = analysis.recording();
    return fmt::format("<p><b>{}</b><br>{}</p>", htmlText(summaryOf(analysis.first())), htmlText(describe(recorded))) +
           paragraphs("Side by side", comparisonSentences(analysis)) +
           paragraphs("Prediction", predictionSentences(analysis)) +
           paragraphs("Findings", transformed(findingsOf(analysis), &recording::ProgramFinding::text)) +
           paragraphs("Warnings", recorded.warnings);
}

} // namespace

QWidget* newRecordingPanes(ScheduleStore& store)
{
    QTextBrowser* findings = named(newBrowser("Findings"), "programFindings");
    auto* tabs = named(new QTabBar, "programViews", "Views");
    tabs->setDrawBase(false);
    tabs->setExpanding(false);
    for (const char* tip : {"The time in each MPI call, as waiting and transfer.",
                            "The time at each call site in the program, as waiting and transfer.",
                            "Each rank's computation, waiting and transfer.",
                            "The share of time in MPI, and the bytes sent, during the run.",
                            "The time in each range of message sizes, on the machine's bandwidth curve.",
                            "The bytes sent between each pair of ranks.", "The run time on the chosen machines.",
                            "A comparison of this recording with a second one."})
        tabs->setTabToolTip(tabs->addTab(qt(headingOf(static_cast<recording::View>(tabs->count())))), tip);
    auto* views = new QWidget;
    newColumn(views, {tabs, {newViewBody(store, true), 1}}, {}, 0);

    QObject::connect(tabs, &QTabBar::currentChanged, views, [&store](int index) {
        store.edit([&](ScheduleViewState& viewState) { viewState.program.view = static_cast<recording::View>(index); });
    });
    QObject::connect(&store, &ScheduleStore::changed, tabs, [&store, tabs] {
        const QSignalBlocker quiet(tabs);
        tabs->setCurrentIndex(static_cast<int>(store.viewState().program.view));
    });
    QObject::connect(&store, &ScheduleStore::answered, findings, [&store, findings] {
        if (const auto& analysis = store.answer().analysis)
            showHtml(*findings, findingsHtml(*analysis));
    });
    QSplitter* panes = addPanes(new QSplitter, {findings, views}, {380, 900});
    panes->setChildrenCollapsible(false);
    return panes;
}

} // namespace mpilens::schedule
