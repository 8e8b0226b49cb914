// A small valid lesson for tests to vary, and the built-in lessons.
#pragma once

#include "core/lessons/lessontext.h"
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

inline std::vector<lessons::Lesson> builtInLessons()
{
    std::set<std::string> paths;
    for (const auto& entry : std::filesystem::directory_iterator(MPILENS_SOURCE_DIR "/resources/lessons"))
        if (entry.path().extension() == ".lesson")
            paths.insert(entry.path());
    std::vector<lessons::Lesson> all;
    all.reserve(paths.size());
    for (const std::string& path : paths)
        all.push_back(lessons::readLesson(readFile(path), path));
    return all;
}

} // namespace mpilens::test
