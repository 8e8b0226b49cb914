#include "core/lessons/question.h"

#include "core/base/crc32.h"
#include "core/base/error.h"
#include "core/base/text.h"

#include <algorithm>
#include <array>

namespace mpilens::lessons
{
namespace
{

constexpr std::size_t mostChoices = 10;
constexpr double mostPoints = 1000;

const std::vector<std::string> unitWords = {"number", "percentage", "time", "size", "bandwidth", "rate"};
constexpr std::array<Amount, 6> amountsOfUnitWords = {
    {{}, {0, plainUnit, true}, {0, timeUnit}, {0, sizeUnit}, {0, bandwidthUnit}, {0, rateUnit}}};

QuestionKind questionKindOf(const SectionFields& fields)
{
    if (fields.has("kind"))
        return static_cast<QuestionKind>(indexIn({"number", "choice", "text"}, fields.value("kind")));
    return fields.has("choice") ? QuestionKind::Choice : QuestionKind::Number;
}

std::string keyOfQuestion(const SectionFields& fields)
{
    std::uint32_t sum = 0;
    for (const char* key : {"if", "ask", "choice"})
        fields.forEach(key, [&](const std::string& value) { sum = crc32Of(value + '\n', sum); });
    return fmt::format("{:08x}", sum);
}

/// A formula whose value is compared with what the student gives.
Formula readCandidate(std::string_view text, const Question& question, const Scope& scope)
{
    Formula formula = readFormula(text, scope);
    const bool isConstant = formula.kind == Formula::Kind::Constant;
    if (question.kind == QuestionKind::Choice &&
        (formula.like.unit != plainUnit ||
         (isConstant && !isChoiceNumber(formula.like.value, question.choices.size()))))
        throw InputError("'{}' is not the number of a choice. Give one from 1 to {}.", text, question.choices.size());
    return formula;
}

void readAnswerAndMistakes(Question& question, const SectionFields& fields, const Scope& scope)
{
    question.answer = readCandidate(fields.value("answer"), question, scope);
    const Amount& like = question.answer->like;
    if (fields.has("unit") && fields.value("unit") != unitWord(like))
        throw InputError("the unit of the answer is '{}', not '{}'.", unitWord(like), fields.value("unit"));
    question.like = like;
    fields.forEach("wrong", [&](std::string_view text) {
        const auto bar = std::min(text.find('|'), text.size());
        Formula value = readCandidate(trimmed(text.substr(0, bar)), question, scope);
        if (value.like.unit != like.unit)
            throw InputError("this wrong answer is {}, and the right one is {}.", nameOf(value.like.unit),
                             nameOf(like.unit));
        question.mistakes.push_back(
            {std::move(value), readText(trimmed(text.substr(std::min(bar + 1, text.size()))), scope)});
    });
}

} // namespace

Question readQuestion(const SectionFields& fields, const Scope& scope, bool mayLackAnswer)
{
    Question question{.key = keyOfQuestion(fields), .kind = questionKindOf(fields)};
    std::vector<std::string> keys = {"kind", "if", "ask", "points", "hint", "solution"};
    if (question.kind == QuestionKind::Number)
        keys.insert(keys.end(), {"answer", "wrong", "within", "unit"});
    if (question.kind == QuestionKind::Choice)
        keys.insert(keys.end(), {"answer", "wrong", "choice"});
    fields.allow(keys, {"choice", "wrong"});

    if (fields.has("if"))
        question.condition = readCondition(fields.value("if"), scope);
    question.ask = readText(fields.value("ask"), scope);
    fields.forEach("choice", [&](const std::string& text) { question.choices.push_back(readText(text, scope)); });
    if (question.kind == QuestionKind::Choice && (question.choices.size() < 2 || question.choices.size() > mostChoices))
        throw InputError("a multiple-choice question has 2 to {} lines of 'choice:'.", mostChoices);
    if (question.kind != QuestionKind::FreeText && (fields.has("answer") || !mayLackAnswer))
        readAnswerAndMistakes(question, fields, scope);
    else if (question.kind == QuestionKind::Number)
        question.like = amountsOfUnitWords[indexIn(unitWords, fields.value("unit"))];
    if (fields.has("within"))
        question.within = readConstant(fields.value("within"), plainUnit);
    if (question.within >= 1)
        throw InputError("'within' must be a percentage below 100%, such as 10%.");
    if (fields.has("points"))
        question.points = readConstant(fields.value("points"), plainUnit);
    if (question.points > mostPoints)
        throw InputError("a question has at most {} points.", mostPoints);
    if (fields.has("hint"))
        question.hint = readText(fields.value("hint"), scope);
    if (fields.has("solution"))
        question.solution = readText(fields.value("solution"), scope);
    return question;
}

std::string unitWord(const Amount& like)
{
    const auto* found = std::ranges::find_if(amountsOfUnitWords, [&](const Amount& amount) {
        return amount.unit == like.unit && amount.percent == like.percent;
    });
    return unitWords.at(found - amountsOfUnitWords.begin());
}

bool isChoiceNumber(double number, std::size_t choices)
{
    return number >= 1 && number <= static_cast<double>(choices) && number == std::floor(number);
}

std::string AskedQuestion::wording() const
{
    std::string text = joined(ask, "");
    for (std::size_t index = 0; index < choices.size(); ++index)
        text += fmt::format("\n{}. {}", index + 1, joined(choices[index], ""));
    return text;
}

} // namespace mpilens::lessons
