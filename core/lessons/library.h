// Finds lessons, and the files that they name: those built in, and the user's own.
#pragma once

#include "core/formats/loadtext.h"
#include "core/lessons/lesson.h"

namespace mpilens::lessons
{

/// A run, or the recording of a program.
struct DataFile {
    std::string path;
    std::string text; ///< Empty for a run of an experiment that was stopped before it.

    bool operator==(const DataFile&) const = default;
};

/// The files behind a lesson's numbers.
struct Measurements {
    std::string recording; ///< The label of the lesson's recording that they are; empty for the student's own.
    std::vector<DataFile> files;

    bool operator==(const Measurements&) const = default;
};

/// Its functions throw InputError naming the file.
struct Library {
    std::vector<std::string> builtIn; ///< The paths of built-in lessons, and of the files that lessons may name.
    std::function<std::string(const std::string& path)> text = loadText;
    std::string folder; ///< Where the user's own lessons go.

    bool isBuiltIn(const std::string& path) const;
    /// The built-in ones and then the user's, each in the order of the numbers and letters in their names.
    std::vector<std::string> lessonPaths() const;
    /// The file of this name if there is one, or else the built-in lesson of this number.
    std::string lessonPath(const std::string& nameOrNumber) const;
    Lesson open(const std::string& path) const;

    /// The file beside the lesson, or else the built-in one of that name.
    std::string pathOf(const Lesson& lesson, const std::string& name) const;
    Measurements measurementsOf(const Lesson& lesson, const Recording& recording) const;
    /// Null if the lesson has none.
    std::shared_ptr<const schedule::Schedule> scheduleOf(const Lesson& lesson) const;
    LessonData dataOf(const Lesson& lesson, const Measurements& measurements) const;
};

} // namespace mpilens::lessons
