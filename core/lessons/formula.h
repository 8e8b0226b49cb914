// Arithmetic on measured figures, with units that are checked when it is read. It has no loops and no effects.
#pragma once

#include "core/lessons/lessondata.h"

namespace mpilens::lessons
{

/// Also bounds how deeply one can nest.
constexpr std::size_t longestFormula = 300;

using Numbers = std::map<std::string, Amount, std::less<>>;

struct Formula {
    enum class Kind { Constant, Number, Measure, Operation };

    Kind kind = Kind::Constant;
    Amount like;      ///< The kind of its result, and a constant's value.
    std::string name; ///< Of the number, measure or operation.
    std::string curve;
    std::vector<Formula> operands;
};

/// The names that a formula may use.
struct Scope {
    std::set<std::string, std::less<>> curves;
    Numbers numbers; ///< Only their units matter.
};

/// Throws InputError, which does not say where the text came from.
Formula readFormula(std::string_view text, const Scope& scope);

/// Whatever rests on an unknown figure is unknown, as is a division by zero. True is 1 and false is 0.
Amount evaluate(const Formula& formula, const LessonData& lessonData, const Numbers& numbers);

} // namespace mpilens::lessons
