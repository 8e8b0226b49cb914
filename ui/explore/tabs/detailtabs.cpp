#include "ui/explore/tabs/detailtabs.h"

#include "core/base/text.h"
#include "core/view/explore/resulttext.h"
#include "core/view/kinds/datasetview.h"
#include "core/view/text/curvetables.h"
#include "ui/explore/tabs/samplestab.h"
#include "ui/parts/plaintext.h"
#include "ui/parts/texttableview.h"

#include <QEvent>
#include <QFontDatabase>
#include <QHeaderView>
#include <QPlainTextEdit>

#include <fmt/format.h>

namespace mpilens
{
namespace
{

/// Of the launch that measured the current series.
TextTable currentEnvironment(const Presentation& presentation)
{
    const Entry* entry = currentEntryOf(presentation.workspace);
    if (!presentation.current)
        return entry != nullptr ? environmentTable(*entry, 0) : TextTable();
    int launch = 0;
    for (const Summary& point : presentation.current->curve().points)
        if (!point.launchMedians.empty())
            launch = point.launchMedians.begin()->first;
    TextTable table = environmentTable(*entry, launch);
    table.insert(table.begin() + 1, {"Time is", describe(presentation.current->curve().series.traits)});
    return table;
}

QString logText(const Run& run)
{
    constexpr std::size_t mostLines = 5000;
    auto lines = run.warnings;
    for (const Launch& launch : run.launches)
        if (!launch.message.empty())
            lines.push_back(launch.message);
    lines.insert(lines.end(), run.log.begin(), run.log.begin() + std::ptrdiff_t(std::min(run.log.size(), mostLines)));
    if (run.log.size() > mostLines)
        lines.push_back(fmt::format("… and {} more lines, which are in the file.", run.log.size() - mostLines));
    return qt(joined(lines, "\n"));
}

DetailTab pointsTab()
{
    auto* view = new TextTableView("Table");
    const auto display = [view](const Presentation& presentation) {
        if (presentation.current)
            view->setTable(pointTable(presentation.current->curve(), true));
        else if (const DataSet* dataSet = presentation.workspace.currentDataSet())
            view->setTable(viewOf(*dataSet)->table());
        else
            view->setTable({});
    };
    return {view, display};
}

DetailTab environmentTab()
{
    auto* view = new TextTableView("Environment");
    view->horizontalHeader()->hide();
    view->horizontalHeader()->setStretchLastSection(true);
    return {view, [view](const Presentation& presentation) { view->setTable(currentEnvironment(presentation), 2); }};
}

DetailTab logTab()
{
    auto* log = new QPlainTextEdit;
    log->setReadOnly(true);
    log->setFrameShape(QFrame::NoFrame);
    log->setLineWrapMode(QPlainTextEdit::NoWrap);
    log->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    log->setAccessibleName("Log");
    log->setPlaceholderText("The launcher printed nothing, and every line was understood.");
    const auto display = [log](const Presentation& presentation) {
        const Entry* entry = currentEntryOf(presentation.workspace);
        if (const QString text = entry != nullptr ? logText(entry->analysed->run) : ""; text != log->toPlainText())
            log->setPlainText(text);
    };
    return {log, display};
}

} // namespace

DetailTabs::DetailTabs(Store& store) : m_store(store), m_samples(new SamplesTab)
{
    const DetailTab samples{m_samples, std::bind_front(&SamplesTab::display, m_samples)};
    for (const auto& [tab, name, tip] : std::initializer_list<std::tuple<DetailTab, const char*, const char*>>{
             {fitTab(), "Fit", "The model: time = latency + size / bandwidth, for each piece of the curve."},
             {findingsTab(store), "Findings", "What looks wrong or notable about this run, and what to try."},
             {pointsTab(), "Table", "The statistics of each size."},
             {samples, "Samples", "The single timings of one size, as a histogram and in the order taken."},
             {compareTab(store), "Compare", "Whether the ticked curves are slower than a baseline."},
             {environmentTab(), "Environment", "Where and how this run was made."},
             {logTab(), "Log", "What the launcher printed, and the lines of the file that were not results."},
             {kernelsTab(store), "Kernels", "The ways to redistribute a tensor, side by side."},
             {ioTab(), "I/O Summary", "Mean rates, and how steady they are."},
             {rankingTab(store), "Ranking", "Which of many comparable runs is the slow one."}}) {
        m_tabs.push_back(tab);
        const int index = addTab(tab.widget, name);
        setTabToolTip(index, tip);
        setTabVisible(index, index < KernelsIndex);
    }
    connect(&store, &Store::presented, this, &DetailTabs::refresh);
    connect(this, &QTabWidget::currentChanged, this, &DetailTabs::refresh);
}

void DetailTabs::showSamples(Bytes bytes)
{
    setCurrentIndex(SamplesIndex);
    m_samples->choose(bytes);
}

QString DetailTabs::tabName() const
{
    return tabText(currentIndex()).section(" (", 0, 0);
}

void DetailTabs::showTab(const QString& name)
{
    for (int index = 0; index < count(); ++index)
        if (isTabVisible(index) && tabText(index).section(" (", 0, 0) == name)
            setCurrentIndex(index);
}

void DetailTabs::changeEvent(QEvent* event)
{
    QTabWidget::changeEvent(event);
    if (event->type() == QEvent::PaletteChange)
        QMetaObject::invokeMethod(this, &DetailTabs::refresh, Qt::QueuedConnection);
}

void DetailTabs::refresh()
{
    const Presentation& presentation = m_store.presentation();
    const Entry* entry = currentEntryOf(presentation.workspace);
    const auto findings = findingsOf(presentation).size();
    setTabText(FindingsIndex, findings > 0 ? QString("Findings (%1)").arg(findings) : "Findings");
    const auto warnings = entry != nullptr ? entry->analysed->run.warnings.size() : 0;
    setTabText(LogIndex, warnings > 0 ? QString("Log (%1)").arg(warnings) : "Log");

    // A benchmark's own tab comes to the front when it appears.
    for (const auto& [index, pattern] :
         {std::pair{KernelsIndex, Pattern::Redistribution}, {IoIndex, Pattern::FileIo}}) {
        const bool wanted = presentation.current && presentation.current->curve().series.traits.pattern == pattern;
        if (wanted == isTabVisible(index))
            continue;
        setTabVisible(index, wanted);
        if (wanted && currentIndex() != CompareIndex)
            setCurrentIndex(index);
        if (wanted)
            emit roomWanted();
    }

    // The ranking comes forward once, when a run stands out.
    const bool odd = !presentation.ranking.empty() && presentation.ranking.front().curveRank.standsOut;
    if (isTabVisible(RankingIndex) == presentation.ranking.empty())
        setTabVisible(RankingIndex, !presentation.ranking.empty());
    if (!std::exchange(m_hadOddRun, odd) && odd && currentIndex() == FitIndex)
        setCurrentIndex(RankingIndex);

    m_tabs[currentIndex()].display(presentation);
}

} // namespace mpilens
