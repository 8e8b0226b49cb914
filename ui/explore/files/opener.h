// Reads files and folders in the background into the store, and reads followed files again as they grow.
#pragma once

#include "ui/explore/files/followedfiles.h"

#include <deque>
#include <memory>

namespace mpilens
{

class Opener : public QObject
{
    Q_OBJECT

public:
    /// Dialogs appear over `parent`.
    Opener(Store& store, QWidget* parent);

    /// Files, folders, and examples in Qt's resources.
    void open(const QStringList& paths);
    /// Opens text as a file is opened. It is stored only if it can be read.
    void openPasted(std::string text);
    /// Reads an open run again with these rank counts, in place of those given before.
    void setRanks(int entry, std::vector<GivenRanks> ranks);
    /// Lets the user correct how an open table was read.
    void reviewTable(int entry);
    bool busy() const { return m_busy; }
    FollowedFiles& followed() const { return *m_followed; }

signals:
    void opened(const QString& path);
    /// A schedule, a profile or Kronos's results, which are for the Schedule page to read. Standard input can be read
    /// only once, so for that there is the text.
    void scheduleFileFound(const QString& path, const std::string& piped);
    void workspaceFound(const QString& path);
    void lessonFound(const QString& path);
    void submissionFound(const QString& path);
    /// When all that was asked for has been tried. Each problem names its file. `partlyRead` has the sources of the
    /// runs that opened without some of their rows or tables.
    void finished(int tried, const QStringList& problems, const QStringList& partlyRead);

private:
    struct Request {
        std::string path;
        ReadOptions options;
        bool mayAsk = false; ///< Whether a guess about a table is put to the user.
        int replaces = 0;    ///< The entry that this is a newer reading of.
        bool inFolder = false;
        bool keepsSelection = false;
        std::shared_ptr<const std::string> pasted; ///< Text that has no file yet; `path` is then only its name.
        bool plotted = false; ///< The user chose only one or two files, so it is plotted however many curves there are.
        TextDigest earlier;   ///< Of the file when it was last read.
    };
    struct Result;

    static Result read(const Request& request);
    void readNext();
    static void addTo(Workspace& workspace, const Request& request, const Result& result);
    /// Handles every outcome except adding a run.
    void take(const Request& request, const Result& result);
    void askAboutTable(Request request, const std::string& text);
    void readFollowed(int entry);

    Store& m_store;
    QWidget* m_window;
    std::deque<Request> m_requests;
    bool m_busy = false;
    int m_tried = 0;
    QStringList m_problems;
    QStringList m_partlyRead;
    FollowedFiles* m_followed;
    std::map<std::string, TextDigest> m_digests; ///< By path.
};

} // namespace mpilens
