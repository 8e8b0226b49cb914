// Arithmetic on measured values, with units that are checked when a formula is read. It has no loops or side effects.
#pragma once

#include "core/lessons/lessondata.h"

namespace mpilens::lessons
{

using Numbers = std::map<std::string, Amount, std::less<>>;

struct Formula {
    enum class Kind { Constant, Number, Measure, Operation };

    Kind kind = Kind::Constant;
    Amount like;      ///< The kind of its result, and a constant's value.
    std::string name; ///< The name of the number, measure or operation.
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

/// A result that depends on an unknown value is unknown, as is a division by zero. True is 1 and false is 0.
Amount evaluate(const Formula& formula, const LessonData& lessonData, const Numbers& numbers);

} // namespace mpilens::lessons
