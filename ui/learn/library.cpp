#include "ui/learn/library.h"

#include "core/base/error.h"
#include "core/formats/open.h"
#include "core/launch/datapath.h"
#include "core/schedule/read/reader.h"
#include "ui/parts/plaintext.h"
#include "ui/parts/sourcetext.h"

#include <QDir>

namespace mpilens::learn
{

QString lessonsFolder()
{
    return qt(dataPath("lessons"));
}

Library loadLibrary()
{
    Library library;
    for (const QDir& folder : {QDir(":/lessons"), QDir(lessonsFolder())}) {
        for (const QString& name : folder.entryList({"*.lesson"}, QDir::Files, QDir::Name)) {
            try {
                library.lessons.push_back(openLesson(folder.filePath(name)));
            } catch (const InputError& error) {
                library.problems << error.what();
            }
        }
    }
    return library;
}

lessons::Lesson openLesson(const QString& path)
{
    return lessons::readLesson(sourceText(path.toStdString()), path.toStdString());
}

Run openRecording(const QString& path)
{
    return readRun(sourceText(path.toStdString()), path.toStdString());
}

std::shared_ptr<const schedule::Schedule> openScheduleOf(const lessons::Lesson& lesson)
{
    if (lesson.scheduleFile.empty())
        return nullptr;
    const QString path = fileOf(lesson, lesson.scheduleFile);
    return std::make_shared<const schedule::Schedule>(
        schedule::readSchedule(sourceText(path.toStdString()), path.toStdString()));
}

QString fileOf(const lessons::Lesson& lesson, const std::string& name)
{
    for (const QDir& folder : {QFileInfo(qt(lesson.source)).dir(), QDir(":/recordings"), QDir(":/lessons")})
        if (QFileInfo(folder, qt(name)).isFile())
            return folder.filePath(qt(name));
    throw InputError("{} needs the file {}. Put it in the same folder.", lesson.source, name);
}

} // namespace mpilens::learn
