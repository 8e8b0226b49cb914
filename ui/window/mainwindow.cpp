#include "ui/window/mainwindow.h"

#include "core/launch/survey.h"
#include "core/view/explore/namedruns.h"
#include "ui/accept/acceptpage.h"
#include "ui/explore/curveplot.h"
#include "ui/explore/explorepage.h"
#include "ui/explore/launch/runform.h"
#include "ui/explore/launch/runpanel.h"
#include "ui/explore/runs/runlist.h"
#include "ui/explore/tabs/detailtabs.h"
#include "ui/explore/viewbar.h"
#include "ui/export/exportdialog.h"
#include "ui/hosts/hostcombobox.h"
#include "ui/hosts/scriptdialog.h"
#include "ui/learn/learnpage.h"
#include "ui/manual/manualwindow.h"
#include "ui/parts/notice.h"
#include "ui/parts/plaintext.h"
#include "ui/parts/screenfit.h"
#include "ui/parts/theme.h"
#include "ui/parts/widgets.h"
#include "ui/report/publish.h"
#include "ui/schedule/schedulepage.h"
#include "ui/trend/trendpage.h"
#include "ui/tune/tunepage.h"
#include "ui/window/filemenu.h"
#include "ui/window/quitquestions.h"
#include "ui/window/workspacedocument.h"

#include <QActionGroup>
#include <QClipboard>
#include <QDropEvent>
#include <QGuiApplication>
#include <QMenuBar>
#include <QMessageBox>
#include <QMimeData>
#include <QSettings>
#include <QStackedWidget>
#include <QTabBar>

namespace mpilens
{
namespace
{

/// The manual's page for each page of the window, by its file name in any folder of docs/.
const std::map<QString, QString> manualPages = {{"Explore", "window.md"}, {"Schedule", "schedules.md"},
                                                {"Learn", "teaching.md"}, {"Accept", "accepting.md"},
                                                {"Trend", "trends.md"},   {"Tune", "tuning.md"}};

QStringList localFilesIn(const QMimeData& data)
{
    QStringList paths;
    for (const QUrl& url : data.urls())
        if (url.isLocalFile())
            paths << url.toLocalFile();
    return paths;
}

} // namespace

MainWindow::MainWindow()
    : m_explore(new ExplorePage), m_pages(new QStackedWidget), m_pageTabs(named(new QTabBar, "pages", "Pages")),
      m_notice(new Notice("windowNotice"))
{
    setWindowTitle("mpilens");
    setWindowIcon(QIcon(":/icons/mpilens.svg"));
    setAcceptDrops(true);
    setCentralWidget(new QWidget);
    newColumn(centralWidget(), {scrolledIfNeeded(m_pages)}, {});
    setMinimumSize(560, 320);
    m_notice->floatOver(centralWidget());
    m_pageTabs->setDrawBase(false);
    connect(m_pageTabs, &QTabBar::currentChanged, m_pages, &QStackedWidget::setCurrentIndex);
    connect(m_pages, &QStackedWidget::currentChanged, this, [this](int front) {
        m_notice->hide();
        // Only the page in front decides whether scroll bars are needed.
        for (int index = 0; index < m_pages->count(); ++index) {
            const auto policy = index == front ? QSizePolicy::Preferred : QSizePolicy::Ignored;
            m_pages->widget(index)->setSizePolicy(policy, policy);
        }
    });
    addPage("Explore", m_explore);
    addOtherPages();
    addSitePages();
    menuBar()->setCornerWidget(m_pageTabs);
    m_document = new WorkspaceDocument(*this);
    m_quitQuestions = new QuitQuestions(*this);
    menuBar()->addMenu(new FileMenu(*this));
    addEditMenu();
    addRunMenu();
    addViewMenu();
    addHelpMenu();
    if (!restoreGeometry(QSettings().value("geometry").toByteArray()))
        resize(1440, 900);
    fitToScreen(*this);
}

void MainWindow::addPage(const QString& name, QWidget* page)
{
    page->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    const QKeySequence shortcut(QString("Ctrl+%1").arg(m_pages->addWidget(page) + 1));
    m_pageTabs->setTabToolTip(m_pageTabs->addTab(name), shortcut.toString(QKeySequence::NativeText));
    addAction(name, shortcut, this, [this, name] { showPage(name); });
}

QWidget& MainWindow::page() const
{
    return *m_pages->currentWidget();
}

QString MainWindow::pageName() const
{
    return m_pageTabs->tabText(m_pageTabs->currentIndex());
}

void MainWindow::showPage(const QString& name)
{
    for (int index = 0; index < m_pageTabs->count(); ++index)
        if (m_pageTabs->tabText(index) == name)
            m_pageTabs->setCurrentIndex(index);
}

void MainWindow::keepUpToDate(const std::function<void()>& update)
{
    update();
    connect(m_pages, &QStackedWidget::currentChanged, this, update);
    connect(&m_explore->store(), &Store::changed, this, update);
    connect(&m_schedule->store(), &schedule::ScheduleStore::answered, this, update);
}

void MainWindow::addOtherPages()
{
    const auto tickedRuns = [this] {
        std::vector<std::shared_ptr<const Run>> ticked;
        for (const Entry& entry : m_explore->store().workspace().entries) {
            const auto shown = std::ranges::count(entry.series, true, &SeriesState::shown);
            if (shown > 0 && shown == std::ssize(entry.series))
                ticked.emplace_back(entry.analysed, &entry.analysed->run);
            else if (shown > 0)
                ticked.push_back(std::make_shared<const Run>(namedRun(entry)));
        }
        return ticked;
    };
    m_schedule = new schedule::SchedulePage(tickedRuns);
    addPage("Schedule", m_schedule);
    m_learn = new learn::LearnPage(tickedRuns);
    addPage("Learn", m_learn);
    connect(m_learn, &learn::LearnPage::exploreWanted, &m_explore->opener(), &Opener::open);
    connect(&m_explore->opener(), &Opener::lessonFound, m_learn, &learn::LearnPage::openLessonFile);
    connect(&m_explore->opener(), &Opener::submissionFound, m_learn, &learn::LearnPage::openSubmission);
    connect(m_learn, &learn::LearnPage::fileOpened, this, [this] { showPage("Learn"); });
    connect(&m_explore->opener(), &Opener::scheduleFileFound, this,
            [this](const QString& path, const std::string& piped) {
                if (piped.empty())
                    m_schedule->store().open(path.toStdString());
                else
                    m_schedule->store().openText(path.toStdString(), piped);
                showPage("Schedule");
            });
    connect(&m_explore->opener(), &Opener::finished, this, [this] {
        m_notice->hide();
        showPage("Explore");
    });
}

void MainWindow::addSitePages()
{
    m_accept = new AcceptPage(m_explore->queue());
    addPage("Accept", m_accept);
    connect(m_accept, &AcceptPage::exploreWanted, &m_explore->opener(), &Opener::open);
    m_explore->runPanel().otherPagesObserver = [this](const Work& work) {
        QTimer::singleShot(0, this, [this, name = work.tuning ? "Tune" : "Accept"] { showPage(name); });
        return work.tuning ? m_tune->observerFor(work) : m_accept->observerFor(work);
    };
    // The remedies are buttons of the run panel.
    connect(&m_explore->queue(), &RunController::failed, this, [this](const Failure& failure) {
        if ((&page() == m_accept || &page() == m_tune) && failure.remedy != Failure::None)
            showPage("Explore");
    });
    m_trend = new TrendPage(m_explore->store());
    addPage("Trend", m_trend);
    connect(m_trend, &TrendPage::exploreWanted, &m_explore->opener(), &Opener::open);
    connect(m_trend, &TrendPage::compared, this, [this] { showPage("Explore"); });
    m_tune = new TunePage(m_explore->queue());
    addPage("Tune", m_tune);
    connect(m_tune, &TunePage::exploreWanted, &m_explore->opener(), &Opener::open);
}

void MainWindow::addEditMenu()
{
    QMenu* menu = m_explore->runList().menu();
    menuBar()->addMenu(menu);
    menu->addSeparator();
    // A text field that has the focus takes the shortcut for itself.
    menu->addAction("Past&e", QKeySequence::Paste, this, &MainWindow::paste);
    m_explore->plot().addAction(menu->addAction("Copy &Figure", Qt::CTRL | Qt::SHIFT | Qt::Key_C, this, [this] {
        if (const TitledDrawing drawing = visibleDrawing(page()))
            QGuiApplication::clipboard()->setImage(imageOf(drawing(""), lastExportPage()));
        else
            m_notice->say("This page shows no figure yet. Open or measure something first.");
    }));
    menu->addAction("Copy T&able", Qt::CTRL | Qt::SHIFT | Qt::Key_T, this, [this] {
        if (copyVisibleTable(page()))
            return;
        if (&page() == m_explore)
            m_explore->tabs().setCurrentIndex(DetailTabs::TableIndex);
        if (!copyVisibleTable(page()))
            m_notice->say("This page shows no table to copy.");
    });
}

void MainWindow::paste()
{
    const QMimeData* copied = QGuiApplication::clipboard()->mimeData();
    const QStringList files = copied != nullptr ? localFilesIn(*copied) : QStringList();
    const QString text = copied != nullptr ? copied->text() : QString();
    m_notice->say({});
    if (!files.isEmpty())
        m_explore->opener().open(files);
    else if (text.trimmed().isEmpty())
        m_notice->say(
            "The clipboard holds no text and no files. Copy a benchmark's output or a table, and paste again.");
    else
        m_explore->opener().openPasted(text.toStdString());
}

void MainWindow::runPage()
{
    if (&page() == m_accept) {
        m_accept->start();
    } else if (&page() == m_tune) {
        m_tune->start();
    } else {
        showPage("Explore");
        m_explore->runPanel().run();
    }
}

void MainWindow::addRunMenu()
{
    QMenu* menu = menuBar()->addMenu("&Run");
    menu->addAction("&Run", Qt::CTRL | Qt::Key_R, this, &MainWindow::runPage);
    QAction* stop = menu->addAction("&Stop", Qt::CTRL | Qt::Key_Period, &m_explore->queue(), &RunController::stop);
    QAction* ab = menu->addAction("&A/B Run…", &m_explore->runPanel(), &RunPanel::runAb);
    addSurvey(*menu);
    menu->addAction("Record a &Program…", this, [this] {
        showPage("Schedule");
        m_schedule->offerRecording();
    });
    menu->addSeparator();
    RunForm& form = m_explore->runPanel().form();
    menu->addAction("&Hosts…", &form.where(), &HostComboBox::editHosts);
    QAction* script =
        menu->addAction("Slurm &Batch Script…", this, [this, &form] { showBatchScript(form.plan(), this); });
    QAction* leave = menu->addAction("&Leave Slurm Job Running", &m_explore->queue(), &RunController::detach);
    QAction* reattach =
        menu->addAction("Rea&ttach to Slurm Jobs", &m_explore->runPanel(), &RunPanel::reattachOrExplain);
    connect(menu, &QMenu::aboutToShow, leave,
            [this, leave] { leave->setEnabled(m_explore->queue().followsBatchJob()); });
    connect(menu, &QMenu::triggered, this, [this, ab, script, reattach](const QAction* action) {
        if (action == ab || action == script || action == reattach)
            showPage("Explore");
    });
    stop->setEnabled(false);
    connect(&m_explore->queue(), &RunController::changed, stop,
            [this, stop] { stop->setEnabled(m_explore->queue().running()); });
}

void MainWindow::addSurvey(QMenu& menu)
{
    RunPanel& panel = m_explore->runPanel();
    QAction* action = menu.addAction("Sur&vey…", this, [this, &panel] {
        const std::string path = askWhereToSave(this, "Save the Survey's Report",
                                                "Web page (*.html);;PDF document (*.pdf)", qt(surveyName()));
        if (path.empty() || !m_notice->attempt([&] { mediumFor(path); }))
            return;
        showPage("Explore");
        panel.survey(path);
    });
    action->setToolTip(
        "Runs a standard set of benchmarks on the host chosen in the form, for about a minute, and writes a report.");
    menu.setToolTipsVisible(true);
    connect(&panel, &RunPanel::surveyed, this, [this](const Workspace& runs, const std::string& path) {
        writeReportLater(this, {.workspace = runs}, path, [this, path](const std::string& problem) {
            if (problem.empty())
                m_notice->tellOfFile(qt(path));
            else
                m_notice->say(sentence(problem));
        });
    });
}

std::vector<std::string> MainWindow::openFiles() const
{
    auto files =
        ReportRequest{.workspace = m_explore->store().workspace(), .schedule = m_schedule->store().viewState()}.files();
    files.push_back(m_document->path().toStdString());
    for (const auto& more : {m_accept->openFiles(), m_trend->openFiles()})
        files.insert(files.end(), more.begin(), more.end());
    return files;
}

void MainWindow::addViewMenu()
{
    QMenu* menu = menuBar()->addMenu("&View");
    menu->addActions(actions());
    menu->addSeparator();
    for (QMenu* part : {m_explore->viewBar().plotsMenu(), m_explore->viewBar().axesMenu()})
        keepUpToDate([this, entry = menu->addMenu(part)] { entry->setEnabled(&page() == m_explore); });
    menu->addAction(m_explore->runPanel().showFormAction());
    keepUpToDate([this] { m_explore->runPanel().showFormAction()->setEnabled(&page() == m_explore); });
    menu->addAction("Reset &Zoom", Qt::CTRL | Qt::Key_0, this, [this] {
        if (FigureView* plot = visiblePlot(page()))
            plot->setZoom({});
    });
    menu->addSeparator();
    auto* themes = new QActionGroup(menu);
    for (const auto& [name, theme] :
         {std::pair{"&System Colours", Theme::System}, {"&Light", Theme::Light}, {"&Dark", Theme::Dark}}) {
        QAction* action = themes->addAction(menu->addAction(name, this, [chosen = theme] { chooseTheme(chosen); }));
        action->setCheckable(true);
        action->setChecked(theme == chosenTheme());
    }
}

void MainWindow::addHelpMenu()
{
    QMenu* menu = menuBar()->addMenu("&Help");
    menu->addAction("&Manual", this, [this] { showManual("README.md"); });
    menu->addAction("&Help for This Page", Qt::Key_F1, this, [this] { showManual(manualPages.at(pageName())); });
    menu->addAction("Using the &Plot", this, [this] {
        QMessageBox::information(
            this, "Using the Plot",
            "Point at a marker to read every curve at that size.\nClick it to see its samples; Shift-click it to read "
            "differences from it.\nDrag or scroll to zoom; double-click or press Home to reset the zoom.\nDrag a break "
            "of the fit to move it.\nRight-click to add or remove a break, limit the fit, or exclude a point.");
    });
    menu->addAction("&About mpilens", this, [this] {
        QMessageBox::about(
            this, "About mpilens",
            "mpilens " MPILENS_VERSION "\nAn explorer for MPI performance.\n\n"
            "It draws with Qt Charts, so this program is under the GNU General Public License, version 3.");
    });
}

void MainWindow::showManual(const QString& page)
{
    if (m_manual == nullptr)
        m_manual = new ManualWindow(this);
    m_manual->showPage(page);
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event)
{
    if (std::ranges::any_of(event->mimeData()->urls(), &QUrl::isLocalFile))
        event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event)
{
    const QStringList files = localFilesIn(*event->mimeData());
    if (&page() == m_trend)
        m_trend->open(transformed(files, &QString::toStdString));
    else
        m_explore->opener().open(files);
}

void MainWindow::closeEvent(QCloseEvent* event)
{
    if (m_quitQuestions->askNext()) {
        event->ignore();
        return;
    }
    m_document->saveAsLastWorkspace();
    m_explore->queue().detach();
    m_schedule->runs().stop();
    QSettings().setValue("geometry", saveGeometry());
    QMainWindow::closeEvent(event);
}

} // namespace mpilens
