#include "ui/window/workspacedocument.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/launch/history.h"
#include "ui/explore/curveplot.h"
#include "ui/explore/explorepage.h"
#include "ui/explore/launch/runform.h"
#include "ui/explore/launch/runpanel.h"
#include "ui/explore/pairs/pairspanel.h"
#include "ui/explore/runs/runlist.h"
#include "ui/explore/tabs/detailtabs.h"
#include "ui/parts/notice.h"
#include "ui/parts/plaintext.h"
#include "ui/parts/savedialog.h"
#include "ui/parts/sourcetext.h"
#include "ui/schedule/schedulepage.h"
#include "ui/window/mainwindow.h"

#include <QDir>

namespace mpilens
{

WorkspaceDocument::WorkspaceDocument(MainWindow& window) : QObject(&window), m_window(window)
{
    connect(&window.explore().opener(), &Opener::workspaceFound, this, &WorkspaceDocument::open);
}

QString WorkspaceDocument::lastPath()
{
    return qt(dataPath("last.mpiws"));
}

Snapshot WorkspaceDocument::snapshot() const
{
    ExplorePage& page = m_window.explore();
    const Plan form = page.runPanel().form().plan();
    SavedWindow window{.page = m_window.pageName().toStdString(),
                       .tab = page.tabs().tabName().toStdString(),
                       .filter = page.runList().filter().toStdString(),
                       .form = {form.benchmark, withoutSecrets(form.userOptions)},
                       .pairFigure = page.pairs().metricAndOrder().first,
                       .pairOrder = page.pairs().metricAndOrder().second};
    const Zoom& zoom = page.plot().zoom();
    if (zoom.x)
        window.zoom.push_back({std::nullopt, *zoom.x});
    for (const auto& [panel, range] : zoom.y)
        window.zoom.push_back({static_cast<int>(panel), range});
    return {page.store().workspace(), m_window.schedulePage().store().viewState(), window, m_unopened};
}

void WorkspaceDocument::restore(const Snapshot& snapshot, bool isOwn)
{
    ExplorePage& page = m_window.explore();
    const SavedWindow& window = snapshot.window;
    m_unopened = snapshot.unopened;
    page.store().replace(snapshot.explore);
    page.runList().setFilter(qt(window.filter));
    page.pairs().setMetricAndOrder(window.pairFigure, window.pairOrder);
    if (findBenchmark(window.form.benchmark) != nullptr)
        page.runPanel().propose(window.form, isOwn);
    m_window.schedulePage().store().replace(snapshot.schedule);

    const Zoom zoom = zoomOf(window);
    // A new figure resets the zoom and may bring a tab forward, so these wait for it.
    auto* waiting = new QObject(this);
    ++m_working;
    connect(&page.store(), &Store::presented, waiting,
            [this, &page, waiting, zoom, tab = qt(window.tab), nextId = page.store().workspace().nextId] {
                if (page.store().presentation().workspace.nextId < nextId)
                    return;
                page.plot().setZoom(zoom);
                page.tabs().showTab(tab);
                page.store().disconnect(waiting);
                waiting->deleteLater();
                --m_working;
            });

    QStringList problems;
    for (const auto& problem : snapshot.problems)
        problems << sentence(problem);
    page.reportProblems(static_cast<int>(snapshot.explore.entries.size() + snapshot.problems.size()), problems);
    if (!snapshot.lostCurves.empty())
        page.notice().add(sentence(snapshot.lostCurves.front()));
    m_window.showPage(problems.isEmpty() ? qt(window.page) : "Explore");
}

void WorkspaceDocument::open(const QString& path)
{
    ++m_working;
    inBackground(
        this, [path] { return openSnapshot(path.toStdString(), sourceText); },
        [this, path](const Snapshot& opened) {
            restore(opened, path == lastPath());
            setPath(path == lastPath() ? QString() : path);
            finishWork({});
        },
        std::bind_front(&WorkspaceDocument::finishWork, this));
}

void WorkspaceDocument::finishWork(const std::string& problem)
{
    if (!problem.empty())
        m_window.notice().say(sentence(problem));
    --m_working;
}

void WorkspaceDocument::save()
{
    if (m_path.isEmpty())
        saveAs();
    else
        saveTo(m_path);
}

void WorkspaceDocument::saveAs()
{
    if (const auto path = askWhereToSave(&m_window, "Save Workspace", "mpilens workspace (*.mpiws)", m_path);
        !path.empty())
        saveTo(qt(path));
}

void WorkspaceDocument::saveTo(const QString& path)
{
    ++m_working;
    inBackground(
        this, [path, taken = snapshot()] { return saveSnapshot(taken, path.toStdString(), runsFolder()); },
        [this, path](const std::vector<std::string>& leftOut) {
            setPath(path);
            finishWork(joined(leftOut, "\n"));
        },
        std::bind_front(&WorkspaceDocument::finishWork, this));
}

void WorkspaceDocument::setPath(const QString& path)
{
    m_path = path;
    // Qt takes [*] in a title for its own mark, and [*][*] for the text itself.
    m_window.setWindowTitle(
        path.isEmpty() ? "mpilens" : QFileInfo(path).completeBaseName().replace("[*]", "[*][*]") + " – mpilens");
    emit used(path);
}

void WorkspaceDocument::saveAsLastWorkspace() const
{
    const Snapshot taken = snapshot();
    if (taken.explore.entries.empty() && taken.schedule.isEmpty())
        return;
    QDir().mkpath(QFileInfo(lastPath()).path());
    // The window is closing, so the error goes to the terminal.
    if (const auto problem = problemOf([&] { saveSnapshot(taken, lastPath().toStdString()); }); !problem.empty())
        fmt::print(stderr, "mpilens: {}\n", printable(problem));
}

} // namespace mpilens
