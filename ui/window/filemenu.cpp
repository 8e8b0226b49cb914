#include "ui/window/filemenu.h"

#include "core/formats/export.h"
#include "core/formats/table/guess.h"
#include "core/formats/writefile.h"
#include "core/result/error.h"
#include "ui/explore/curveplot.h"
#include "ui/pairs/pairspanel.h"
#include "ui/parts/notice.h"
#include "ui/parts/plaintext.h"
#include "ui/plot/figurefile.h"

#include <QFileDialog>
#include <QRegularExpression>
#include <QSettings>

namespace mpilens
{
namespace
{

constexpr int mostRecent = 12;

/// The ticked series, each in its run.
std::vector<Run> shownRuns(const Workspace& workspace)
{
    std::vector<Run> runs;
    for (const Entry& entry : workspace.entries) {
        if (std::ranges::none_of(entry.series, &SeriesState::shown))
            continue;
        Run& run = runs.emplace_back(entry.loaded->run);
        std::size_t index = 0;
        for (Series& series : std::exchange(run.series, {}))
            (entry.series[index++].shown ? run.series : run.unselected).push_back(std::move(series));
    }
    return runs;
}

} // namespace

FileMenu::FileMenu(ExplorePage& page, QWidget* parent) : QMenu("&File", parent), m_page(page)
{
    addAction("&Open…", QKeySequence::Open, this, &FileMenu::chooseFiles);
    addAction("Open &Folder…", Qt::CTRL | Qt::SHIFT | Qt::Key_O, this, &FileMenu::chooseFolder);
    m_recent = addMenu("Open &Recent");
    addAction("Open E&xample", &page, &ExplorePage::openExamples);
    addSeparator();
    QAction* follow = addAction("Fo&llow as It Grows", this, [this](bool on) {
        m_page.store().edit([&](Workspace& workspace) { workspace.find(workspace.current->entry)->follows = on; });
    });
    follow->setCheckable(true);
    QAction* columns =
        addAction("Table &Columns…", this, [this] { m_page.opener().reviewTable(m_page.currentEntry()->id); });
    addSeparator();
    QAction* save = addAction("Save Run &As…", Qt::CTRL | Qt::SHIFT | Qt::Key_S, this, &FileMenu::saveAs);
    QAction* figure = addAction("&Export Figure…", Qt::CTRL | Qt::Key_E, this, &FileMenu::exportFigure);
    QAction* numbers = addAction("Export &Data…", Qt::CTRL | Qt::SHIFT | Qt::Key_E, this, &FileMenu::exportData);
    addSeparator();
    addAction("&Quit", Qt::CTRL | Qt::Key_Q, parent, &QWidget::close);
    page.plot().addAction(figure);

    const auto enable = [=, this] {
        const Entry* entry = m_page.currentEntry();
        const bool atRest = entry != nullptr && !entry->live;
        follow->setEnabled(atRest && entry->loaded->run.source.starts_with('/'));
        follow->setChecked(atRest && entry->follows);
        columns->setEnabled(atRest && entry->loaded->run.tool == tableTool);
        save->setEnabled(atRest && entry->loaded->run.source != "-");
        for (QAction* action : {figure, numbers})
            action->setEnabled(!m_page.store().workspace().shownKeys().empty() ||
                               (entry != nullptr && !entry->loaded->run.pairMaps.empty()));
    };
    enable();
    listRecent();
    connect(&page.store(), &Store::changed, this, enable);
    connect(&page, &ExplorePage::openWanted, this, &FileMenu::chooseFiles);
    connect(&page.opener(), &Opener::opened, this, &FileMenu::remember);
    connect(&page.queue(), &RunQueue::saved, this, &FileMenu::remember);
    connect(this, &QMenu::aboutToShow, this, &FileMenu::listRecent);
}

void FileMenu::chooseFiles()
{
    m_page.opener().open(
        QFileDialog::getOpenFileNames(parentWidget(), "Open Results", {}, "All results (*);;mpilens runs (*.mpilens)"));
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
    QFileDialog dialog(parentWidget(), title, {}, filters);
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    const auto useSuffix = [&](const QString& filter) {
        dialog.setDefaultSuffix(QRegularExpression(R"(\*\.(\w+))").match(filter).captured(1));
    };
    useSuffix(filters);
    connect(&dialog, &QFileDialog::filterSelected, useSuffix);
    if (dialog.exec() != QDialog::Accepted)
        return;
    try {
        write(dialog.selectedFiles().first().toStdString());
    } catch (const std::runtime_error& error) {
        m_page.notice().say(sentence(error.what()));
    }
}

void FileMenu::saveAs()
{
    const Entry entry = *m_page.currentEntry();
    writeTo("Save Run As", entry.loaded->run.launches.empty() ? "All files (*)" : "mpilens run (*.mpilens)",
            [&](const std::string& path) {
                QFile source(qt(entry.loaded->run.source));
                if (!source.open(QIODevice::ReadOnly))
                    throw InputError("{}: {}. Export Data can still save its numbers.", entry.loaded->run.source,
                                     source.errorString().toStdString());
                writeFile(path, source.readAll().toStdString());
                auto moved = std::make_shared<Loaded>(*entry.loaded);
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
    writeTo("Export Figure", "PNG image (*.png);;SVG drawing (*.svg);;PDF document (*.pdf)",
            [this](const std::string& path) {
                if (m_page.pairs().wanted())
                    m_page.pairs().save(path);
                else
                    saveFigure(path, m_page.plot().figure(), {}, m_page.plot().zoom());
            });
}

void FileMenu::exportData()
{
    writeTo("Export Data", "CSV (*.csv);;JSON (*.json);;OSU's layout (*.osu);;mpptest's layout (*.gpl)",
            [this](const std::string& path) {
                const auto runs = m_page.pairs().wanted() ? std::vector{m_page.currentEntry()->loaded->run}
                                                          : shownRuns(m_page.store().workspace());
                writeFile(path, exportText(runs, exportFormatFor(path)));
            });
}

void FileMenu::remember(const QString& path)
{
    if (!path.startsWith('/'))
        return;
    QSettings settings;
    QStringList recent = settings.value("recent").toStringList();
    recent.removeAll(path);
    recent.prepend(path);
    settings.setValue("recent", recent.mid(0, mostRecent));
    listRecent();
}

void FileMenu::listRecent()
{
    m_recent->clear();
    for (const QString& path : QSettings().value("recent").toStringList())
        m_recent->addAction(plainCaption(path), this, [this, path] { m_page.opener().open({path}); });
    m_recent->setEnabled(!m_recent->isEmpty());
}

} // namespace mpilens
