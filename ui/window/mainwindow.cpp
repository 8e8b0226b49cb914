#include "ui/window/mainwindow.h"

#include "ui/explore/curveplot.h"
#include "ui/explore/explorepage.h"
#include "ui/explore/launch/runform.h"
#include "ui/explore/launch/runpanel.h"
#include "ui/explore/runs/runlist.h"
#include "ui/explore/tabs/detailtabs.h"
#include "ui/explore/viewbar.h"
#include "ui/hosts/scriptdialog.h"
#include "ui/hosts/wherebox.h"
#include "ui/parts/theme.h"
#include "ui/plot/figurefile.h"
#include "ui/window/filemenu.h"

#include <QActionGroup>
#include <QClipboard>
#include <QDropEvent>
#include <QGuiApplication>
#include <QMenuBar>
#include <QMessageBox>
#include <QMimeData>
#include <QScreen>
#include <QSettings>

namespace mpilens
{

MainWindow::MainWindow() : m_explore(new ExplorePage)
{
    setWindowTitle("mpilens");
    setWindowIcon(QIcon(":/icons/mpilens.svg"));
    setAcceptDrops(true);
    setCentralWidget(m_explore);
    menuBar()->addMenu(new FileMenu(*m_explore, this));
    addEditMenu();
    addRunMenu();
    addViewMenu();
    addHelpMenu();
    constexpr int titleBarPixels = 30;
    if (!restoreGeometry(QSettings().value("geometry").toByteArray()))
        resize(QSize(1440, 900).boundedTo(screen()->availableSize() - QSize(0, titleBarPixels)));
}

void MainWindow::addEditMenu()
{
    QMenu* menu = m_explore->runList().menu();
    menuBar()->addMenu(menu);
    menu->addSeparator();
    m_explore->plot().addAction(menu->addAction("Copy &Figure", Qt::CTRL | Qt::SHIFT | Qt::Key_C, this, [this] {
        QGuiApplication::clipboard()->setImage(figureImage(m_explore->plot().figure(), {}, m_explore->plot().zoom()));
    }));
    menu->addAction("Copy T&able", &m_explore->tabs(), &DetailTabs::copyTable);
}

void MainWindow::addRunMenu()
{
    QMenu* menu = menuBar()->addMenu("&Run");
    menu->addAction("&Run", Qt::CTRL | Qt::Key_R, this, [this] { m_explore->runPanel().run(); });
    QAction* stop = menu->addAction("&Stop", Qt::CTRL | Qt::Key_Period, &m_explore->queue(), &RunQueue::stop);
    menu->addAction("&A/B Run…", &m_explore->runPanel(), &RunPanel::runAb);
    menu->addSeparator();
    RunForm& form = m_explore->runPanel().form();
    menu->addAction("&Hosts…", &form.where(), &WhereBox::editHosts);
    menu->addAction("Slurm &Batch Script…", this, [this, &form] { ScriptDialog(form.plan(), this).exec(); });
    QAction* leave = menu->addAction("&Leave Slurm Job Running", &m_explore->queue(), &RunQueue::detach);
    menu->addAction("Rea&ttach to Slurm Jobs", &m_explore->runPanel(), &RunPanel::reattach);
    connect(menu, &QMenu::aboutToShow, leave,
            [this, leave] { leave->setEnabled(m_explore->queue().followsBatchJob()); });
    stop->setEnabled(false);
    connect(&m_explore->queue(), &RunQueue::changed, stop,
            [this, stop] { stop->setEnabled(m_explore->queue().running()); });
}

void MainWindow::addViewMenu()
{
    QMenu* menu = menuBar()->addMenu("&View");
    menu->addMenu(m_explore->viewBar().plotsMenu());
    menu->addMenu(m_explore->viewBar().axesMenu());
    menu->addAction("Reset &Zoom", Qt::CTRL | Qt::Key_0, this, [this] { m_explore->plot().setZoom({}); });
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
    menu->addAction("Using the &Plot", this, [this] {
        QMessageBox::information(this, "Using the Plot",
                                 "Point at a marker to read every curve at that size.\n"
                                 "Click it to see its samples; Shift-click it to read differences from it.\n"
                                 "Drag or scroll to zoom; double-click or press Home to see all.\n"
                                 "Drag a break of the fit to move it.\n"
                                 "Right-click to add or remove a break, limit the fit, or exclude a point.");
    });
    menu->addAction("&About mpilens", this, [this] {
        QMessageBox::about(
            this, "About mpilens",
            "mpilens " MPILENS_VERSION "\nAn explorer for MPI performance.\n\n"
            "It draws with Qt Charts, so this program is under the GNU General Public License, version 3.");
    });
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event)
{
    if (std::ranges::any_of(event->mimeData()->urls(), &QUrl::isLocalFile))
        event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event)
{
    QStringList paths;
    for (const QUrl& url : event->mimeData()->urls())
        if (url.isLocalFile())
            paths << url.toLocalFile();
    m_explore->opener().open(paths);
}

void MainWindow::closeEvent(QCloseEvent* event)
{
    m_explore->queue().detach();
    QSettings().setValue("geometry", saveGeometry());
    QMainWindow::closeEvent(event);
}

} // namespace mpilens
