#include "core/base/error.h"
#include "core/base/text.h"
#include "core/plan/catalogue.h"
#include "core/result/records.h"
#include "tests/support/program.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

namespace mpilens
{
namespace
{

using testing::HasSubstr;
using testing::ThrowsMessage;

std::string opening(const std::string& mpi = "MPI")
{
    return record::start({.benchmark = "pingpong", .environment = {.mpi = mpi}}) +
           record::series(0, {.name = "pingpong", .benchmark = "pingpong", .ranks = 2});
}

std::string oneSample(double seconds)
{
    return record::samples(0, 0, std::vector<SampleRecord>{{8, 1, seconds}});
}

std::size_t sampleCount(const Run& run)
{
    std::size_t count = 0;
    for (const Series& series : run.series)
        for (const Point& point : series.points)
            count += point.samples.size();
    return count;
}

} // namespace

// The fixture was written by the first release, and must never be regenerated.
TEST(Records, FormatVersionOneOpensWhole)
{
    const mpilens::Run run =
        readRecords(test::readFile(test::fixture("runs/version-1.mpilens")), "fixture", applyCatalogue);
    EXPECT_EQ(run.ending(), Ending::Complete);
    EXPECT_THAT(run.warnings, testing::IsEmpty());
    EXPECT_THAT(run.command, HasSubstr("mpilens run loggp"));
    ASSERT_EQ(run.launches.size(), 2U);
    EXPECT_EQ(run.launches[0].launcher.text("ranks"), "2");
    EXPECT_THAT(run.launches[1].environment.ranks.at(1).cpus, testing::ElementsAre(1));
    ASSERT_EQ(run.series.size(), 1U);
    const Series& series = run.series.front();
    EXPECT_EQ(series.traits.span, Span::OneWay);
    EXPECT_EQ(series.steps.at(0).below, 4040);
    EXPECT_TRUE(series.steps.at(0).rendezvous);
    EXPECT_EQ(sampleCount(run), 24U);
    EXPECT_EQ(series.points.at(0).columns.at("gap_s").size(), 6U);
    EXPECT_EQ(series.points.at(0).notes.at("stop"), "rounds");
}

TEST(Records, AFileCutAtAnyByteKeepsItsWholeRecordsOrIsNamedTooShort)
{
    const std::string text = opening() + oneSample(1e-6) + oneSample(2e-6) + record::end(Ending::Complete);
    for (std::size_t length = 0; length + 1 < text.size(); ++length) {
        const std::string cut = text.substr(0, length);
        if (length < text.find('\n')) {
            EXPECT_THAT([&] { readRecords(cut, "cut", applyCatalogue); },
                        ThrowsMessage<InputError>(HasSubstr("too short")));
            continue;
        }
        const mpilens::Run run = readRecords(cut, "cut", applyCatalogue);
        const auto wholeLines = std::ranges::count(text.substr(0, length + 1), '\n');
        EXPECT_EQ(sampleCount(run), std::max<std::size_t>(wholeLines, 2) - 2) << length;
        EXPECT_EQ(run.ending(), Ending::Unknown) << length;
    }
}

TEST(Records, ChatterBecomesTheLogAndUnknownKeysAndKindsAreSkipped)
{
    const mpilens::Run run = readRecords("Welcome to the cluster\r\n" + opening() + "[1,0]<stdout>:" + oneSample(1e-6) +
                                             R"({"mpilens":"weather","sky":"blue"})"
                                             "\n"
                                             R"({"mpilens":"end","status":"complete","mood":1})",
                                         "job.out", applyCatalogue);
    EXPECT_THAT(run.log, testing::ElementsAre("Welcome to the cluster"));
    EXPECT_EQ(sampleCount(run), 1U);
    EXPECT_EQ(run.ending(), Ending::Complete);
    EXPECT_THAT(run.warnings, testing::IsEmpty());
}

TEST(Records, ANewerVersionIsRefusedByName)
{
    EXPECT_THAT([] { readRecords(R"({"mpilens":"start","version":99})", "new", applyCatalogue); },
                ThrowsMessage<InputError>(HasSubstr("version 99")));
}

TEST(Records, ImpossibleSamplesAreSkippedWithTheirLine)
{
    const mpilens::Run run = readRecords(
        opening() + oneSample(-1) + record::samples(7, 0, std::vector<SampleRecord>{{8, 1, 1}}), "odd", applyCatalogue);
    EXPECT_EQ(sampleCount(run), 0U);
    EXPECT_THAT(run.warnings, testing::ElementsAre(HasSubstr("line 3"), HasSubstr("line 4")));
}

TEST(Records, LaunchesInOneJobLogJoinOnlyIfTheyAreAlike)
{
    const std::string launch = oneSample(1e-6) + record::end(Ending::Complete);
    const mpilens::Run run = readRecords(opening() + launch + opening() + launch + opening("another MPI") + launch,
                                         "job.out", applyCatalogue);
    ASSERT_EQ(run.series.size(), 2U);
    EXPECT_EQ(run.series[0].points[0].samples.size(), 2U);
    EXPECT_EQ(run.series[1].name, "pingpong (2)");
}

RC_GTEST_PROP(Records, SamplesReadBackToSixDigitsFromShortLines, (const std::vector<std::uint32_t>& numbers))
{
    std::vector<SampleRecord> measured;
    for (const std::uint32_t number : numbers) {
        const double seconds = 1e-9 * (number + 1.0) / 3;
        measured.push_back({(Bytes{1} << 39) + std::ssize(measured),
                            9'999'999,
                            seconds,
                            {{"a_s", -seconds}, {"b_s", -seconds}, {"c_s", -seconds}}});
    }
    const std::string lines = record::samples(0, 3, measured);
    for (const auto& line : split(lines, '\n'))
        RC_ASSERT(line.size() < 4096U);
    const auto points = readRecords(opening() + lines, "text", applyCatalogue).series.at(0).points;
    RC_ASSERT(points.size() == measured.size());
    for (std::size_t i = 0; i < points.size(); ++i)
        RC_ASSERT(std::abs(points[i].samples.at(0).seconds / measured[i].seconds - 1) < 1e-5);
}

RC_GTEST_PROP(Records, ADamagedFileOpensOrIsRefusedAndNeverCrashes, ())
{
    std::string text = test::readFile(test::fixture("runs/version-1.mpilens"));
    for (int change = 0; change < 5; ++change)
        text[*rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, text.size()))] =
            *rc::gen::elementOf(std::string("09-\",:[]{}\ne"));
    try {
        RC_ASSERT(sampleCount(readRecords(text, "damaged", applyCatalogue)) <= 24U);
    } catch (const InputError& error) {
        RC_ASSERT(std::string(error.what()).starts_with("damaged"));
    }
}

} // namespace mpilens
