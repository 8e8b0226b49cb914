#include "ui/explore/files/opener.h"

#include "core/base/cancellation.h"
#include "core/base/error.h"
#include "core/formats/filekind.h"
#include "core/formats/open.h"
#include "core/schedule/recording/open.h"
#include "core/view/explore/resulttext.h"
#include "core/view/workspace/replacerun.h"
#include "ui/explore/files/pastedtext.h"
#include "ui/explore/files/tabledialog.h"
#include "ui/parts/plaintext.h"
#include "ui/parts/sourcetext.h"

#include <QDeadlineTimer>
#include <QFileInfo>

namespace mpilens
{

struct Opener::Result {
    std::vector<std::string> folderFiles;
    std::shared_ptr<const AnalysedRun> analysed;
    std::string problem;
    FileKind fileKind = FileKind::None;
    std::string pipedSchedule;
    std::string keptAs;                       ///< The file that a pasted schedule was written to.
    std::optional<std::string> doubtfulTable; ///< Its text, if the user should look at how it is read.
    TextDigest digest;
    bool overwritten = false; ///< The file no longer begins with what was read from it before.

    bool isRun() const { return analysed && !doubtfulTable; }
};

Opener::Opener(Store& store, QWidget* parent)
    : QObject(parent), m_store(store), m_window(parent), m_followed(new FollowedFiles(store, this))
{
    connect(m_followed, &FollowedFiles::changed, this, &Opener::readFollowed);
}

void Opener::open(const QStringList& paths)
{
    for (const QString& path : paths) {
        const bool isFile = path != "-" && !isBuiltIn(path.toStdString());
        const std::string source = (isFile ? QFileInfo(path).absoluteFilePath() : path).toStdString();
        m_requests.push_back(
            {.path = source, .mayAsk = paths.size() == 1, .plotted = paths.size() <= 2, .earlier = m_digests[source]});
    }
    readNext();
}

void Opener::openPasted(std::string text)
{
    m_requests.push_back({.path = pastedTextName,
                          .mayAsk = true,
                          .pasted = std::make_shared<const std::string>(std::move(text)),
                          .plotted = true});
    readNext();
}

void Opener::setRanks(int entry, std::vector<GivenRanks> ranks)
{
    const Entry& opened = *m_store.workspace().find(entry);
    Request& request = m_requests.emplace_back(Request{
        .path = opened.analysed->run.source, .options = opened.reading, .replaces = entry, .keepsSelection = true});
    request.options.ranks = std::move(ranks);
    readNext();
}

void Opener::reviewTable(int entry)
{
    const Entry& table = *m_store.workspace().find(entry);
    m_requests.push_back({table.analysed->run.source, table.reading, true, entry});
    readNext();
}

Opener::Result Opener::read(const Request& request)
{
    Result result;
    std::string text;
    try {
        const bool mayBeFolder = !request.pasted && !request.options.growing;
        if (mayBeFolder && recording::isRecordingFolder(request.path))
            return {.fileKind = FileKind::Recording};
        if (mayBeFolder && QFileInfo(qt(request.path)).isDir() && !isBuiltIn(request.path)) {
            result.folderFiles = filesIn(request.path);
            result.problem = result.folderFiles.empty()
                                 ? request.path + ": the folder contains no files. Choose a folder with results."
                                 : "";
            return result;
        }
        text = request.pasted ? *request.pasted : sourceText(request.path);
        result.digest = TextDigest::of(text);
        result.overwritten = !request.earlier.isStartOf(text);
        // A followed file stays a run, whatever is written over it.
        result.fileKind = request.options.growing ? FileKind::None : fileKindOf(text);
        if (request.path == "-" && result.fileKind == FileKind::Schedule)
            result.pipedSchedule = text;
        else if (request.pasted && (result.fileKind == FileKind::Schedule || result.fileKind == FileKind::Recording))
            result.keptAs = keepPastedText(text);
        else if (request.path == "-" || request.pasted)
            result.fileKind = FileKind::None; // readRun says what it is; it cannot be read a second time.
        if (result.fileKind != FileKind::None)
            return result;
        result.analysed = analyseRun(readRun(text, request.path, request.options));
    } catch (const std::exception& error) {
        result.problem = error.what();
    }
    if (request.mayAsk && !text.empty() && (!result.analysed || result.analysed->run.tool == tableTool))
        if (const auto guess = guessTable(text, request.options); guess && (guess->guessed() || request.replaces != 0))
            result.doubtfulTable = std::move(text);
    if (request.pasted && result.isRun()) {
        auto kept = std::make_shared<AnalysedRun>(*result.analysed);
        result.problem = problemOf([&] { kept->run.source = keepPastedText(*request.pasted); });
        result.analysed = result.problem.empty() ? kept : nullptr;
    }
    return result;
}

void Opener::readNext()
{
    if (m_busy)
        return;
    if (m_requests.empty()) {
        if (m_tried > 0)
            emit finished(std::exchange(m_tried, 0), std::exchange(m_problems, {}), std::exchange(m_partlyRead, {}));
        return;
    }
    m_busy = true;
    constexpr std::ptrdiff_t mostInBatch = 500;
    const std::vector batch(m_requests.begin(), m_requests.begin() + std::min(std::ssize(m_requests), mostInBatch));
    // Showing a run costs more than reading it, so runs are shown in batches.
    const auto readSome = [batch] {
        const QDeadlineTimer moment(250);
        std::vector<Result> results;
        while (results.empty() || (results.size() < batch.size() && !moment.hasExpired())) {
            throwIfCancelled();
            results.push_back(read(batch[results.size()]));
        }
        return results;
    };
    const auto done = [this, batch](const std::vector<Result>& results) {
        m_requests.erase(m_requests.begin(), m_requests.begin() + std::ssize(results));
        if (std::ranges::any_of(results, &Result::isRun))
            m_store.edit([&](Workspace& workspace) {
                for (std::size_t index = 0; index < results.size(); ++index)
                    if (results[index].isRun())
                        addTo(workspace, batch[index], results[index]);
            });
        for (std::size_t index = 0; index < results.size(); ++index)
            take(batch[index], results[index]);
        m_busy = false;
        readNext();
    };
    inBackground(this, readSome, done, [done, count = batch.size()](const std::string& problem) {
        done(std::vector(count, Result{.problem = problem}));
    });
}

void Opener::addTo(Workspace& workspace, const Request& request, const Result& result)
{
    const auto same = std::ranges::find_if(
        workspace.entries, [&](const Entry& entry) { return entry.analysed->run.source == request.path; });
    const bool isOpen = same != workspace.entries.end();
    if (isOpen ? same->live : request.replaces != 0)
        return;
    const int id =
        isOpen ? same->id : workspace.add(result.analysed, false, request.pasted ? nextPastedTitle(workspace) : "");
    if (result.overwritten)
        replaceRun(workspace, id, result.analysed);
    else
        workspace.update(id, result.analysed);
    if (request.options.growing)
        return;
    Entry& entry = *workspace.find(id);
    entry.reading = request.options;
    if (isOpen ? !request.keepsSelection : request.plotted && std::ranges::none_of(entry.series, &SeriesState::shown)) {
        workspace.current = {id, 0};
        workspace.show({id, 0}, true);
    }
}

void Opener::take(const Request& request, const Result& result)
{
    if (result.analysed)
        m_digests[result.analysed->run.source] = result.digest;
    if (request.options.growing) {
        m_followed->finishReading(request.replaces, result.overwritten, result.problem);
        return;
    }
    if (!result.folderFiles.empty()) {
        for (const auto& path : result.folderFiles)
            m_requests.push_back({.path = path, .inFolder = true, .earlier = m_digests[path]});
        return;
    }
    if (result.fileKind == FileKind::Workspace) {
        // In a folder, it would close the runs that the folder opens.
        if (!request.inFolder)
            emit workspaceFound(qt(request.path));
        return;
    }
    if (result.fileKind == FileKind::Lesson || result.fileKind == FileKind::Submission) {
        if (result.fileKind == FileKind::Submission)
            emit submissionFound(qt(request.path));
        else if (!request.inFolder)
            emit lessonFound(qt(request.path));
        return;
    }
    if (result.fileKind != FileKind::None) {
        emit scheduleFileFound(qt(request.pasted ? result.keptAs : request.path), result.pipedSchedule);
        emit opened(qt(request.path));
        return;
    }
    if (result.doubtfulTable) {
        askAboutTable(request, *result.doubtfulTable);
        return;
    }
    ++m_tried;
    if (!result.analysed) {
        m_problems << sentence(result.problem);
        return;
    }
    if (!request.keepsSelection && !unreadPartsOf(result.analysed->run).empty())
        m_partlyRead << qt(result.analysed->run.source);
    if (request.replaces == 0 && !request.inFolder)
        emit opened(qt(request.path));
}

void Opener::askAboutTable(Request request, const std::string& text)
{
    auto* dialog = new TableDialog(request.path, text, request.options, m_window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &QDialog::accepted, this, [this, dialog, request]() mutable {
        auto ranks = std::move(request.options.ranks);
        request.options = dialog->options();
        request.options.ranks = std::move(ranks);
        request.mayAsk = false;
        m_requests.push_back(request);
        readNext();
    });
    dialog->open();
}

void Opener::readFollowed(int entry)
{
    const Entry& followed = *m_store.workspace().find(entry);
    const std::string& path = followed.analysed->run.source;
    m_requests.push_back({.path = path, .options = followed.reading, .replaces = entry, .earlier = m_digests[path]});
    m_requests.back().options.growing = true;
    readNext();
}

} // namespace mpilens
