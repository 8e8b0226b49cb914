// A small valid lesson for tests to vary, and the built-in lessons.
#pragma once

#include "core/base/text.h"
#include "core/lessons/lessontext.h"
#include "core/lessons/library.h"
#include "core/lessons/mark.h"
#include "tests/support/program.h"

#include <filesystem>

namespace mpilens::test
{

inline const std::string smallLesson = R"(lesson: 1
title: Small
[experiment]
run: pingpong --sizes 8,1KiB --rounds 7
[recording]
label: TCP
files: tcp.mpilens
[curves]
pp: ping-pong | benchmark=pingpong
[numbers]
small: time(pp, 8 B)
[predict]
ask: How long?
answer: small
[plot]
title: Time
curves: pp
[explain]
It took {small}.
[question]
ask: Twice {small}?
answer: 2 * small
solution: It is {2 * small}.
)";

inline std::string smallLessonWith(const std::string& old, const std::string& replacement)
{
    return std::string(smallLesson).replace(smallLesson.find(old), old.size(), replacement);
}

/// As the window has it, but read from the source tree.
inline lessons::Library sourceLibrary()
{
    lessons::Library library;
    for (const char* folder : {"/resources/lessons", "/resources/recordings"})
        for (const auto& entry : std::filesystem::directory_iterator(std::string(MPILENS_SOURCE_DIR) + folder))
            library.builtIn.push_back(entry.path());
    return library;
}

inline std::vector<lessons::Lesson> builtInLessons()
{
    const lessons::Library library = sourceLibrary();
    return transformed(library.lessonPaths(), [&](const std::string& path) { return library.open(path); });
}

inline lessons::LessonData recordedData(const lessons::Lesson& lesson, const lessons::Recording& recording)
{
    const lessons::Library library = sourceLibrary();
    return library.dataOf(lesson, library.measurementsOf(lesson, recording));
}

} // namespace mpilens::test
