// Answers each built-in question as a student would, from the values that it shows, rightly and wrongly.
#include "core/base/error.h"
#include "core/formats/open.h"
#include "tests/learn/samples.h"

#include <gmock/gmock.h>
#include <rapidcheck.h>

namespace mpilens::test
{
namespace
{

using namespace lessons;
using ShownValues = std::vector<double>;

ShownValues valuesShownIn(const AskedQuestion& question)
{
    ShownValues values;
    for (std::size_t part = 1; part < question.ask.size(); part += 2)
        for (const Unit unit : {plainUnit, timeUnit, bandwidthUnit, sizeUnit})
            if (problemOf([&] { values.push_back(readAnswer(question.ask[part], {0, unit})); }).empty())
                break;
    return values;
}

/// The right answer first, and then those of wrong reasonings.
using Reasonings = ShownValues (*)(const ShownValues& v);

/// By lesson and question.
const std::map<std::pair<int, int>, Reasonings> reasonings = {
    {{1, 1}, [](const ShownValues& v) { return ShownValues{256 * v[0], v[0], 128 * v[0], 512 * v[0], v[0] / 256}; }},
    {{1, 2},
     [](const ShownValues& v) { return ShownValues{v[0] * v[1], v[0] * v[1] / 2, 2 * v[0] * v[1], 8 * v[0] * v[1]}; }},
    {{2, 1},
     [](const ShownValues& v) {
         return ShownValues{v[0] + v[2] / v[1], v[2] / v[1] - v[0], v[2] / v[1], v[0] - v[2] / v[1],
                            -v[0] - v[2] / v[1]};
     }},
    {{3, 1},
     [](const ShownValues& v) {
         return ShownValues{
             std::floor(v[0] / 8), std::floor(v[0] / 8) + 1, std::floor(v[0] / 8) - 1, v[0] / 4, v[0] / 16, v[0]};
     }},
    {{3, 2}, [](const ShownValues& v) { return ShownValues{2000 * v[0], 1000 * v[0], 500 * v[0], 4000 * v[0]}; }},
    {{4, 1},
     [](const ShownValues& v) {
         return ShownValues{50'000. * 131'072 / v[0], 50'000. * 128 / v[0], 1e5 * 131'072 / v[0],
                            v[0] / 50'000 / 131'072};
     }},
    {{5, 1},
     [](const ShownValues& v) {
         return ShownValues{1e4 * v[1], 1e4 * v[0], 1e4 * (v[0] + v[1]), 1e4 * (v[1] - v[0])};
     }},
    {{5, 2},
     [](const ShownValues& v) {
         const double saved = v[0] + v[1] - v[2];
         return ShownValues{saved / v[0], 1 - saved / v[0],     saved / v[1],
                            saved / v[2], v[2] / (v[0] + v[1]), v[1] / v[2]};
     }},
    {{6, 1}, [](const ShownValues& v) { return ShownValues{2.4e9 / v[0], 6e8 / v[0], 9.6e9 / v[0], 4.8e9 / v[0]}; }},
    {{6, 2}, [](const ShownValues&) { return ShownValues{0.125, 0.0625, 0.25, 1, 8}; }},
    {{7, 1}, [](const ShownValues&) { return ShownValues{6, 6.5, 5.9, 5, 7, 8, 63}; }},
    {{7, 2},
     [](const ShownValues& v) {
         return ShownValues{10 * v[0], 9 * v[0], std::log2(600) * v[0], 11 * v[0], 599 * v[0]};
     }},
    {{8, 1}, [](const ShownValues& v) { return ShownValues{v[0] / v[1], v[1] / v[0], 1 - v[1] / v[0]}; }},
    {{9, 1},
     [](const ShownValues& v) {
         return ShownValues{2 * v[2] + v[1], 2 * v[2] + v[0] / 4, 2 * v[2] + v[1] + v[0] / 4, v[1],
                            v[2] + v[1],     2 * v[2] + v[0]};
     }},
    {{10, 1},
     [](const ShownValues& v) {
         const double mean = (v[0] + v[1] + v[2] + v[3]) / 4;
         return ShownValues{mean / v[0], v[0] / mean, 1 - mean / v[0], v[1] / v[0], (v[1] + v[2]) / 2 / v[0]};
     }},
    {{10, 2}, [](const ShownValues& v) { return ShownValues{v[0] - v[1], v[1] - v[0], 2 * (v[0] - v[1]), v[1]}; }},
    {{11, 1}, [](const ShownValues&) { return ShownValues{192, 6, 63, 384, 189, 186}; }},
    {{11, 2}, [](const ShownValues& v) {
         return ShownValues{0.8 * v[0] * v[1], v[0] * v[1], 1.25 * v[0] * v[1], 2 * v[0] * v[1]};
     }}};

const std::map<int, std::string> rightChoices = {
    {1, "Half the latency"}, {2, "longest message"}, {3, "MPI_Irecv"}, {4, "writes to its buffer"},
    {5, "Neither"},          {7, "fewer bytes"},     {8, "The mean"},  {9, "stays the same"},
    {10, "most work"},       {11, "smaller size"}};

Mark::Result resultOf(const AskedQuestion& question, double value)
{
    const Amount& like = question.answer;
    const std::string unit = like.unit == timeUnit ? "s" : ""; // A size without a unit is in bytes.
    return mark(question, fmt::format("{:.8g} {}", like.percent ? 100 * value : value, unit)).result;
}

void expectOnlyRightReasoningPasses(int lessonNumber, const AskedQuestion& question, bool mustDecide)
{
    SCOPED_TRACE(question.wording());
    for (std::size_t choice = 0; choice < question.choices.size(); ++choice)
        EXPECT_EQ(resultOf(question, static_cast<double>(choice + 1)) == Mark::Result::Right,
                  question.choices[choice][0].find(rightChoices.at(lessonNumber)) != std::string::npos);
    if (question.kind != QuestionKind::Number)
        return;
    const ShownValues answers = reasonings.at({lessonNumber, question.number})(valuesShownIn(question));
    EXPECT_THAT(resultOf(question, answers[0]),
                testing::AnyOf(Mark::Result::Right, mustDecide ? Mark::Result::Right : Mark::Result::Undecided));
    for (const double wrong : std::span(answers).subspan(1))
        EXPECT_NE(resultOf(question, wrong), Mark::Result::Right) << wrong;
}

TEST(BuiltInQuestions, OnEachRecordingOnlyTheRightReasoningPasses)
{
    int number = 0;
    std::set<std::pair<int, int>> asked;
    for (const Lesson& lesson : builtInLessons()) {
        ++number;
        for (const Recording& recording : lesson.recordings) {
            SCOPED_TRACE(recording.label);
            for (const AskedQuestion& question : lessonTextFor(lesson, recordedData(lesson, recording)).questions) {
                expectOnlyRightReasoningPasses(number, question, true);
                asked.emplace(number, question.number);
            }
        }
        EXPECT_TRUE(std::ranges::count(asked, number, &std::pair<int, int>::first) == std::ssize(lesson.questions))
            << lesson.title;
    }
}

TEST(BuiltInQuestions, NoWrongReasoningPassesWhereAllCurvesNearlyCoincide)
{
    int number = 0;
    for (const Lesson& lesson : builtInLessons()) {
        ++number;
        if (lesson.experiments.empty())
            continue;
        for (const double spread : {0.0, 0.004, 0.04}) {
            std::vector<mpilens::Run> runs;
            for (const std::string& name : lesson.recordings[0].files)
                for (Series& series : runs.emplace_back(openRun(sourceLibrary().pathOf(lesson, name))).series)
                    for (Point& point : series.points)
                        for (Sample& sample : point.samples)
                            sample.seconds =
                                (1e-6 + static_cast<double>(point.bytes) / 1e9) * (1 + spread * (sample.round % 2));
            const auto questions =
                lessonTextFor(lesson, lessonDataFor(lesson, runs, nullptr, sourceLibrary().scheduleOf(lesson)))
                    .questions;
            EXPECT_EQ(questions.size(), lesson.questions.size()) << lesson.title;
            for (const AskedQuestion& question : questions)
                expectOnlyRightReasoningPasses(number, question, false);
        }
    }
}

TEST(Marking, AListedMistakeOrTheWrongSignIsNeverRightHoweverCloseOrRounded)
{
    EXPECT_TRUE(rc::check([] {
        const Amount like = *rc::gen::element(Amount{0, timeUnit}, Amount{0, plainUnit}, Amount{0, plainUnit, true});
        const double right = std::pow(10.0, *rc::gen::inRange(-300, 100) / 100.0);
        const double wrong = right * (1 + *rc::gen::resize(100, rc::gen::inRange(-300, 300)) / 1000.0);
        const AskedQuestion question{.answer = {right, like.unit, like.percent},
                                     .within = *rc::gen::inRange(1, 50) / 100.0,
                                     .mistakes = {{wrong}}};
        RC_ASSERT(resultOf(question, wrong) != Mark::Result::Right);
        RC_ASSERT(mark(question, format({wrong, like.unit, like.percent})).result != Mark::Result::Right);
        RC_ASSERT(resultOf(question, -right) == Mark::Result::Wrong);
        RC_ASSERT(resultOf(question, right) != Mark::Result::Wrong);
    }));
}

TEST(Marking, SaysThatItCannotTellWhereAMistakeGivesNearlyTheSameValue)
{
    AskedQuestion question{.answer = {1e-3, timeUnit}, .within = 0.05, .mistakes = {{0.97e-3, {"Take the longer."}}}};
    EXPECT_EQ(mark(question, "1 ms").result, Mark::Result::Undecided);
    EXPECT_EQ(mark(question, "2 ms").result, Mark::Result::Wrong);
    question.mistakes[0].value = 0.5e-3;
    EXPECT_EQ(mark(question, "1 ms").result, Mark::Result::Right);
    EXPECT_THAT(mark(question, "0.5 ms").remark, testing::EndsWith("Take the longer."));
}

TEST(Marking, ACountIsExactUnlessTheLessonGivesATolerance)
{
    EXPECT_EQ(mark({.answer = {505}}, "506").result, Mark::Result::Wrong);
    EXPECT_EQ(mark({.answer = {505}}, "505.001").result, Mark::Result::Wrong);
    EXPECT_EQ(mark({.answer = {505}, .within = 0.1}, "506").result, Mark::Result::Right);
    EXPECT_EQ(mark({.answer = {6}, .within = 0.1}, "6.5").result, Mark::Result::Wrong);
    EXPECT_EQ(mark({.answer = {8185}}, "8.185k").result, Mark::Result::Right);
}

} // namespace
} // namespace mpilens::test
