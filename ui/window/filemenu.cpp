#include "ui/window/filemenu.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/formats/export.h"
#include "core/formats/gzip.h"
#include "core/formats/open.h"
#include "core/formats/table/guess.h"
#include "core/formats/writefile.h"
#include "core/view/explore/namedruns.h"
#include "core/view/figure/figuretable.h"
#include "ui/explore/curveplot.h"
#include "ui/explore/explorepage.h"
#include "ui/explore/launch/runpanel.h"
#include "ui/explore/runs/historydialog.h"
#include "ui/export/exportdialog.h"
#include "ui/parts/notice.h"
#include "ui/parts/plaintext.h"
#include "ui/parts/savedialog.h"
#include "ui/report/reportdialog.h"
#include "ui/schedule/schedulepage.h"
#include "ui/window/mainwindow.h"
#include "ui/window/workspacedocument.h"

#include <QApplication>
#include <QFileDialog>
#include <QKeyEvent>
#include <QSettings>
#include <QTimer>

namespace mpilens
{
namespace
{

constexpr int mostRecent = 12;
constexpr QKeyCombination exportKeys = Qt::CTRL | Qt::Key_E;

} // namespace

FileMenu::FileMenu(MainWindow& window) : QMenu("&File", &window), m_window(window), m_page(window.explore())
{
    addOpening();
    addSeparator();
    addWriting();
    addSeparator();
    addAction("&Quit", Qt::CTRL | Qt::Key_Q, &window, &QWidget::close)->setShortcutContext(Qt::ApplicationShortcut);
    listRecent();
    connect(&m_page, &ExplorePage::openWanted, this, &FileMenu::chooseFiles);
    connect(&window.schedulePage(), &schedule::SchedulePage::figureExportWanted, this, &FileMenu::exportFigure);
    connect(&m_page.opener(), &Opener::opened, this, &FileMenu::remember);
    connect(&m_page.queue(), &RunController::saved, this, &FileMenu::remember);
    connect(&window.document(), &WorkspaceDocument::used, this, &FileMenu::remember);
    connect(this, &QMenu::aboutToShow, this, &FileMenu::listRecent);
    qApp->installEventFilter(this);
}

/// A text field claims Ctrl+E for "end of line", but a figure is usually exported just after typing into one.
bool FileMenu::eventFilter(QObject* watched, QEvent* event)
{
    return event->type() == QEvent::ShortcutOverride && watched->isWidgetType() &&
           static_cast<QWidget*>(watched)->window() == &m_window &&
           static_cast<QKeyEvent*>(event)->keyCombination() == exportKeys;
}

void FileMenu::addOpening()
{
    addAction("&Open…", QKeySequence::Open, this, &FileMenu::chooseFiles);
    addAction("Open &Folder…", Qt::CTRL | Qt::SHIFT | Qt::Key_O, this, &FileMenu::chooseFolder);
    m_recent = addMenu("Open &Recent");
    addAction("Open E&xample", &m_page, &ExplorePage::openExamples);
    addAction("&History…", Qt::CTRL | Qt::Key_H, this, &FileMenu::showHistory);
    addAction("Reope&n Last Workspace", this, [this] {
        m_window.document().open(WorkspaceDocument::lastPath());
    })->setEnabled(QFile::exists(WorkspaceDocument::lastPath()));
    addSeparator();
    QAction* follow = addAction("Fo&llow as It Grows", this, [this](bool on) {
        m_page.store().edit([&](Workspace& workspace) { workspace.find(workspace.current->entry)->follows = on; });
    });
    follow->setCheckable(true);
    QAction* columns =
        addAction("Table &Columns…", this, [this] { m_page.opener().reviewTable(m_page.currentEntry()->id); });
    m_window.keepUpToDate([=, this] {
        const Entry* entry = &m_window.page() == &m_page ? m_page.currentEntry() : nullptr;
        const bool atRest = entry != nullptr && !entry->live;
        follow->setEnabled(atRest && entry->analysed->run.source.starts_with('/'));
        follow->setChecked(atRest && entry->follows);
        columns->setEnabled(atRest && entry->analysed->run.tool == tableTool);
    });
}

void FileMenu::addWriting()
{
    addAction("&Save Workspace", QKeySequence::Save, &m_window.document(), &WorkspaceDocument::save);
    addAction("Save &Workspace As…", Qt::CTRL | Qt::SHIFT | Qt::Key_S, &m_window.document(),
              &WorkspaceDocument::saveAs);
    QAction* save = addAction("Save Run &As…", this, &FileMenu::saveRunAs);
    addSeparator();
    m_page.plot().addAction(addAction("&Export Figure…", exportKeys, this, &FileMenu::exportFigure));
    QAction* numbers = addAction("Export &Data…", Qt::CTRL | Qt::SHIFT | Qt::Key_E, this, &FileMenu::exportData);
    QAction* report = addAction("Re&port…", Qt::CTRL | Qt::Key_P, this, &FileMenu::makeReport);
    m_window.keepUpToDate([=, this] {
        const Workspace& workspace = m_page.store().workspace();
        const Entry* entry = &m_window.page() == &m_page ? m_page.currentEntry() : nullptr;
        const bool hasSchedule = !m_window.schedulePage().store().answer().viewState.isEmpty();
        save->setEnabled(entry != nullptr && !entry->live && entry->analysed->run.source != "-");
        numbers->setEnabled(entry != nullptr ? !workspace.shownKeys().empty() || !entry->analysed->run.dataSets.empty()
                                             : hasSchedule && &m_window.page() == &m_window.schedulePage());
        report->setEnabled(!workspace.entries.empty() || hasSchedule);
    });
}

void FileMenu::showHistory()
{
    auto* dialog = new HistoryDialog(&m_window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &HistoryDialog::openWanted, &m_page.opener(), &Opener::open);
    connect(dialog, &HistoryDialog::repeatWanted, this, [this](const QString& path) {
        m_window.showPage("Explore");
        inBackground(
            this, [path] { return openRun(path.toStdString()); },
            [this](const Run& run) { m_page.runPanel().proposeAgain(run); },
            [this](const std::string& problem) { m_window.notice().say(sentence(problem)); });
    });
    dialog->open();
}

void FileMenu::chooseFiles()
{
    m_page.opener().open(QFileDialog::getOpenFileNames(parentWidget(), "Open", {},
                                                       "Results, recordings, schedules and workspaces (*);;mpilens "
                                                       "runs (*.mpilens *.mpilens.gz);;Workspaces (*.mpiws)"));
}

void FileMenu::chooseFolder()
{
    if (const QString folder = QFileDialog::getExistingDirectory(parentWidget(), "Open a Folder of Results");
        !folder.isEmpty())
        m_page.opener().open({folder});
}

void FileMenu::writeTo(const QString& title, const QString& filters,
                       const std::function<void(const std::string&)>& write)
{
    if (const std::string path = askWhereToSave(&m_window, title, filters); !path.empty())
        m_window.notice().attempt([&] { write(path); });
}

void FileMenu::saveRunAs()
{
    const Entry entry = *m_page.currentEntry();
    writeTo("Save Run As", entry.analysed->run.launches.empty() ? "All files (*)" : "mpilens run (*.mpilens)",
            [&](const std::string& path) {
                QFile source(qt(entry.analysed->run.source));
                if (!source.open(QIODevice::ReadOnly))
                    throw InputError("{}: {}. Export Data can still save its numbers.", entry.analysed->run.source,
                                     source.errorString().toStdString());
                const std::string bytes = source.readAll().toStdString();
                const bool unpacks = isGzip(bytes) && extensionOf(path) != ".gz";
                writeFile(path, unpacks ? loadText(entry.analysed->run.source) : bytes);
                auto moved = std::make_shared<AnalysedRun>(*entry.analysed);
                moved->run.source = path;
                m_page.store().edit([&](Workspace& workspace) {
                    workspace.update(entry.id, moved);
                    if (Entry* saved = workspace.find(entry.id))
                        saved->title = QFileInfo(qt(path)).completeBaseName().toStdString();
                });
                remember(qt(path));
            });
}

void FileMenu::exportFigure()
{
    const TitledDrawing drawing = visibleDrawing(m_window.page());
    if (!drawing) {
        m_window.notice().say("This page shows no figure yet. Open or measure something first.");
        return;
    }
    const CurvePlot& plot = m_page.plot();
    if (visiblePlot(m_window.page()) != &plot) {
        showExportDialog(drawing, {.page = lastExportPage()}, &m_window);
        return;
    }
    // The workspace keeps the main plot's title and page, so that `mpilens plot` makes the same file.
    const FigureSettings settings = m_page.store().workspace().view.figure;
    const auto retitled = [figure = plot.figure(), zoom = plot.zoom()](const std::string& title) {
        Figure titled = figure;
        titled.title = title;
        return drawingOf(std::move(titled), zoom);
    };
    if (const auto chosen =
            showExportDialog(retitled, {settings.title, settings.page.value_or(lastExportPage())}, &m_window))
        m_page.store().edit([&](Workspace& workspace) {
            workspace.view.figure.title = chosen->title;
            workspace.view.figure.page = chosen->page;
        });
}

void FileMenu::makeReport()
{
    const ReportRequest all{.workspace = m_page.store().workspace(),
                            .schedule = m_window.schedulePage().store().viewState()};
    if (const std::string path = askAndWriteReport(all, &m_window); !path.empty())
        m_window.notice().tellOfFile(qt(path));
}

void FileMenu::exportData()
{
    if (&m_window.page() == &m_window.schedulePage()) {
        m_window.schedulePage().exportTable(askWhereToSave(&m_window, "Export Table", "CSV (*.csv)"), false);
        return;
    }
    const QString inColumns = "CSV with a column for each curve, as plotted (*.csv)";
    QString filter;
    const std::string path = askWhereToSave(&m_window, "Export Data",
                                            "CSV with a row for each point (*.csv);;" + inColumns +
                                                ";;JSON (*.json);;OSU's layout (*.osu);;mpptest's layout (*.gpl)",
                                            {}, &filter);
    if (path.empty())
        return;
    m_window.notice().attempt([&] {
        if (filter == inColumns) {
            writeFile(path, columnsCsv(m_page.store().presentation().figure));
            return;
        }
        const auto runs = namedRuns(m_page.store().workspace());
        writeFile(path, exportText(runs, exportFormatFor(path)));
        if (const std::string loss = exportLoss(runs, exportFormatFor(path)); !loss.empty())
            m_window.notice().say(qt(loss));
    });
}

void FileMenu::remember(const QString& path)
{
    if (!path.startsWith('/'))
        return;
    // Settings go to the disk at once, which is too slow to do for each of a hundred files.
    if (m_justUsed.isEmpty())
        QTimer::singleShot(0, this, [this] {
            QSettings settings;
            QStringList recent = std::exchange(m_justUsed, {}) + settings.value("recent").toStringList();
            recent.removeDuplicates();
            settings.setValue("recent", recent.mid(0, mostRecent));
            listRecent();
        });
    m_justUsed.prepend(path);
}

void FileMenu::listRecent()
{
    m_recent->clear();
    for (const QString& path : QSettings().value("recent").toStringList())
        m_recent->addAction(plainCaption(path), this, [this, path] { m_page.opener().open({path}); });
    m_recent->setEnabled(!m_recent->isEmpty());
}

} // namespace mpilens
