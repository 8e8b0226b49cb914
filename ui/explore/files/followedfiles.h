// Watches the files that are followed as they grow, and says when one is deleted, overwritten or unreadable.
#pragma once

#include "ui/explore/store.h"

#include <QTimer>

#include <map>

namespace mpilens
{

/// Identifies a text, to tell whether a later one only adds to it.
struct TextDigest {
    std::size_t length = 0;
    std::size_t hash = 0;

    static TextDigest of(std::string_view text) { return {text.size(), std::hash<std::string_view>()(text)}; }
    bool isStartOf(std::string_view text) const
    {
        return length == 0 || (text.size() >= length && of(text.substr(0, length)).hash == hash);
    }
};

class FollowedFiles : public QObject
{
    Q_OBJECT

public:
    FollowedFiles(Store& store, QObject* parent);

    /// Takes the outcome of the reading that changed() asked for. `problem` is empty if it succeeded.
    void finishReading(int entry, bool overwritten, const std::string& problem);
    /// Stops following the files whose curves are out of date.
    void stopFollowingOutdated();

signals:
    void changed(int entry);
    /// All that there is to say about the files, which may be nothing. `outdated` is true if a curve no longer shows
    /// what its file holds.
    void messageChanged(const QString& message, bool outdated);

private:
    enum class Condition { Current, Missing, Unreadable };
    struct File {
        QString name;
        std::array<qint64, 3> stamp = {-1}; ///< Its size, and the times of its last changes, when it was last read.
        bool beingRead = false;
        Condition condition = Condition::Current;
        QString doubt; ///< Why the last reading failed. It is reported only if the file then stays as it is.
        QString message;
    };

    void listFiles();
    void poll();
    void report(File& file, Condition condition, const QString& message);
    void announce();

    Store& m_store;
    QTimer m_timer;
    std::map<int, File> m_files;
};

} // namespace mpilens
