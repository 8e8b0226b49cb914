#include "ui/explore/tabs/detailtabs.h"

#include "core/base/text.h"
#include "core/view/explore/arrivalfigure.h"
#include "core/view/explore/resulttext.h"
#include "core/view/explore/scalingview.h"
#include "core/view/kinds/datasetview.h"
#include "core/view/text/curvetables.h"
#include "ui/explore/tabs/samplestab.h"
#include "ui/parts/plaintext.h"
#include "ui/parts/texttableview.h"

#include <QEvent>
#include <QFontDatabase>
#include <QHeaderView>
#include <QPlainTextEdit>
#include <QTabBar>

namespace mpilens
{
namespace
{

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

DetailTab scalingTab()
{
    auto* view = new TextTableView("Scaling");
    return {view, [view](const Presentation& presentation) { view->setTable(scalingTable(presentation)); }};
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
        const Entry* entry = presentation.workspace.currentEntry();
        if (const QString text = entry != nullptr ? qt(logText(entry->analysed->run)) : ""; text != log->toPlainText())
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
             {findingsTab(store, [this] { refresh(); }), "Findings",
              "What looks wrong or notable about this series and its run, and what to try."},
             {pointsTab(), "Table", "The statistics of each size."},
             {samples, "Samples", "The individual timings of one size, as a histogram and in the order taken."},
             {compareTab(store), "Compare", "Whether the ticked curves are slower than a baseline."},
             {environmentTab(), "Environment", "Where and how this run was made."},
             {logTab(), "Log", "What the launcher printed, and the lines of the file that were not results."},
             {kernelsTab(store), "Kernels", "The kernels that redistribute a tensor, side by side."},
             {ioTab(), "I/O Summary", "Mean I/O rates, and how much they vary."},
             {arrivalsTab(store), "Arrivals", "When each rank entered and left a typical call."},
             {rankingTab(store), "Ranking", "Which of many comparable runs is the slow one."},
             {scalingTab(), "Scaling", "The time on each number of ranks, for each machine and size."}}) {
        m_tabs.push_back(tab);
        const int index = addTab(tab.widget, name);
        tabBar()->setTabData(index, name); // Workspaces store it. The caption may gain a count.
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
    return tabBar()->tabData(currentIndex()).toString();
}

void DetailTabs::showTab(const QString& name)
{
    for (int index = 0; index < count(); ++index)
        if (isTabVisible(index) && tabBar()->tabData(index) == name)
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
    const Entry* entry = presentation.workspace.currentEntry();
    const auto findings = m_tabs[FindingsIndex].count(presentation);
    setTabText(FindingsIndex, findings > 0 ? QString("Findings (%1)").arg(findings) : "Findings");
    const auto warnings = entry != nullptr ? entry->analysed->run.warnings.size() : 0;
    setTabText(LogIndex, warnings > 0 ? QString("Log (%1)").arg(warnings) : "Log");

    // A benchmark's own tab comes to the front when it appears.
    const auto& current = presentation.current;
    const Pattern pattern = current ? current->curve().series.traits.pattern : Pattern::Unknown;
    for (const auto& [index, wanted] :
         {std::pair{KernelsIndex, pattern == Pattern::Redistribution},
          {IoIndex, pattern == Pattern::FileIo},
          {ScalingIndex, presentation.sweeps.size() < presentation.shown.size() && !presentation.sweeps.empty()},
          {ArrivalsIndex, current && !sizesWithArrivals({&*current, 1}).empty()}}) {
        if (wanted == isTabVisible(index))
            continue;
        setTabVisible(index, wanted);
        if (wanted && currentIndex() != CompareIndex)
            setCurrentIndex(index);
        if (wanted && index != ScalingIndex)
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
