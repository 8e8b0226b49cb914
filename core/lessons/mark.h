// Decides whether one answer is right. docs/lesson-format.md gives the rules.
#pragma once

#include "core/lessons/question.h"

namespace mpilens::lessons
{

struct Mark {
    enum class Result {
        Right,
        Wrong,
        Undecided, ///< Only a person can tell: it is free text, or a likely mistake gives nearly the same value.
    };

    Result result = Result::Undecided;
    std::string remark;
};

/// The number that was typed, or that of the choice. Throws InputError if `typed` is not an answer of the right kind.
double valueOfAnswer(const AskedQuestion& question, std::string_view typed);

/// Throws InputError like valueOfAnswer().
Mark mark(const AskedQuestion& question, std::string_view typed);

/// "6", "1.50 ms", or the number and text of the right choice. Empty if it is not known.
std::string rightAnswerText(const AskedQuestion& question);

} // namespace mpilens::lessons
