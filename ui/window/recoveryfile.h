// A copy of a workspace's unsaved changes, which is left behind only if the program is killed or crashes.
#pragma once

#include "core/launch/backgroundtask.h"
#include "core/view/workspace/snapshot.h"

#include <QLockFile>

namespace mpilens
{

class RecoveryFile
{
public:
    RecoveryFile();
    /// Removes the file.
    ~RecoveryFile();

    /// Writes the snapshot in the background if it has changed. Without one, the file is removed.
    void keep(const std::optional<Snapshot>& unsaved);

    /// The newest file that an ended program left behind; empty if there is none. It stays until it is adopted.
    static QString abandoned();
    /// Takes that file as its own.
    void adopt(const QString& abandonedPath);

private:
    void lock();

    QString m_path;
    QLockFile m_lock; ///< Tells other windows that the file is not abandoned.
    std::optional<Snapshot> m_kept;
    std::optional<LatestOnlyJob> m_writing;
};

} // namespace mpilens
