// Finds lessons, and the files that they name: those built in, and the user's own.
#pragma once

#include "core/lessons/lesson.h"

#include <QStringList>

namespace mpilens::learn
{

struct Library {
    std::vector<lessons::Lesson> lessons; ///< The built-in ones and then the user's, each by file name.
    QStringList problems;                 ///< One for each file that could not be read.
};

/// Where the user's own lessons go.
QString lessonsFolder();
Library loadLibrary();

/// These throw InputError naming the file.
lessons::Lesson openLesson(const QString& path);
Run openRecording(const QString& path);
/// Null if the lesson has none.
std::shared_ptr<const schedule::Schedule> openScheduleOf(const lessons::Lesson& lesson);

/// The file beside the lesson, or else the built-in one of that name. Throws InputError if there is neither.
QString fileOf(const lessons::Lesson& lesson, const std::string& name);

} // namespace mpilens::learn
