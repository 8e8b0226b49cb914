// What lessons say about machines whose times are known, and the scripts of the message diagram.
#include "core/analysis/textbook.h"
#include "core/base/text.h"
#include "core/formats/open.h"
#include "core/lessons/manualmodel.h"
#include "core/schedule/read/reader.h"
#include "tests/analysis/synthetic.h"
#include "tests/learn/samples.h"

#include <gmock/gmock.h>

#include <bitset>
#include <filesystem>

namespace mpilens::test
{
namespace
{

using namespace lessons;
using testing::HasSubstr;
using testing::Not;

mpilens::Run pingpongRun(const TimeOf& time)
{
    return {.series = {printedSeries(time)}};
}

std::string explanationText(const LessonText& lessonText)
{
    std::string text;
    for (const FilledText& filled : lessonText.explanation)
        text += joined(filled, "") + "\n";
    return text;
}

std::vector<mpilens::Run> recordedRuns(const Recording& recording)
{
    std::vector<mpilens::Run> runs;
    runs.reserve(recording.files.size());
    for (const std::string& name : recording.files)
        runs.push_back(openRun(MPILENS_SOURCE_DIR "/resources/recordings/" + name));
    return runs;
}

TEST(LessonText, UsesTheNumbersOfTheRun)
{
    const Lesson lesson = builtInLessons().at(0);
    const LessonText lessonText = lessonTextFor(lesson, lessonDataFor(lesson, {pingpongRun(hockney(2e-6, 1e9))}));
    EXPECT_NEAR(lessonText.result.value, 3.024 / 2.008, 1e-9);
    EXPECT_THAT(explanationText(lessonText), HasSubstr("An 8 B message took 2.01 µs, and one of 1 KiB took 3.02 µs."));
    EXPECT_THAT(explanationText(lessonText), HasSubstr("The line's bandwidth is 1.00 GB/s."));
    EXPECT_NEAR(lessonText.questions.at(0).answer.value, 256 * 3.024e-6, 1e-12);
    EXPECT_EQ(joined(compareWithPrediction(128, lessonText.result), ""),
              "You predicted 128, and the result is 1.51: your prediction was too high by a factor of 85.0.");
    EXPECT_THAT(joined(compareWithPrediction(1.4, lessonText.result), ""), HasSubstr("was close"));
}

TEST(LessonText, CallsARegressionWrongOnlyWhenItIs)
{
    const Lesson lesson = builtInLessons().at(1);
    const auto told = [&](const TimeOf& time) {
        return explanationText(lessonTextFor(lesson, lessonDataFor(lesson, {pingpongRun(time)})));
    };
    EXPECT_THAT(told(hockney(1e-6, 1e9)), HasSubstr("1.00 µs, not far from"));
    EXPECT_THAT(told([](double bytes) { return 1e-6 + bytes / 1e9 + bytes * bytes / 1e16; }),
                HasSubstr("would arrive before it was sent"));
}

TEST(LessonText, AdmitsThatNoEagerLimitWasFoundAndAsksTheOtherQuestions)
{
    const Lesson lesson = builtInLessons().at(2);
    auto runs = recordedRuns(lesson.recordings.at(0));
    EXPECT_THAT(explanationText(lessonTextFor(lesson, lessonDataFor(lesson, runs))),
                HasSubstr("Up to 4040 B, MPI_Send returned"));
    runs[0].series[0].steps.clear();
    const LessonText lessonText = lessonTextFor(lesson, lessonDataFor(lesson, runs));
    EXPECT_THAT(explanationText(lessonText), HasSubstr("found no size"));
    EXPECT_THAT(explanationText(lessonText),
                Not(testing::AnyOf(HasSubstr("one more byte"), HasSubstr("hardly changes"))));
    EXPECT_THAT(joined(compareWithPrediction(4096, lessonText.result), ""), HasSubstr("do not give that value"));
    EXPECT_EQ(transformed(lessonText.questions, &AskedQuestion::number), (std::vector{2, 3}));
}

TEST(LessonText, DrawsNoLessonAboutLinksFromRanksThatShareCores)
{
    const Lesson lesson = builtInLessons().at(5);
    const auto runs = recordedRuns(lesson.recordings.at(0));
    const LessonText shared = lessonTextFor(lesson, lessonDataFor(lesson, runs, &lesson.recordings.at(0)));
    EXPECT_THAT(explanationText(shared), HasSubstr("They share one bottleneck"));
    EXPECT_NEAR(shared.result.value, 1, 0.15);
    EXPECT_NEAR(lessonTextFor(lesson, lessonDataFor(lesson, recordedRuns(lesson.recordings.at(1)))).result.value, 4,
                0.4);
    const std::string oversubscribed = explanationText(lessonTextFor(lesson, lessonDataFor(lesson, runs)));
    EXPECT_THAT(oversubscribed, HasSubstr("competed for cores"));
    EXPECT_THAT(oversubscribed, Not(HasSubstr("bottleneck")));
}

TEST(LessonText, BlamesNoCacheForTimesThatOtherProgramsDisturbed)
{
    const Lesson lesson = builtInLessons().at(3);
    auto runs = recordedRuns(lesson.recordings.at(0));
    EXPECT_THAT(explanationText(lessonTextFor(lesson, lessonDataFor(lesson, runs))),
                HasSubstr("quicker out of a cache"));
    for (Sample& sample : runs[0].series.back().at(128 * kibibyte).samples)
        sample.seconds += sample.round % 2 == 0 ? 4e-3 : 0;
    const LessonText lessonText = lessonTextFor(lesson, lessonDataFor(lesson, runs));
    EXPECT_THAT(explanationText(lessonText),
                testing::AllOf(HasSubstr("too disturbed"), Not(HasSubstr("quicker out of a cache"))));
    EXPECT_THAT(lessonText.cautions, testing::Contains(HasSubstr("scatter widely")));
}

TEST(LessonText, PredictsAScheduleAsItsLongerBranch)
{
    const Lesson lesson = builtInLessons().at(8);
    const auto jobs = std::make_shared<const schedule::Schedule>(
        schedule::openSchedule(MPILENS_SOURCE_DIR "/resources/lessons/" + lesson.scheduleFile));
    const LessonText lessonText =
        lessonTextFor(lesson, lessonDataFor(lesson, {pingpongRun(hockney(1e-6, 1e8))}, nullptr, jobs));
    const double chatty = 400'000 * (1e-6 + 64 / 1e8);
    const double bulky = 2000 * (1e-6 + 262'144 / 1e8);
    EXPECT_NEAR(lessonText.result.value, 2000 * 262'144 / 2e8 / (0.2 + bulky), 1e-4);
    EXPECT_NEAR(lessonText.questions.at(0).answer.value, 0.75 * chatty, 1e-6);
}

TEST(LessonText, GivesNoValueForAnEmptyRun)
{
    for (const Lesson& lesson : builtInLessons()) {
        const LessonText lessonText = lessonTextFor(lesson, lessonDataFor(lesson, {mpilens::Run()}));
        EXPECT_FALSE(lessonText.result.known()) << lesson.title;
        EXPECT_THAT(lessonText.questions, testing::Each(testing::Field(&AskedQuestion::ask, testing::SizeIs(1))));
        EXPECT_THAT(lessonText.explanation, testing::Each(testing::SizeIs(1))) << lesson.title;
        EXPECT_THAT(lessonText.cautions,
                    testing::Contains(HasSubstr("not measured")).Times(lesson.curves.empty() ? 0 : 1));
    }
}

TEST(Guesses, TheErrorIsRelativeAndLeastAtTheTrueValues)
{
    const Curve curve = summarise(pingpongRun(hockney(2e-6, 1e9))).front();
    EXPECT_NEAR(errorOf({3e-6, 1e9 / 1.5}, curve), 0.5, 1e-9);
    EXPECT_NEAR(bestManualModel(curve)->latencySeconds, 2e-6, 1e-12);
    EXPECT_NEAR(errorOf(*bestManualModel(curve), curve), 0, 1e-9);
}

/// 1 µs and 1 GB/s, and a handshake of 2 µs from 4 KiB.
Fit steppedFit()
{
    return {.pieces = {{0, 4095, 3, {1e-6}, {1e-9}}, {4096, mebibyte, 3, {3e-6}, {1e-9}}},
            .breaks = {{.below = 4095, .above = 4096, .rendezvous = true}}};
}

TEST(Scripts, EachCollectiveDeliversEverythingInTheTextbooksTime)
{
    const Fit fit = steppedFit();
    for (const DiagramPattern& pattern : std::span(patterns()).subspan(2)) {
        const auto algorithms = textbookAlgorithms({.operation = pattern.operation});
        const Textbook textbook = *std::ranges::find(algorithms, pattern.algorithm, &Textbook::algorithm);
        for (int ranks = 2; ranks <= 64; ++ranks) {
            SCOPED_TRACE(pattern.name + " on " + std::to_string(ranks));
            const DiagramScript script = diagramScriptOf({pattern.name, ranks, ranks % 2 == 0 ? 100'000 : 600}, fit);
            EXPECT_NEAR(script.seconds(), textbook.timeAt(fit, ranks % 2 == 0 ? 100'000 : 600, ranks), 1e-12);
            const BlockFill complete(ranks, std::vector<float>(script.blockFill[0][0].size(), 1));
            EXPECT_TRUE(script.blockFill.back() == complete);
            EXPECT_FALSE(script.blockFill[script.steps.size() - 1] == complete);
            for (const DiagramStep& step : script.steps) {
                std::bitset<64> senders;
                std::bitset<64> receivers;
                for (const Message& message : step.messages) {
                    senders.set(message.from);
                    receivers.set(message.to);
                }
                ASSERT_TRUE(senders.count() == step.messages.size() && receivers.count() == step.messages.size());
            }
        }
    }
}

TEST(Scripts, TheHandshakeIsCountedOnceOnEitherSideOfTheEagerLimit)
{
    for (const Bytes bytes : {1000, 10'000}) {
        const double data = 1e-6 + static_cast<double>(bytes) * 1e-9;
        EXPECT_NEAR(diagramScriptOf({"eager", 2, bytes}, steppedFit()).seconds(), data, 1e-15);
        EXPECT_NEAR(diagramScriptOf({"rendezvous", 2, bytes}, steppedFit()).seconds(), data + 2e-6, 1e-15);
    }
}

TEST(Scripts, ALateReceiverHoldsUpTheSenderOnlyInARendezvous)
{
    EXPECT_THAT(diagramScriptOf({"eager", 2, 1000, true}, steppedFit()).activities,
                testing::Each(testing::Field(&Activity::rank, 1)));
    const DiagramScript script = diagramScriptOf({"rendezvous", 2, 1000, true}, steppedFit());
    EXPECT_EQ(script.activities.at(0).rank, 0);
    EXPECT_GT(script.activities.at(0).seconds.high, script.activities.at(1).seconds.high);
}

} // namespace
} // namespace mpilens::test
