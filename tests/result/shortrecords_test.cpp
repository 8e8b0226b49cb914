// Records stay short, launches may be interleaved, and a start record that is lost takes no samples with it.
#include "core/base/text.h"
#include "core/plan/catalogue.h"
#include "core/result/records.h"
#include "tests/support/program.h"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

namespace mpilens
{
namespace
{

using testing::Contains;
using testing::HasSubstr;

Launch launchOnRanks(int ranks)
{
    Launch launch{.benchmark = "pingpong", .environment = {.mpi = "MPI"}};
    for (int rank = 0; rank < ranks; ++rank) {
        if (rank % 4 == 0)
            launch.environment.hosts.push_back({fmt::format("node{}.example", rank / 4), 4, 4});
        launch.environment.ranks.push_back({rank / 4, {rank % 4}, {rank % 4}});
    }
    return launch;
}

std::string afterStart(double seconds)
{
    return record::series(0, {.name = "pingpong", .benchmark = "pingpong", .ranks = 2}) +
           record::samples(0, 0, std::vector<SampleRecord>{{8, 1, seconds}}) + record::end(Ending::Complete);
}

std::size_t longestLineOf(const std::string& text)
{
    return std::ranges::max(split(text, '\n'), {}, &std::string::size).size();
}

/// As the launching side passes the engine's lines on.
std::string inContext(const std::string& lines, const LaunchContext& context)
{
    std::string text;
    for (const auto& line : split(trimmed(lines), '\n'))
        text += record::withContext(line, context);
    return text;
}

} // namespace

TEST(ShortRecords, TheStartOfTenThousandRanksArrivesWholeInShortLines)
{
    Launch launch = launchOnRanks(10'000);
    launch.command = std::string(5000, 'e');
    LaunchContext context{std::string(9000, 'r'), "mpirun " + launch.command, {{{"nodes", {std::string(8000, 'n')}}}}};
    context.member = 7;
    const std::string text = inContext(record::ofMember(record::start(launch) + afterStart(1e-6), 7), context);
    EXPECT_LT(longestLineOf(text), 4000U);
    const mpilens::Run run = readRecords(text, "large", applyCatalogue);
    EXPECT_THAT(run.warnings, testing::IsEmpty());
    EXPECT_EQ(run.launches.at(0).environment.ranks.size(), 10'000U);
    EXPECT_EQ(run.launches.at(0).environment.hosts.back().name, "node2499.example");
    EXPECT_EQ(run.launches.at(0).command, context.launchCommand);
    EXPECT_EQ(run.launches.at(0).launcher, context.launcher);
    EXPECT_EQ(run.command, context.runCommand);
}

RC_GTEST_PROP(ShortRecords, AnyLongTextComesBackAsItWas, ())
{
    const std::vector<std::string> pieces = {"a", "\"", "\\", "µ", "\n", "\x01", "𝛼", R"({"mpilens":)"};
    std::string text;
    for (const auto& piece : *rc::gen::container<std::vector<std::string>>(40, rc::gen::elementOf(pieces)))
        for (int copies = *rc::gen::inRange(0, 400); copies > 0; --copies)
            text += piece;
    const std::string lines =
        record::ofMember(record::start({}) + record::warning(text) + record::end(Ending::Failed, text), 1);
    RC_ASSERT(longestLineOf(lines) < 4000U);
    const mpilens::Run run = readRecords(lines, "long", applyCatalogue);
    RC_ASSERT(run.warnings == std::vector{text});
    RC_ASSERT(run.launches.at(0).message == text);
}

TEST(ShortRecords, ALauncherLineInsideAnyLineOfAStartLosesNoSample)
{
    const std::string start = record::start(launchOnRanks(300));
    for (std::size_t at = 1; at < start.size(); at += 97) {
        const std::string text = start.substr(0, at) + "[node7:12] a warning\n" + start.substr(at) + afterStart(1e-6);
        const mpilens::Run run = readRecords(text, "cut", applyCatalogue);
        ASSERT_EQ(run.series.size(), 1U) << at;
        EXPECT_EQ(run.series[0].points.at(0).samples.size(), 1U) << at;
        EXPECT_EQ(run.ending(), Ending::Complete) << at;
        const std::size_t ranks = run.launches.at(0).environment.ranks.size();
        EXPECT_EQ(ranks, ranks == 0 && !run.warnings.empty() ? 0U : 300U) << at;
    }
}

TEST(ShortRecords, ALaunchWithoutItsStartIsALaunchOfItsOwnAndJoinsNoCurveOfASweep)
{
    const auto startOf = [](const char* label) {
        return inContext(record::start(launchOnRanks(2)), {.runCommand = "mpilens run pingpong", .label = label});
    };
    const std::string lost = startOf("").substr(0, 50) + '\n' + afterStart(2e-6);
    const mpilens::Run repeated = readRecords(startOf("") + afterStart(1e-6) + lost, "repeated", applyCatalogue);
    EXPECT_EQ(repeated.series.at(0).points.at(0).samples.at(1).launch, 1);
    EXPECT_THAT(repeated.warnings, Contains(HasSubstr("no whole start record")));
    EXPECT_EQ(readRecords(startOf("a=1") + afterStart(1e-6) + lost, "sweep", applyCatalogue).series.at(1).name,
              "pingpong, launch 2");
}

// The fixture was written by release 0.2, and must never be regenerated.
TEST(ShortRecords, FormatVersionTwoOpensWhole)
{
    const mpilens::Run run =
        readRecords(test::readFile(test::fixture("runs/version-2.mpilens")), "fixture", applyCatalogue);
    EXPECT_THAT(run.warnings, testing::IsEmpty());
    EXPECT_EQ(run.ending(), Ending::Complete);
    ASSERT_EQ(run.launches.size(), 8U);
    EXPECT_TRUE(run.launches[1].pairing.tookTurns);
    EXPECT_EQ(run.launches[0].pairing.group, run.launches[1].pairing.group);
    EXPECT_NE(run.launches[1].pairing.group, run.launches[2].pairing.group);
    ASSERT_EQ(run.series.size(), 2U);
    EXPECT_EQ(run.series[1].name, "pingpong, btl=self,tcp");
    for (int member = 0; member < 2; ++member) {
        const auto& samples = run.series[member].points.at(0).samples;
        EXPECT_EQ(samples.size(), 20U);
        EXPECT_EQ(samples.back().launch, 6 + member);
    }
}

} // namespace mpilens
