#include "ui/explore/tabs/detailtabs.h"

#include "core/base/text.h"
#include "core/view/explore/resulttext.h"
#include "core/view/kinds/datasetview.h"
#include "core/view/text/curvetables.h"
#include "ui/explore/tabs/comparetab.h"
#include "ui/explore/tabs/findingstab.h"
#include "ui/explore/tabs/fittab.h"
#include "ui/explore/tabs/iotab.h"
#include "ui/explore/tabs/kernelstab.h"
#include "ui/explore/tabs/rankingtab.h"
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
TextTable currentEnvironment(const Entry& entry, const Presentation& presentation)
{
    if (!presentation.current)
        return environmentTable(entry, 0);
    int launch = 0;
    for (const Summary& point : presentation.current->curve().points)
        if (!point.launchMedians.empty())
            launch = point.launchMedians.begin()->first;
    TextTable table = environmentTable(entry, launch);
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

} // namespace

DetailTabs::DetailTabs(Store& store, QWidget* parent)
    : QTabWidget(parent), m_store(store), m_fit(new FitTab), m_findings(new FindingsTab(store)),
      m_table(new TextTableView("Table")), m_samples(new SamplesTab), m_compare(new CompareTab(store)),
      m_environment(new TextTableView("Environment")), m_log(new QPlainTextEdit), m_kernels(new KernelsTab),
      m_io(new IoTab), m_ranking(new RankingTab(store))
{
    m_environment->horizontalHeader()->hide();
    m_environment->horizontalHeader()->setStretchLastSection(true);
    m_log->setReadOnly(true);
    m_log->setFrameShape(QFrame::NoFrame);
    m_log->setLineWrapMode(QPlainTextEdit::NoWrap);
    m_log->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    m_log->setAccessibleName("Log");
    m_log->setPlaceholderText("The launcher printed nothing, and every line was understood.");
    for (const auto& [tab, name, tip] : std::initializer_list<std::tuple<QWidget*, const char*, const char*>>{
             {m_fit, "Fit", "The model: time = latency + size / bandwidth, for each piece of the curve."},
             {m_findings, "Findings", "What looks wrong or notable about this run, and what to try."},
             {m_table, "Table", "The statistics of each size."},
             {m_samples, "Samples", "The single timings of one size, as a histogram and in the order taken."},
             {m_compare, "Compare", "Whether the ticked curves are slower than a baseline."},
             {m_environment, "Environment", "Where and how this run was made."},
             {m_log, "Log", "What the launcher printed, and the lines of the file that were not results."},
             {m_kernels, "Kernels", "The ways to redistribute a tensor, side by side."},
             {m_io, "I/O Summary", "Mean rates, and how steady they are."},
             {m_ranking, "Ranking", "Which of many comparable runs is the slow one."}}) {
        const int index = addTab(tab, name);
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
    const auto& key = presentation.workspace.current;
    const Entry* entry = key ? presentation.workspace.find(key->entry) : nullptr;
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

    switch (currentIndex()) {
    case RankingIndex:
        m_ranking->display(presentation);
        break;
    case KernelsIndex:
        m_kernels->display(presentation);
        break;
    case IoIndex:
        m_io->display(presentation);
        break;
    case FitIndex:
        m_fit->display(presentation);
        break;
    case FindingsIndex:
        m_findings->display(presentation);
        break;
    case TableIndex:
        if (presentation.current)
            m_table->setTable(pointTable(presentation.current->curve(), true));
        else if (const DataSet* dataSet = presentation.workspace.currentDataSet())
            m_table->setTable(viewOf(*dataSet)->table());
        else
            m_table->setTable({});
        break;
    case SamplesIndex:
        m_samples->display(presentation);
        break;
    case CompareIndex:
        m_compare->display(presentation);
        break;
    case EnvironmentIndex:
        m_environment->setTable(entry != nullptr ? currentEnvironment(*entry, presentation) : TextTable(), 2);
        break;
    default:
        if (const QString text = entry != nullptr ? logText(entry->analysed->run) : QString();
            text != m_log->toPlainText())
            m_log->setPlainText(text);
    }
}

} // namespace mpilens
