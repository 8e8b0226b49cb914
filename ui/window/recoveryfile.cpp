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
    lock();
    m_writing->ask(
        [unsaved, path = m_path] {
            if (unsaved)
                saveSnapshot(*unsaved, path.toStdString());
            else
                QFile::remove(path);
        },
        [] {}, [this](const std::string& /*problem*/) { m_kept.reset(); }); // It is tried again at the next change.
}

void RecoveryFile::lock()
{
    if (m_lock.isLocked())
        return;
    QDir().mkpath(QFileInfo(m_path).path());
    m_lock.tryLock();
}

QString RecoveryFile::abandoned()
{
    for (const QFileInfo& file : QDir(qt(dataPath(""))).entryInfoList({"unsaved-*.mpiws"}, QDir::Files, QDir::Time)) {
        QLockFile other(file.filePath() + ".lock");
        other.setStaleLockTime(0); // Only the end of its process frees a lock, and not its age.
        if (other.tryLock())
            return file.filePath();
    }
    return {};
}

void RecoveryFile::adopt(const QString& abandonedPath)
{
    lock();
    m_writing.emplace();
    m_kept.reset();
    QFile::remove(m_path);
    QFile::rename(abandonedPath, m_path);
}

} // namespace mpilens
