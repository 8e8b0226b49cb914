#include "ui/window/workspacedocument.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/launch/history.h"
#include "core/view/workspace/changes.h"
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
#include <QMessageBox>
#include <QPushButton>

namespace mpilens
{

WorkspaceDocument::WorkspaceDocument(MainWindow& window)
    : QObject(&window), m_window(window), m_abandoned(RecoveryFile::abandoned())
{
    connect(&window.explore().opener(), &Opener::workspaceFound, this, &WorkspaceDocument::open);
    m_changeTimer.setSingleShot(true);
    connect(&m_changeTimer, &QTimer::timeout, this, &WorkspaceDocument::showChanges);
    const auto changed = [this] {
        if (!m_changeTimer.isActive())
            m_changeTimer.start(300);
    };
    connect(&window.explore().store(), &Store::changed, this, changed);
    connect(&window.schedulePage().store(), &schedule::ScheduleStore::changed, this, changed);
    if (!m_abandoned.isEmpty()) {
        // A notice of its own, since the files on the command line must not displace it.
        auto* notice = new Notice("recoveryNotice");
        notice->floatOver(window.explore().notice().parentWidget());
        notice->inform("mpilens once ended before its workspace was saved. The changes are kept until you reopen them.",
                       "Reopen that workspace", [this] { open(m_abandoned); });
    }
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
    if (!snapshot.changedFiles.empty())
        page.notice().add(sentence(snapshot.changedFiles.front()));
    m_window.showPage(problems.isEmpty() ? qt(window.page) : "Explore");
}

void WorkspaceDocument::open(const QString& path)
{
    if (hasUnsavedChanges())
        askAboutChanges("another is opened", [this, path] { read(path); });
    else
        read(path);
}

void WorkspaceDocument::read(const QString& path)
{
    ++m_working;
    inBackground(
        this, [path] { return openSnapshot(path.toStdString(), sourceText); },
        [this, path](const Snapshot& opened) {
            restore(opened, path == lastPath() || path == m_abandoned);
            if (path == m_abandoned) {
                // No file of the user's holds these changes, so they still count as unsaved.
                m_recovery.adopt(std::exchange(m_abandoned, {}));
                setSaved({}, {});
                finishWork({});
                return;
            }
            // A run that is being measured stays open, and is not in the file.
            Snapshot saved = snapshot();
            std::erase_if(saved.explore.entries, [](const Entry& entry) { return entry.live; });
            setSaved(path == lastPath() ? QString() : path, std::move(saved));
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

void WorkspaceDocument::saveThen(QString path, const std::function<void()>& then)
{
    if (path.isEmpty())
        path = qt(askWhereToSave(&m_window, "Save Workspace", "mpilens workspace (*.mpiws)", m_path));
    if (path.isEmpty())
        return;
    ++m_working;
    const Snapshot taken = snapshot();
    inBackground(
        this, [path, taken] { return saveSnapshot(taken, path.toStdString(), runsFolder()); },
        [this, path, taken, then](const std::vector<std::string>& leftOut) {
            setSaved(path, taken);
            m_window.notice().hide();
            finishWork(joined(leftOut, "\n"));
            if (then && leftOut.empty())
                then();
        },
        std::bind_front(&WorkspaceDocument::finishWork, this));
}

void WorkspaceDocument::setSaved(const QString& path, Snapshot saved)
{
    m_path = path;
    m_saved = std::move(saved);
    showChanges();
    emit used(path);
}

bool WorkspaceDocument::hasUnsavedChanges() const
{
    const Snapshot now = snapshot();
    return !sameContents(now, m_saved) && (!m_path.isEmpty() || hasAnnotations(now));
}

void WorkspaceDocument::showChanges()
{
    const bool changed = hasUnsavedChanges();
    m_recovery.keep(changed ? std::optional(snapshot()) : std::nullopt);
    // Qt takes [*] in a title for its own mark, and [*][*] for the text itself.
    const QString name = m_path.isEmpty() ? "Untitled" : QFileInfo(m_path).completeBaseName().replace("[*]", "[*][*]");
    m_window.setWindowTitle(m_path.isEmpty() && !changed ? "mpilens" : name + (changed ? "*" : "") + " – mpilens");
}

void WorkspaceDocument::askAboutChanges(const QString& beforeWhat, const std::function<void()>& proceed)
{
    if (const auto* asking = m_window.findChild<QMessageBox*>("unsavedChanges");
        asking != nullptr && asking->isVisible())
        return;
    const QString changes = m_path.isEmpty()
                                ? "This workspace has names, notes or other changes that are not saved."
                                : "The workspace " + QFileInfo(m_path).fileName() + " has changes that are not saved.";
    auto* box =
        new QMessageBox(QMessageBox::Warning, "Unsaved Changes",
                        changes + "\n\nSave it before " + beforeWhat + "? The result files are kept in any case.",
                        QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, &m_window);
    box->setObjectName("unsavedChanges");
    box->setTextFormat(Qt::PlainText);
    box->setDefaultButton(QMessageBox::Save);
    box->button(QMessageBox::Discard)->setText("&Discard Changes");
    box->setAttribute(Qt::WA_DeleteOnClose);
    connect(
        box, &QDialog::finished, this,
        [this, proceed](int answer) {
            if (answer == QMessageBox::Save)
                saveThen(m_path, proceed);
            else if (answer == QMessageBox::Discard)
                proceed();
        },
        Qt::QueuedConnection);
    box->open();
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
