// Each built-in recording shows its lesson's point, and the lesson's text agrees with its plots.
#include "core/formats/open.h"
#include "core/view/learn/figures.h"
#include "tests/learn/samples.h"

#include <fmt/format.h>

#include <gmock/gmock.h>

namespace mpilens::test
{
namespace
{

using namespace lessons;

double valueIn(int lessonNumber, std::size_t recording, const std::string& formula)
{
    const Lesson lesson = builtInLessons().at(lessonNumber - 1);
    Scope scope;
    for (const CurveName& curve : lesson.curves)
        scope.curves.insert(curve.name);
    return evaluate(readFormula(formula, scope), recordedData(lesson, lesson.recordings.at(recording)), {}).value;
}

void collectMeasures(const Formula& formula, std::vector<Formula>& found)
{
    if (formula.kind == Formula::Kind::Measure)
        found.push_back(formula);
    for (const Formula& operand : formula.operands)
        collectMeasures(operand, found);
}

std::vector<Formula> measuresIn(const Lesson& lesson)
{
    std::vector<Formula> found;
    for (const auto& [name, formula] : lesson.numbers)
        collectMeasures(formula, found);
    for (const Paragraph& paragraph : lesson.explanation)
        for (const auto& part : paragraph.text)
            if (const auto* formula = std::get_if<Formula>(&part))
                collectMeasures(*formula, found);
    return found;
}

/// The heights of all points, and the lengths of all bars.
std::vector<double> plottedValues(const Lesson& lesson, const LessonData& lessonData)
{
    std::vector<double> values;
    for (const Plot& plot : lesson.plots) {
        for (const Panel& panel : learn::lessonFigure(lesson, plot, lessonData).panels) {
            for (const Trace& trace : panel.traces)
                std::ranges::transform(trace.points, std::back_inserter(values), &DataPoint::y);
            std::ranges::transform(panel.levels, std::back_inserter(values), &Guide::value);
            for (const Box& box : panel.boxes)
                values.push_back(box.x.high - box.x.low);
        }
    }
    return values;
}

TEST(Recordings, AreCompleteAndSayHowTheyWereMade)
{
    for (const auto& entry : std::filesystem::directory_iterator(MPILENS_SOURCE_DIR "/resources/recordings")) {
        EXPECT_THAT(readFile(entry.path()), testing::Not(testing::ContainsRegex("[\" =]/(work|home|tmp|root)")))
            << entry;
        if (entry.path().extension() != ".mpilens")
            continue;
        const mpilens::Run run = openRun(entry.path());
        EXPECT_EQ(run.ending(), Ending::Complete) << entry;
        EXPECT_THAT(provenanceOf(run, true), testing::HasSubstr("one machine")) << entry;
    }
}

TEST(Recordings, EachValueThatALessonQuotesFromAPlottedCurveIsOnItsPlot)
{
    const std::set<std::string> plotted = {"time",    "throughput", "textbook",    "overlap", "minimum",
                                           "maximum", "job",        "computation", "waiting"};
    for (const Lesson& lesson : builtInLessons()) {
        for (const Recording& recording : lesson.recordings) {
            const LessonData lessonData = recordedData(lesson, recording);
            const auto values = plottedValues(lesson, lessonData);
            Numbers numbers;
            for (const auto& [name, formula] : lesson.numbers)
                numbers[name] = evaluate(formula, lessonData, numbers);
            for (const Formula& measure : measuresIn(lesson)) {
                // Lesson 7 draws its ping-pong only as the textbook's time for two ranks, which is the same.
                if (!plotted.contains(measure.name))
                    continue;
                const double quoted = evaluate(measure, lessonData, numbers).value;
                EXPECT_THAT(values, testing::Contains(testing::DoubleNear(quoted, 1e-6 * quoted)))
                    << lesson.title << ", " << recording.label << ": " << measure.name;
            }
        }
    }
}

TEST(Recordings, TheTextbookTimeOfABroadcastIsAMultipleOfTheMeasuredMessage)
{
    EXPECT_NEAR(valueIn(7, 0, "textbook(linear8, 256 KiB) / time(pp, 256 KiB)"), 7, 1e-9);
    EXPECT_NEAR(valueIn(7, 0, "textbook(tree8, 256 KiB) / time(pp, 256 KiB)"), 3, 1e-9);
    EXPECT_NEAR(valueIn(7, 0, "time(linear8, 256 KiB) / textbook(linear8, 256 KiB)"), 1, 0.05);
    EXPECT_NEAR(valueIn(7, 0, "time(tree8, 256 KiB) / textbook(tree8, 256 KiB)"), 1, 0.15);
}

TEST(Recordings, TheCollectivesLessonUsesItsOwnNamesAndSaysWhichRunHadTwoNodes)
{
    const Lesson lesson = builtInLessons().at(6);
    const LessonData lessonData = recordedData(lesson, lesson.recordings.at(0));
    EXPECT_EQ(learn::lessonFigure(lesson, lesson.plots.at(1), lessonData).guides.at(0).label, "ring leads");
    EXPECT_THAT(lessonTextFor(lesson, lessonData).provenance,
                testing::AllOf(testing::HasSubstr("For bcast and allreduce: The eight nodes"),
                               testing::HasSubstr("For pingpong: The two nodes")));
}

TEST(Recordings, AJobOfTheScheduleCostsItsMessages)
{
    for (const std::size_t recording : {0, 1, 2}) {
        EXPECT_NEAR(valueIn(9, recording, "job(1) / time(pp, 64 B)"), 400'000, 1);
        EXPECT_NEAR(valueIn(9, recording, "job(2) / time(pp, 256 KiB)"), 2000, 0.01);
    }
}

TEST(Recordings, TheFirstLessonDrawsOneLineThatFits)
{
    const Lesson lesson = builtInLessons().front();
    const Figure figure =
        learn::lessonFigure(lesson, lesson.plots.at(0), recordedData(lesson, lesson.recordings.at(0)));
    EXPECT_EQ(std::ranges::count_if(figure.panels.at(0).traces, &Trace::isModel), 1);
    EXPECT_LT(valueIn(1, 0, "weighted_error(pp)"), 0.1);
}

TEST(Recordings, OnlyEagerNonBlockingMessagesOverlapOnTheLink)
{
    EXPECT_GT(valueIn(5, 0, "overlap(started, 32 KiB)"), 0.6);
    EXPECT_LT(valueIn(5, 0, "overlap(blocked, 32 KiB)"), 0.15);
    EXPECT_LT(valueIn(5, 0, "overlap(started, 256 KiB)"), 0.15);
}

TEST(Recordings, HalfOfATrianglesRowsHoldThreeQuartersOfItsWork)
{
    EXPECT_NEAR(valueIn(10, 0, "load_balance()"), 0.5 / 0.75, 0.03);
    EXPECT_EQ(valueIn(10, 0, "busiest_rank()"), 1);
    EXPECT_GT(valueIn(10, 1, "load_balance()"), 0.95);
    EXPECT_TRUE(std::isnan(valueIn(10, 0, "computation(2)")));
}

TEST(Recordings, TheAllToAllAlgorithmsCrossOnce)
{
    EXPECT_GT(valueIn(11, 0, "time(pairwise, 8 B) / time(bruck, 8 B)"), 1.5);
    EXPECT_NEAR(valueIn(11, 0, "time(bruck, 32 KiB) / time(pairwise, 32 KiB)"), 12.0 / 7, 0.4);
    const std::string at = "crossover(bruck, pairwise)";
    EXPECT_EQ(valueIn(11, 0, fmt::format("time(bruck, {0}) > time(pairwise, {0})", at)), 1);
    EXPECT_EQ(valueIn(11, 0, fmt::format("time(bruck, {0} / 4) <= time(pairwise, {0} / 4)", at)), 1);
    EXPECT_TRUE(std::isnan(valueIn(11, 0, "crossover(pairwise, bruck)")));
}

} // namespace
} // namespace mpilens::test
