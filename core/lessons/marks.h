// Marks the files that a class handed in. Each mark is worked out from the lecturer's lesson and the student's runs.
#pragma once

#include "core/lessons/submission.h"

namespace mpilens::lessons
{

struct MarkedAnswer {
    enum class Result { Right, Wrong, Blank, ToRead, NotAsked };

    Result result = Result::NotAsked;
    std::string asked;
    std::string given; ///< As typed, or the number and text of the choice.
    std::string expected;
    std::string remark;
};

struct MarkedSubmission {
    /// Only the first three have points.
    enum class Status {
        Marked,
        Check,     ///< Its notes give a reason to look at it.
        Duplicate, ///< Another file has the same student.
        Copy,      ///< It is the same as an earlier file.
        Edited,
        OtherLesson,
        NoLesson, ///< There is no lesson with answers to mark it by.
        Unreadable,
    };

    std::string path;
    std::string name;
    std::string studentId;
    std::string saved;
    std::string prediction;
    std::string recording; ///< See Measurements::recording.
    Status status = Status::Marked;
    std::vector<std::string> notes;
    /// With points, one for each question of the lesson. Otherwise those of the file, none of them marked.
    std::vector<MarkedAnswer> answers;
    double points = 0;
    double pointsToRead = 0; ///< Of the answers that the lecturer has to read.
    double possiblePoints = 0;

    bool hasPoints() const { return status <= Status::Duplicate; }
};

struct Marks {
    std::optional<Lesson> lesson;
    std::string whyNoLesson;
    std::vector<MarkedSubmission> submissions; ///< By name, with those that need attention first.
};

/// The files among `paths`, and those in the folders among them, except `ignored`. Throws InputError if there are none.
std::vector<std::string> submissionFiles(std::span<const std::string> paths, std::span<const std::string> ignored = {});

/// With an empty `lessonPath`, the lesson is the one of the library that most files are for. A lesson among the files
/// is never used, since a student may have put it there. Throws InputError if the named lesson cannot be used.
Marks markSubmissions(const Library& library, const std::string& lessonPath, std::span<const std::string> files,
                      const std::function<void(double share)>& progress = {});

} // namespace mpilens::lessons
