#include "core/launch/runfile.h"

#include "core/base/error.h"
#include "core/formats/open.h"

#include <QDateTime>
#include <QDir>

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <utility>

namespace mpilens
{

RunFile::RunFile(const std::string& path, const std::string& folder, const std::string& stem)
    : m_file(QString::fromStdString(path))
{
    if (path.empty()) {
        QDir().mkpath(QString::fromStdString(folder));
        const auto stamped = fmt::format("{}/{}-{}", folder, stem,
                                         QDateTime::currentDateTime().toString("yyyyMMdd-HHmmss").toStdString());
        // NewOnly is atomic, so two runs started in the same second get a file each.
        for (int copy = 1; copy == 1 || (!m_created && m_file.exists()); ++copy) {
            m_file.setFileName(
                QString::fromStdString(fmt::format("{}{}.mpilens", stamped, copy > 1 ? fmt::format("-{}", copy) : "")));
            m_created = m_file.open(QIODevice::NewOnly | QIODevice::Append | QIODevice::Unbuffered);
        }
    } else {
        m_created = !m_file.exists();
        std::ignore = m_file.open(QIODevice::Append | QIODevice::Unbuffered);
    }
    if (!m_file.isOpen())
        throw InputError("cannot write {}: {}. Name a file in a folder that you can write to, with -o.", this->path(),
                         m_file.errorString().toStdString());
    // Any other error means that the file system has no locks.
    if (!m_file.isSequential() && flock(m_file.handle(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        throw InputError("another run is writing {}. Name another file with -o.", this->path());
}

RunFile::~RunFile()
{
    close();
}

void RunFile::replaceContents()
{
    if (QFile earlier(m_file.fileName()); earlier.size() <= maxFileBytes && earlier.open(QIODevice::ReadOnly))
        m_replaced = earlier.readAll();
    m_file.resize(0);
    // The space stays reserved, so that the contents can be restored even if another program fills the disk.
    if (!m_replaced.isEmpty())
        fallocate(m_file.handle(), FALLOC_FL_KEEP_SIZE, 0, m_replaced.size());
}

void RunFile::append(const std::string& text)
{
    if (!m_file.isOpen())
        return;
    if (!std::exchange(m_begun, true) && !m_file.isSequential())
        replaceContents();
    // A write that is cut short gives no reason; the next one does.
    qint64 done = 0;
    while (done < std::ssize(text)) {
        const qint64 written = m_file.write(text.data() + done, std::ssize(text) - done);
        if (written <= 0)
            break;
        done += written;
    }
    if (done == std::ssize(text))
        return;
    const std::string cause = m_file.errorString().toStdString();
    bool restored = false;
    if (!m_replaced.isEmpty()) {
        QFile inPlace(m_file.fileName());
        restored = inPlace.open(QIODevice::ReadWrite | QIODevice::Unbuffered) &&
                   inPlace.write(m_replaced) == m_replaced.size() && inPlace.resize(m_replaced.size());
    }
    close();
    throw RunError("cannot write {}: {}. The run was stopped{}; free some space, or name another file with -o.", path(),
                   cause, restored ? ", and the file is as it was before" : "");
}

bool RunFile::sync() const
{
    return m_file.isOpen() && fsync(m_file.handle()) == 0;
}

void RunFile::close()
{
    if (!m_file.isOpen())
        return;
    if (!std::exchange(m_replaced, {}).isEmpty())
        m_file.resize(m_file.size()); // Frees the space that was reserved.
    if (m_created && m_file.size() == 0)
        m_file.remove();
    m_file.close();
}

} // namespace mpilens
