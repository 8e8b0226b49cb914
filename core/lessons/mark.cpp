#include "core/lessons/mark.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <algorithm>
#include <cmath>
#include <regex>

namespace mpilens::lessons
{
namespace
{

constexpr double defaultTolerance = 0.1;
/// Rounding to two digits moves a value by up to 5%, which cannot carry it past the middle of a gap of this width.
constexpr double safeGap = 0.1;

/// A whole plain number, such as that of steps.
bool isCount(const Amount& amount)
{
    return amount.unit == plainUnit && !amount.percent && amount.value == std::floor(amount.value);
}

double leewayOf(const AskedQuestion& question)
{
    const Amount& answer = question.answer;
    const double tolerance = question.within.value_or(isCount(answer) ? 0 : defaultTolerance);
    return tolerance * (answer.percent ? 1 : std::abs(answer.value));
}

std::string whyWrong(const AskedQuestion& question, const Amount& given)
{
    const Amount& answer = question.answer;
    if (isCount(answer) && !isCount(given))
        return "The answer is a whole number.";
    const double tolerance = std::max(question.within.value_or(defaultTolerance), 0.01);
    const double off = std::max(given.value / answer.value, answer.value / given.value);
    const auto about = [&](double factor) { return std::abs(off / factor - 1) <= tolerance; };
    const bool hasBytes = answer.unit == bandwidthUnit || answer.unit == sizeUnit;
    std::string remark = fmt::format("{} is too {}.", format(given), given.value > answer.value ? "high" : "low");
    if (about(-1))
        remark += " Check the sign.";
    else if (about(1e3) || about(1e6))
        remark += " The digits are right, so check the prefixes of the units.";
    else if (about(8) && hasBytes)
        remark += " It is off by a factor of 8, so check for bits in place of bytes.";
    return remark;
}

Mark markNumber(const AskedQuestion& question, const Amount& given)
{
    const Amount& answer = question.answer;
    const double leeway = leewayOf(question);
    const double error = std::abs(given.value - answer.value);
    const bool fits = (error <= leeway || format(given) == format(answer)) && given.value * answer.value >= 0 &&
                      (isCount(given) || !isCount(answer));
    bool ambiguous = false;
    for (const FilledMistake& mistake : question.mistakes) {
        const Amount wrong{mistake.value, answer.unit, answer.percent};
        const double distance = std::abs(given.value - wrong.value);
        const bool tooClose =
            std::abs(wrong.value - answer.value) <= std::min(2 * leeway, safeGap * std::abs(answer.value)) ||
            format(wrong) == format(answer);
        ambiguous = ambiguous || tooClose;
        const bool madeIt = distance <= error && (fits || distance <= 0.05 * std::abs(wrong.value));
        if (madeIt && !(tooClose && fits))
            return {Mark::Result::Wrong, std::string(trimmed(fmt::format("{} is not right. {}", format(given),
                                                                         joined(mistake.remark, ""))))};
    }
    if (!fits)
        return {Mark::Result::Wrong, whyWrong(question, given)};
    if (ambiguous)
        return {Mark::Result::Undecided, "The value fits, but with these measurements a common mistake gives nearly "
                                         "the same value, so it does not show that the reasoning is right."};
    return {Mark::Result::Right, "Right."};
}

Mark markChoice(const AskedQuestion& question, double chosen)
{
    if (chosen == question.answer.value)
        return {Mark::Result::Right, "Right."};
    const auto mistake = std::ranges::find(question.mistakes, chosen, &FilledMistake::value);
    return {Mark::Result::Wrong,
            "That is not right." + (mistake == question.mistakes.end() ? "" : " " + joined(mistake->remark, ""))};
}

} // namespace

double valueOfAnswer(const AskedQuestion& question, std::string_view typed)
{
    if (question.kind == QuestionKind::Number)
        return withoutRoundingError(readAnswer(typed, question.answer));
    const double chosen = parseNumber(trimmed(typed)).value_or(0);
    if (!isChoiceNumber(chosen, question.choices.size()))
        throw InputError("choose one of the answers.");
    return chosen;
}

Mark mark(const AskedQuestion& question, std::string_view typed)
{
    if (question.kind == QuestionKind::FreeText)
        return {Mark::Result::Undecided, "Free text is not marked automatically."};
    const double given = valueOfAnswer(question, typed);
    if (!question.answer.known())
        return {Mark::Result::Undecided, "These measurements do not give the right answer, so it cannot be checked."};
    if (question.kind == QuestionKind::Choice)
        return markChoice(question, given);
    const auto markOf = [&](double value) {
        return markNumber(question, {value, question.answer.unit, question.answer.percent});
    };
    // Sizes are read in powers of 1024, but a student who computes with GB/s may well mean 1000 B by a kB.
    static const std::regex decimalSize(R"((.*[0-9. ])([kmg])(b|bytes?) *)", std::regex::icase);
    const std::string text(typed);
    if (std::smatch match; question.answer.unit == sizeUnit && std::regex_match(text, match, decimalSize)) {
        const auto power = static_cast<double>(std::string_view("kmg").find(lowerCase(match.str(2))) + 1);
        if (Mark decimal = markOf(given * std::pow(1000.0 / 1024, power)); decimal.result == Mark::Result::Right)
            return decimal;
    }
    // In 1,457 the comma is taken to group thousands, but may be a decimal comma.
    double other = given;
    problemOf([&] { other = valueOfAnswer(question, replaced(typed, ",", ".")); });
    if (markOf(given).result == Mark::Result::Wrong && markOf(other).result != Mark::Result::Wrong)
        return {Mark::Result::Undecided, "The value fits only if its comma is a decimal comma. Write it with a point."};
    return markOf(given);
}

std::string rightAnswerText(const AskedQuestion& question)
{
    if (question.kind == QuestionKind::FreeText || !question.answer.known())
        return "";
    if (question.kind == QuestionKind::Number)
        return format(question.answer);
    const auto number = static_cast<std::size_t>(question.answer.value);
    return fmt::format("{}. {}", number, joined(question.choices[number - 1], ""));
}

} // namespace mpilens::lessons
