// Fills a lesson's text with the numbers from one set of runs.
#pragma once

#include "core/lessons/lesson.h"

namespace mpilens::lessons
{

/// When and on what a run was made, and what follows "How it was made: " in its log.
std::string provenanceOf(const Run& run, bool recorded);

/// `recording`, `scheduled` and `program` may be null.
LessonData lessonDataFor(const Lesson& lesson, std::vector<Run> runs, const Recording* recording = nullptr,
                         std::shared_ptr<const schedule::Schedule> scheduled = {},
                         std::shared_ptr<const recording::Recording> program = {});

struct LessonText {
    std::string provenance;              ///< Where the numbers come from.
    std::vector<std::string> cautions;   ///< Reasons to doubt them.
    Amount result;                       ///< What was to be predicted.
    std::vector<FilledText> explanation; ///< Paragraphs whose condition or values are unknown are left out.
    /// Those whose condition holds and whose values are known. The answer to one may still be unknown.
    std::vector<AskedQuestion> questions;
};

LessonText lessonTextFor(const Lesson& lesson, const LessonData& lessonData);

/// Compares the student's prediction, if there is one, with the result.
FilledText compareWithPrediction(std::optional<double> predicted, const Amount& result);

} // namespace mpilens::lessons
