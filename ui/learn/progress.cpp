#include "ui/learn/progress.h"

#include "core/base/crc32.h"
#include "core/base/error.h"
#include "core/formats/writefile.h"
#include "core/launch/datapath.h"
#include "core/lessons/extraction.h"
#include "core/view/workspace/snapshot.h"
#include "ui/parts/plaintext.h"

#include <QDir>

namespace mpilens::learn
{

std::string progressPath(const lessons::Lesson& lesson)
{
    const std::string identity = fmt::format("{} {} {} {}", isBuiltIn(lesson.source), lesson.withholdsSolutions,
                                             QFileInfo(qt(lesson.source)).fileName().toStdString(), lesson.title);
    return dataPath(fmt::format("progress/{}-{:08x}.json", lessons::fileNameFrom(lesson.title), crc32Of(identity)));
}

lessons::Submission loadProgress(const lessons::Lesson& lesson)
{
    const std::string path = progressPath(lesson);
    if (!QFile::exists(qt(path)))
        return {};
    try {
        return lessons::readSubmission(loadText(path), path);
    } catch (const InputError& error) {
        std::string kept = path + ".unreadable";
        while (QFile::exists(qt(kept)))
            kept += '+';
        if (!QFile::rename(qt(path), qt(kept)))
            throw;
        throw InputError("your earlier progress cannot be read, so the lesson starts again. {} The file is kept as {}.",
                         error.what(), kept);
    }
}

void saveProgress(const lessons::Lesson& lesson, const lessons::Submission& progress)
{
    const std::string path = progressPath(lesson);
    QDir().mkpath(QFileInfo(qt(path)).path());
    writeFile(path, lessons::submissionText(progress));
}

bool isFinished(const lessons::Lesson& lesson)
{
    const std::string path = progressPath(lesson);
    bool finished = false;
    problemOf([&] { finished = lessons::readSubmission(loadText(path), path).finished; });
    return finished;
}

} // namespace mpilens::learn
