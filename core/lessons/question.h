// A lesson's questions: as its file gives them, and as they are asked with the values of one set of runs.
#pragma once

#include "core/lessons/formula.h"
#include "core/lessons/sections.h"

namespace mpilens::lessons
{

enum class QuestionKind { Number, Choice, FreeText };

/// What a likely wrong reasoning gives.
struct Mistake {
    Formula value;
    Text remark;
};

struct Question {
    std::string key; ///< Follows from its wording, so it is the same in a student's copy and after reordering.
    QuestionKind kind = QuestionKind::Number;
    std::optional<Formula> condition;
    Text ask;
    std::vector<Text> choices;
    Amount like; ///< The kind of number that is asked for.
    /// For a choice, its number from 1. There is none for free text, or in a student's copy.
    std::optional<Formula> answer;
    /// The tolerance, as a fraction of the answer, or of 100% if the answer is a percentage.
    std::optional<double> within;
    std::vector<Mistake> mistakes;
    double points = 1;
    Text hint;
    Text solution;
};

/// Throws InputError.
Question readQuestion(const SectionFields& fields, const Scope& scope, bool mayLackAnswer);

/// The value of 'unit:' that stands for this kind of number.
std::string unitWord(const Amount& like);

bool isChoiceNumber(double number, std::size_t choices);

/// Text and formatted values alternately, starting with text.
using FilledText = std::vector<std::string>;

struct FilledMistake {
    double value = 0;
    FilledText remark;
};

struct AskedQuestion {
    int number = 0; ///< Its place in the lesson's file, from 1.
    std::string key;
    QuestionKind kind = QuestionKind::Number;
    FilledText ask;
    std::vector<FilledText> choices;
    Amount answer; ///< Its unit is set even where its value is unknown.
    std::optional<double> within;
    std::vector<FilledMistake> mistakes;
    double points = 1;
    FilledText hint;
    FilledText solution;

    /// The question and its numbered choices, a line each.
    std::string wording() const;
};

} // namespace mpilens::lessons
