#include "core/launch/mpiruncleanup.h"

#include <QDir>

#include <unistd.h>

namespace mpilens
{

void removeMpirunFiles(long long launcher)
{
    const QDir temporary = QDir::temp();
    for (const QString& name : temporary.entryList({QString("ompi.*.%1").arg(geteuid())}, QDir::Dirs)) {
        const QFileInfo session(temporary.filePath(QString("%1/pid.%2").arg(name).arg(launcher)));
        if (!session.isDir() || session.isSymLink() || session.ownerId() != geteuid())
            continue;
        // The file begins with mpirun's own job number, and the ranks are the next job.
        if (QFile contact(session.filePath() + "/contact.txt"); contact.open(QIODevice::ReadOnly)) {
            const uint job = contact.readLine(100).split('.').first().toUInt() + 1;
            QDir shared("/dev/shm");
            for (const QString& segment :
                 shared.entryList({QString("vader_segment.*.%1.%2.*").arg(geteuid()).arg(job, 0, 16)}, QDir::Files))
                shared.remove(segment);
        }
        QDir(session.filePath()).removeRecursively();
        temporary.rmdir(name); // This fails, as it should, while another job uses the folder.
    }
}

} // namespace mpilens
