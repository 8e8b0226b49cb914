#include "core/lessons/library.h"

#include "core/base/text.h"
#include "core/formats/filekind.h"
#include "core/formats/open.h"
#include "core/lessons/lessontext.h"
#include "core/schedule/read/reader.h"
#include "core/schedule/recording/open.h"

#include <algorithm>
#include <cstring>
#include <filesystem>

namespace mpilens::lessons
{
namespace
{

std::vector<std::string> lessonsAmong(std::vector<std::string> paths)
{
    std::erase_if(paths, [](const std::string& path) { return !path.ends_with(".lesson"); });
    std::ranges::sort(paths, [](const auto& a, const auto& b) { return ::strverscmp(a.c_str(), b.c_str()) < 0; });
    return paths;
}

} // namespace

bool Library::isBuiltIn(const std::string& path) const
{
    return std::ranges::count(builtIn, path) > 0;
}

std::vector<std::string> Library::lessonPaths() const
{
    std::vector<std::string> own;
    std::error_code absent;
    for (const auto& entry : std::filesystem::directory_iterator(folder, absent))
        if (entry.is_regular_file(absent) && !entry.path().filename().string().starts_with('.'))
            own.push_back(entry.path());
    auto paths = lessonsAmong(builtIn);
    std::ranges::copy(lessonsAmong(own), std::back_inserter(paths));
    return paths;
}

std::string Library::lessonPath(const std::string& nameOrNumber) const
{
    std::error_code absent;
    const auto numbered = lessonsAmong(builtIn);
    for (std::size_t index = 0; index < numbered.size(); ++index)
        if (nameOrNumber == std::to_string(index + 1) && !std::filesystem::exists(nameOrNumber, absent))
            return numbered[index];
    return nameOrNumber;
}

Lesson Library::open(const std::string& path) const
{
    return readLesson(text(path), path);
}

std::string Library::pathOf(const Lesson& lesson, const std::string& name) const
{
    std::error_code absent;
    if (const auto beside = std::filesystem::path(lesson.source).parent_path() / name;
        std::filesystem::is_regular_file(beside, absent))
        return beside;
    for (const std::string& path : builtIn)
        if (path.ends_with('/' + name))
            return path;
    throw InputError("{} needs the file {}. Put it in the same folder.", lesson.source, name);
}

Measurements Library::measurementsOf(const Lesson& lesson, const Recording& recording) const
{
    return {recording.label, transformed(recording.files, [&](const std::string& name) {
                const std::string path = pathOf(lesson, name);
                DataFile file{path, text(path)};
                if (file.text.empty())
                    throw InputError("{}: the file is empty.", path);
                return file;
            })};
}

std::shared_ptr<const schedule::Schedule> Library::scheduleOf(const Lesson& lesson) const
{
    if (lesson.scheduleFile.empty())
        return nullptr;
    const std::string path = pathOf(lesson, lesson.scheduleFile);
    return std::make_shared<const schedule::Schedule>(schedule::readSchedule(text(path), path));
}

LessonData Library::dataOf(const Lesson& lesson, const Measurements& measurements) const
{
    std::vector<Run> runs;
    std::shared_ptr<const recording::Recording> program;
    for (const DataFile& file : measurements.files) {
        if (fileKindOf(file.text) != FileKind::Recording)
            runs.push_back(file.text.empty() ? Run() : readRun(file.text, file.path));
        else if (program)
            throw InputError("{}: a lesson shows one recorded program at a time. Give each a [recording] of its own.",
                             file.path);
        else
            program = std::make_shared<const recording::Recording>(recording::readRecording(file.text, file.path));
    }
    const auto recording = std::ranges::find(lesson.recordings, measurements.recording, &Recording::label);
    return lessonDataFor(lesson, std::move(runs), recording == lesson.recordings.end() ? nullptr : &*recording,
                         scheduleOf(lesson), std::move(program));
}

} // namespace mpilens::lessons
