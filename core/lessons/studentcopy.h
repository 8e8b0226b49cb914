// Makes the copy of a lesson that students get for homework.
#pragma once

#include "core/lessons/library.h"

namespace mpilens::lessons
{

/// The lesson without its answers, wrong answers, tolerances, solutions and comments, and without the numbers that only
/// those used. Throws InputError like readLesson().
std::string studentCopyOf(std::string_view text, const std::string& source);

/// Writes that copy, and returns what the lecturer should know about it, as sentences. Throws InputError or RunError.
std::vector<std::string> saveStudentCopy(const Library& library, const std::string& source, const std::string& output);
/// Writes the whole lesson, so that a lecturer can edit a built-in one. Throws InputError or RunError.
void saveLecturerCopy(const Library& library, const std::string& source, const std::string& output);

} // namespace mpilens::lessons
