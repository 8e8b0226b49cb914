// Arithmetic on measured values, with units that are checked when a formula is read. It has no loops or side effects.
#pragma once

#include "core/lessons/lessondata.h"

#include <variant>

namespace mpilens::lessons
{

using Numbers = std::map<std::string, Amount, std::less<>>;

struct Formula {
    enum class Kind { Constant, Number, Measure, Operation };

    Kind kind = Kind::Constant;
    Amount like;      ///< The kind of its result, and a constant's value.
    std::string name; ///< The name of the number, measure or operation.
    std::vector<std::string> curves;
    std::vector<Formula> operands;
};

/// The names that a formula may use.
struct Scope {
    std::set<std::string, std::less<>> curves;
    Numbers numbers; ///< Only their units matter.
};

/// Words, with formulas whose values go between them.
using Text = std::vector<std::variant<std::string, Formula>>;

// These throw InputError, which does not say where the text came from.
Formula readFormula(std::string_view text, const Scope& scope);
Formula readCondition(std::string_view text, const Scope& scope);
/// A formula that needs no measurement, and is not negative.
double readConstant(const std::string& text, Unit unit);
/// Words with formulas in braces.
Text readText(std::string_view words, const Scope& scope);

/// A result that depends on an unknown value is unknown, as is a division by zero. True is 1 and false is 0.
Amount evaluate(const Formula& formula, const LessonData& lessonData, const Numbers& numbers);

} // namespace mpilens::lessons
