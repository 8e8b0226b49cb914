// Keeps a student's work on each lesson between sessions, in the format of a submission.
#pragma once

#include "core/lessons/submission.h"

namespace mpilens::learn
{

/// It depends on the lesson's file name and title, so that moving or editing the file loses nothing.
std::string progressPath(const lessons::Lesson& lesson);

/// Empty if there is none yet. A file that cannot be read is renamed, and then InputError says so.
lessons::Submission loadProgress(const lessons::Lesson& lesson);
/// Throws InputError or RunError.
void saveProgress(const lessons::Lesson& lesson, const lessons::Submission& progress);
/// False also if the progress cannot be read.
bool isFinished(const lessons::Lesson& lesson);

} // namespace mpilens::learn
