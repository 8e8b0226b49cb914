#include "ui/window/recoveryfile.h"

#include "core/launch/datapath.h"
#include "core/view/workspace/changes.h"
#include "ui/parts/plaintext.h"

#include <QDir>
#include <QUuid>

namespace mpilens
{

RecoveryFile::RecoveryFile()
    : m_path(qt(dataPath("unsaved-" + QUuid::createUuid().toString(QUuid::Id128).toStdString() + ".mpiws"))),
      m_lock(m_path + ".lock"), m_writing(std::in_place)
{
}

RecoveryFile::~RecoveryFile()
{
    m_writing.reset();
    QFile::remove(m_path);
}

void RecoveryFile::keep(const std::optional<Snapshot>& unsaved)
{
    if (unsaved && m_kept ? sameContents(*unsaved, *m_kept) : unsaved.has_value() == m_kept.has_value())
        return;
    m_kept = unsaved;
    if (!m_lock.isLocked()) {
        QDir().mkpath(QFileInfo(m_path).path());
        m_lock.tryLock();
    }
    m_writing->ask(
        [unsaved, path = m_path] {
            if (unsaved)
                saveSnapshot(*unsaved, path.toStdString());
            else
                QFile::remove(path);
        },
        [] {}, [this](const std::string& /*problem*/) { m_kept.reset(); }); // It is tried again at the next change.
}

bool RecoveryFile::moveAbandonedTo(const QString& path)
{
    for (const QFileInfo& file : QFileInfo(path).dir().entryInfoList({"unsaved-*.mpiws"}, QDir::Files, QDir::Time)) {
        QLockFile lock(file.filePath() + ".lock");
        lock.setStaleLockTime(0); // Only the end of its process frees a lock, and not its age.
        if (lock.tryLock()) {
            QFile::remove(path);
            return QFile::rename(file.filePath(), path);
        }
    }
    return false;
}

} // namespace mpilens
