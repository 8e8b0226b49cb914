#include "core/lessons/formula.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <algorithm>
#include <array>
#include <functional>

namespace mpilens::lessons
{
namespace
{

/// In characters. It also limits how deeply a formula can nest.
constexpr std::size_t longestFormula = 300;
constexpr std::string_view decimalDigits = "0123456789";
constexpr std::string_view nameLetters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";

/// The operators, from the lowest precedence to the highest.
const std::array<std::vector<std::string>, 5> operatorLevels = {
    {{"or"}, {"and"}, {"<=", ">=", "==", "<", ">"}, {"+", "-"}, {"*", "/"}}};
constexpr std::size_t comparisonLevel = 2;

bool isZero(const Formula& formula)
{
    return formula.kind == Formula::Kind::Constant && formula.like.value == 0;
}

void requireUnit(const Formula& formula, Unit unit, const std::string& user)
{
    if (formula.like.unit != unit && !isZero(formula))
        throw InputError("'{}' needs {} here, and is given {}.", user, nameOf(unit), nameOf(formula.like.unit));
}

Formula operation(const std::string& name, std::vector<Formula> operands)
{
    const Amount first = (isZero(operands.front()) ? operands.back() : operands.front()).like;
    Amount like;
    if (name == "*" || name == "/") {
        const Unit left = operands.front().like.unit;
        const Unit right = operands.back().like.unit;
        const int sign = name == "*" ? 1 : -1;
        like.unit = {left.seconds + sign * right.seconds, left.bytes + sign * right.bytes};
    } else if (name == "and" || name == "or" || name == "not" || name == "percent" || name == "log2" ||
               name == "ceil" || name == "floor") {
        for (const Formula& operand : operands)
            requireUnit(operand, plainUnit, name);
        like.percent = name == "percent";
    } else if (name == "if") {
        like = (isZero(operands[1]) ? operands[2] : operands[1]).like;
        requireUnit(operands[0], plainUnit, name);
        requireUnit(operands[2], like.unit, name);
    } else if (name != "known") {
        for (const Formula& operand : operands)
            requireUnit(operand, first.unit, name);
        if (std::ranges::count(operatorLevels[comparisonLevel], name) == 0)
            like = first;
    }
    return {Formula::Kind::Operation, like, name, {}, std::move(operands)};
}

class FormulaReader
{
public:
    FormulaReader(std::string_view text, const Scope& scope) : m_rest(trimmed(text)), m_scope(scope) {}

    Formula whole()
    {
        Formula formula = level(0);
        if (!m_rest.empty())
            throw InputError("an operator is missing before '{}'.", m_rest);
        return formula;
    }

private:
    std::string_view word() const { return m_rest.substr(0, m_rest.find_first_not_of(nameLetters)); }
    void skip(std::size_t length) { m_rest = trimmed(m_rest.substr(length)); }

    bool take(std::string_view token)
    {
        const bool isWord = nameLetters.find(token.front()) != std::string_view::npos;
        if (isWord ? word() != token : !m_rest.starts_with(token))
            return false;
        skip(token.size());
        return true;
    }

    void expect(std::string_view token, const std::string& user)
    {
        if (!take(token))
            throw InputError("{} needs '{}' {}.", user, token,
                             m_rest.empty() ? "at the end" : fmt::format("before '{}'", m_rest));
    }

    Formula level(std::size_t depth)
    {
        if (depth == operatorLevels.size())
            return operand();
        if (depth == comparisonLevel && take("not"))
            return operation("not", {level(depth)});
        Formula left = level(depth + 1);
        for (;;) {
            const auto found =
                std::ranges::find_if(operatorLevels[depth], [&](const auto& name) { return take(name); });
            if (found == operatorLevels[depth].end())
                return left;
            left = operation(*found, {left, level(depth + 1)});
        }
    }

    Formula operand()
    {
        if (take("-"))
            return operation("-", {Formula(), operand()});
        if (take("(")) {
            Formula inner = level(0);
            expect(")", "the bracket");
            return inner;
        }
        const std::string name(word());
        if (name.empty())
            throw InputError("a number or a name is missing {}.",
                             m_rest.empty() ? "at the end" : fmt::format("before '{}'", m_rest));
        if (decimalDigits.find(name.front()) != std::string_view::npos)
            return constant();
        skip(name.size());
        if (take("("))
            return call(name);
        if (!m_scope.numbers.contains(name))
            throw InputError("there is no number '{}'. Define it above, under [numbers].", name);
        return {Formula::Kind::Number, m_scope.numbers.at(name), name};
    }

    Formula constant()
    {
        const std::string_view digits = m_rest.substr(0, m_rest.find_first_not_of("0123456789."));
        const auto number = parseNumber(digits);
        if (!number)
            throw InputError("'{}' is not a number.", digits);
        skip(digits.size());
        std::string_view name = word();
        for (const std::string_view symbol : {"%", "µs"})
            if (m_rest.starts_with(symbol))
                name = symbol;
        const std::string_view after = m_rest.substr(name.size());
        if (after.substr(0, after.find_first_not_of(nameLetters, 1)) == "/s")
            name = m_rest.substr(0, name.size() + 2);
        Amount amount{1};
        if (const auto unit = unitNamed(name)) {
            amount = *unit;
            skip(name.size());
        }
        amount.value *= *number;
        return {.like = amount};
    }

    Formula call(const std::string& name)
    {
        static const std::map<std::string, int> functions = {{"known", 1}, {"abs", 1},   {"percent", 1}, {"log2", 1},
                                                             {"ceil", 1},  {"floor", 1}, {"shown", 1},   {"min", 2},
                                                             {"max", 2},   {"if", 3}};
        if (functions.contains(name)) {
            std::vector<Formula> operands = {level(0)};
            while (std::ssize(operands) < functions.at(name)) {
                expect(",", name);
                operands.push_back(level(0));
            }
            expect(")", name);
            return operation(name, std::move(operands));
        }
        if (!measures().contains(name))
            throw InputError("there is no measure '{}'. The manual's page on the lesson format lists them.", name);
        const Measure& measure = measures().at(name);
        Formula formula{Formula::Kind::Measure, measure.like, name};
        while (formula.curves.size() < measure.curves) {
            if (!formula.curves.empty())
                expect(",", name);
            const std::string& curve = formula.curves.emplace_back(word());
            if (!m_scope.curves.contains(curve))
                throw InputError("{} needs a curve, and there is none called '{}'. Name it above, under [curves].",
                                 name, curve);
            skip(curve.size());
        }
        for (const Unit unit : measure.arguments) {
            if (measure.curves > 0 || !formula.operands.empty())
                expect(",", name);
            requireUnit(formula.operands.emplace_back(level(0)), unit, name);
        }
        expect(")", name);
        return formula;
    }

    std::string_view m_rest;
    const Scope& m_scope;
};

double operate(const std::string& name, double a, double b)
{
    static const std::map<std::string, std::function<double(double, double)>> operations = {
        {"+", std::plus()},
        {"-", std::minus()},
        {"*", std::multiplies()},
        {"/", std::divides()},
        {"<", std::less()},
        {">", std::greater()},
        {"<=", std::less_equal()},
        {">=", std::greater_equal()},
        {"==", std::equal_to()},
        {"and", std::logical_and()},
        {"or", std::logical_or()},
        {"not", [](double x, double) -> double { return x == 0; }},
        {"min", [](double x, double y) { return std::min(x, y); }},
        {"max", [](double x, double y) { return std::max(x, y); }},
        {"abs", [](double x, double) { return std::abs(x); }},
        {"log2", [](double x, double) { return std::log2(x); }},
        {"ceil", [](double x, double) { return std::ceil(withoutRoundingError(x)); }},
        {"floor", [](double x, double) { return std::floor(withoutRoundingError(x)); }},
        {"percent", [](double x, double) { return x; }}};
    if (name == "known")
        return std::isfinite(a);
    // One operand can decide "and" and "or", even if the other is unknown.
    if (name == "and" && (a == 0 || b == 0))
        return 0;
    if (name == "or" && (std::abs(a) > 0 || std::abs(b) > 0))
        return 1;
    return std::isfinite(a) && std::isfinite(b) ? operations.at(name)(a, b) : NAN;
}

double valueOf(const Formula& formula, const LessonData& lessonData, const Numbers& numbers)
{
    const auto values = transformed(
        formula.operands, [&](const Formula& operand) { return evaluate(operand, lessonData, numbers).value; });
    if (formula.kind == Formula::Kind::Constant)
        return formula.like.value;
    if (formula.kind == Formula::Kind::Number)
        return numbers.at(formula.name).value;
    if (formula.kind == Formula::Kind::Operation && formula.name == "if")
        return std::isnan(values[0]) ? NAN : values[values[0] != 0 ? 1 : 2];
    if (formula.kind == Formula::Kind::Operation && formula.name == "shown")
        return asShown({values[0], formula.like.unit, formula.like.percent}).value;
    if (formula.kind == Formula::Kind::Operation)
        return operate(formula.name, values.front(), values.back());
    std::vector<const MeasuredCurve*> curves;
    for (const std::string& name : formula.curves) {
        const auto measured = lessonData.curvesByName.find(name);
        if (measured == lessonData.curvesByName.end())
            return NAN;
        curves.push_back(&measured->second);
    }
    if (std::ranges::any_of(values, [](double value) { return std::isnan(value); }))
        return NAN;
    return measures().at(formula.name).function(lessonData, curves, values);
}

} // namespace

Formula readFormula(std::string_view text, const Scope& scope)
{
    if (text.size() > longestFormula)
        throw InputError("a formula has at most {} characters. Name its parts under [numbers].", longestFormula);
    Formula formula = FormulaReader(text, scope).whole();
    if (!hasName(formula.like.unit))
        throw InputError("'{}' gives {}, which is not a time, size, bandwidth, rate or plain number.", trimmed(text),
                         nameOf(formula.like.unit));
    return formula;
}

Formula readCondition(std::string_view text, const Scope& scope)
{
    Formula condition = readFormula(text, scope);
    if (condition.like.unit != plainUnit)
        throw InputError("'{}' is {}, not a condition. Compare it with something, or use known(...).", text,
                         nameOf(condition.like.unit));
    return condition;
}

double readConstant(const std::string& text, Unit unit)
{
    const Amount amount = evaluate(readFormula(text, {}), {}, {});
    if (amount.unit != unit || !amount.known() || amount.value < 0 || amount.value >= 1e15)
        throw InputError("'{}' is not {}.", text, nameOf(unit));
    return amount.value;
}

Text readText(std::string_view words, const Scope& scope)
{
    Text text;
    for (auto open = words.find('{'); open != std::string_view::npos; open = words.find('{')) {
        const auto close = words.find('}', open);
        if (close == std::string_view::npos)
            throw InputError("a {{ is not closed.");
        text.emplace_back(std::string(words.substr(0, open)));
        text.emplace_back(readFormula(words.substr(open + 1, close - open - 1), scope));
        words.remove_prefix(close + 1);
    }
    text.emplace_back(std::string(words));
    return text;
}

Amount evaluate(const Formula& formula, const LessonData& lessonData, const Numbers& numbers)
{
    const double value = valueOf(formula, lessonData, numbers);
    return {std::isfinite(value) ? value : NAN, formula.like.unit, formula.like.percent};
}

} // namespace mpilens::lessons
