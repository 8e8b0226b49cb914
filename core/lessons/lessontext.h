// Fills a lesson's text with the numbers from one set of runs, and marks the student's answers.
#pragma once

#include "core/lessons/lesson.h"

namespace mpilens::lessons
{

/// When and on what a run was made, and what follows "How it was made: " in its log.
std::string provenanceOf(const Run& run, bool recorded);

/// `recording` and `scheduled` may be null.
LessonData lessonDataFor(const Lesson& lesson, std::vector<Run> runs, const Recording* recording = nullptr,
                         std::shared_ptr<const schedule::Schedule> scheduled = {});

/// Text and formatted values alternately, starting with text.
using FilledText = std::vector<std::string>;

struct AskedQuestion {
    FilledText ask;
    Amount answer;
    double within = 0;
    FilledText hint;
    FilledText solution;
};

struct LessonText {
    std::string provenance;              ///< Where the numbers come from.
    std::vector<std::string> cautions;   ///< Reasons to doubt them.
    Amount result;                       ///< What was to be predicted.
    std::vector<FilledText> explanation; ///< Paragraphs whose condition or values are unknown are left out.
    std::optional<AskedQuestion> question;
};

LessonText lessonTextFor(const Lesson& lesson, const LessonData& lessonData);

/// Compares the student's prediction, if there is one, with the result.
FilledText compareWithPrediction(std::optional<double> predicted, const Amount& result);

struct Mark {
    bool right = false;
    std::string remark;
};

/// Throws InputError if `typed` is not an answer of the right kind.
Mark mark(const AskedQuestion& question, std::string_view typed);

} // namespace mpilens::lessons
