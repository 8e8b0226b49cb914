#include "ui/explore/explorepage.h"

#include "core/view/explore/resulttext.h"
#include "ui/explore/curveplot.h"
#include "ui/explore/figure/figurepanel.h"
#include "ui/explore/headline.h"
#include "ui/explore/launch/runform.h"
#include "ui/explore/launch/runpanel.h"
#include "ui/explore/pairs/pairspanel.h"
#include "ui/explore/runs/runlist.h"
#include "ui/explore/tabs/detailtabs.h"
#include "ui/explore/viewbar.h"
#include "ui/explore/welcome.h"
#include "ui/parts/notice.h"
#include "ui/parts/plaintext.h"
#include "ui/parts/widgets.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QPlainTextEdit>
#include <QStackedWidget>

#include <algorithm>

namespace mpilens
{
namespace
{

Notice* newFollowNotice(FollowedFiles& followed)
{
    auto* notice = new Notice("followNotice");
    QObject::connect(&followed, &FollowedFiles::messageChanged, notice,
                     [notice, &followed](const QString& message, bool outdated) {
                         if (outdated)
                             notice->say(message, "Stop following", [&followed] { followed.stopFollowingOutdated(); });
                         else
                             notice->inform(message);
                     });
    return notice;
}

} // namespace

ExplorePage::ExplorePage()
    : m_queue(std::chrono::milliseconds(400)), m_opener(new Opener(m_store, this)),
      m_runPanel(new RunPanel(m_store, m_queue)), m_runList(new RunList(m_store)), m_viewBar(new ViewBar(m_store)),
      m_plot(new CurvePlot(m_store)), m_tabs(new DetailTabs(m_store)), m_notice(new Notice("fileNotice"))
{
    addPanes(this, {buildSide(), buildResults()}, {290, 990});
    setChildrenCollapsible(false);
    setStretchFactor(1, 1);
    connect(m_opener, &Opener::finished, this,
            [this](int tried, const QStringList& problems, const QStringList& partlyRead) {
                reportProblems(tried, problems);
                reportPartlyRead(partlyRead);
            });
    // A file that was open already gives the list no new row to notice.
    connect(m_opener, &Opener::opened, this, [this](const QString& path) {
        if (const Entry* entry = currentEntry(); entry != nullptr && qt(entry->analysed->run.source) == path)
            m_runList->reveal(*m_store.workspace().current);
    });
    connect(m_runList, &RunList::ranksChosen, m_opener, &Opener::setRanks);
    connect(m_runList, &RunList::repeatWanted, this, [this] {
        if (const Entry* entry = currentEntry())
            m_runPanel->proposeAgain(entry->analysed->run, m_store.workspace().current->series);
    });
}

/// The widgets refer to the store, so they must go before it does.
ExplorePage::~ExplorePage()
{
    m_store.disconnect();
    while (count() > 0)
        delete widget(0);
}

QWidget* ExplorePage::buildSide()
{
    auto* side = new QWidget;
    auto* column = newColumn(side, {m_runPanel, {m_runList, 1}}, {}, 0);
    connect(m_runPanel, &RunPanel::roomWanted, this,
            [this, column](bool much) { column->setStretchFactor(m_runPanel, much ? 4 : 0); });
    return side;
}

QWidget* ExplorePage::buildResults()
{
    auto* headline = newHeadline(m_store, [this] { m_tabs->setCurrentIndex(DetailTabs::FindingsIndex); });
    auto* plotAndTabs = named(new QSplitter(Qt::Vertical), "plotAndTabs");
    auto* picture = new QStackedWidget;
    picture->addWidget(m_plot);
    m_pairs = new PairsPanel(m_store);
    picture->addWidget(m_pairs);
    addPanes(plotAndTabs, {picture, m_tabs}, {440, 170});
    plotAndTabs->setCollapsible(0, false);
    plotAndTabs->setStretchFactor(0, 4);
    plotAndTabs->setStretchFactor(1, 1);
    plotAndTabs->setHandleWidth(2);
    auto* results = new QWidget;
    auto* figurePanel = new FigurePanel(m_store);
    figurePanel->hide();
    newColumn(results, {headline, m_viewBar, {newRow(nullptr, {{plotAndTabs, 1}, figurePanel}, {}, 0), 1}}, {}, 0);
    connect(m_viewBar->figureAction(), &QAction::toggled, figurePanel, &QWidget::setVisible);
    connect(figurePanel, &FigurePanel::rangeTyped, m_plot, [this] { m_plot->setZoom({}); });

    const auto measure = [this] {
        m_runPanel->form().setPlan({defaultBenchmark().name});
        m_runPanel->run();
    };
    auto* stack = new QStackedWidget;
    stack->addWidget(newWelcome(measure, [this] { emit openWanted(); }, [this] { openExamples(); }));
    stack->addWidget(results);
    auto* whole = new QWidget;
    newColumn(whole, {stack}, {});
    m_notice->floatOver(whole);
    newFollowNotice(m_opener->followed())->floatOver(whole);

    connect(&m_store, &Store::changed, stack,
            [this, stack] { stack->setCurrentIndex(m_store.workspace().entries.empty() ? 0 : 1); });
    connect(&m_store, &Store::changed, picture, [this, picture, headline] {
        const bool mapped = m_pairs->wanted();
        if (mapped && picture->currentWidget() != m_pairs)
            m_tabs->setCurrentIndex(DetailTabs::FindingsIndex);
        picture->setCurrentIndex(mapped ? 1 : 0);
        const Workspace& workspace = m_store.workspace();
        const bool withoutCurves = mapped || (workspace.currentDataSet() != nullptr &&
                                              workspace.find(workspace.current->entry)->series.empty());
        if (withoutCurves && m_tabs->currentIndex() == DetailTabs::FitIndex)
            m_tabs->setCurrentIndex(DetailTabs::TableIndex);
        headline->setHidden(withoutCurves);
        m_viewBar->setHidden(withoutCurves);
        if (withoutCurves)
            m_viewBar->figureAction()->setChecked(false);
    });
    connect(&m_store, &Store::failed, m_notice,
            [this](const std::string& problem) { m_notice->say(sentence(problem)); });
    connect(m_tabs, &DetailTabs::roomWanted, this, [plotAndTabs] {
        const int height = std::max(plotAndTabs->sizes().back(), plotAndTabs->height() * 45 / 100);
        plotAndTabs->setSizes({plotAndTabs->height() - height, height});
    });
    connect(m_plot, &CurvePlot::sizeChosen, m_tabs, &DetailTabs::showSamples);
    connect(&m_store, &Store::changed, this, [this, had = std::optional<SeriesKey>()]() mutable {
        if (const auto& baseline = m_store.workspace().baseline; std::exchange(had, baseline) != baseline && baseline)
            m_tabs->setCurrentIndex(DetailTabs::CompareIndex);
    });
    return whole;
}

void ExplorePage::openExamples()
{
    m_opener->open({":/examples/tcp.mpilens", ":/examples/shared-memory.mpilens"});
}

void ExplorePage::reportPartlyRead(const QStringList& sources)
{
    const auto& entries = m_store.workspace().entries;
    const auto first = std::ranges::find_if(
        entries, [&](const Entry& entry) { return sources.contains(qt(entry.analysed->run.source)); });
    const auto parts = first == entries.end() ? std::vector<std::string>() : unreadPartsOf(first->analysed->run);
    if (parts.empty())
        return;
    QString message = sentence(first->title + " was read only in part: " + parts.front());
    if (!message.endsWith('.'))
        message += '.';
    if (parts.size() > 1)
        message += QString(" The log has %1 more such warnings.").arg(parts.size() - 1);
    if (sources.size() > 1)
        message += qt(" Parts are also missing from " + counted(sources.size() - 1, "other file.", "other files."));
    // Files that did not open at all keep the first place, and the button.
    if (!m_notice->message().isEmpty()) {
        m_notice->add(message);
        return;
    }
    m_notice->say(message, "Show the log", [this, id = first->id] {
        m_store.edit([id](Workspace& workspace) {
            if (workspace.find(id) != nullptr && (!workspace.current || workspace.current->entry != id))
                workspace.current = {id, 0};
        });
        m_tabs->setCurrentIndex(DetailTabs::LogIndex);
    });
}

void ExplorePage::reportProblems(int tried, const QStringList& problems)
{
    if (problems.size() <= 1) {
        m_notice->say(problems.value(0));
        return;
    }
    const auto showAll = [this, problems] {
        auto* dialog = new QDialog(window());
        dialog->setAttribute(Qt::WA_DeleteOnClose);
        dialog->setWindowTitle("Files Not Opened");
        auto* text = new QPlainTextEdit(problems.join("\n\n"));
        text->setReadOnly(true);
        newColumn(dialog, {text, newButtonBox(dialog, QDialogButtonBox::Close)});
        dialog->resize(720, 420);
        dialog->show();
    };
    m_notice->say(QString("%1 of %2 files could not be opened.").arg(problems.size()).arg(tried), "Show details",
                  showAll);
}

} // namespace mpilens
