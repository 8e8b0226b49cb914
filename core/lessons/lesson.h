// A lesson, as its file gives it. docs/lesson-format.md describes the format.
#pragma once

#include "core/lessons/formula.h"
#include "core/lessons/messages.h"
#include "core/lessons/question.h"
#include "core/plan/plan.h"

namespace mpilens::lessons
{

constexpr int lessonVersion = 2;

struct Paragraph {
    std::optional<Formula> condition;
    bool otherwise = false; ///< It is shown only if the conditions of those before it were false.
    Text text;
};

struct CurveName {
    std::string name;
    std::string label;
    /// What a series must have: "benchmark", "ranks", "run" (counted from 1), or any of its settings.
    std::map<std::string, std::string> traits;
};

struct Recording {
    std::string label;
    std::vector<std::string> files; ///< File names without a folder.
    double linkBytesPerSecond = NAN;
};

struct Plot {
    enum class Kind { Sizes, Ranks, Samples, Histogram, Timeline, Playground, Diagram, Program };

    Kind kind = Kind::Sizes;
    std::string title;
    std::vector<std::string> curves;
    std::set<std::string> show; ///< Panels and overlays of a plot against size or ranks.
    std::vector<Model> models;
    Bytes bytes = 0;
    std::string pattern;
    int ranks = 8;
    std::string view; ///< Of a program, as 'mpilens breakdown --view' spells it.
};

struct Lesson {
    std::string source;
    std::string title;
    bool withholdsSolutions = false; ///< Its page neither checks answers nor shows solutions.
    std::vector<std::string> intro;
    std::string code; ///< The lines of MPI that it times.
    std::vector<Plan> experiments;
    std::vector<Recording> recordings;
    std::string scheduleFile;
    Settings scheduleCosts; ///< Costs that a ping-pong cannot give, named as in schedule::typedOptions().
    std::vector<CurveName> curves;
    std::vector<std::pair<std::string, Formula>> numbers; ///< Each may use those before it.
    std::string predictionAsk;
    Formula predicted;
    std::vector<Plot> plots;
    std::vector<Paragraph> explanation;
    std::vector<Question> questions;

    /// False for a student's copy, from which nothing can be marked.
    bool hasAnswers() const;
    bool hasPlot(Plot::Kind kind) const;
};

/// Throws InputError as "SOURCE:LINE: cause".
Lesson readLesson(std::string_view text, const std::string& source);

} // namespace mpilens::lessons
