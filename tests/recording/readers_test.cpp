// Our own recordings, mpiP's reports and IPM's logs: whole, cut off, mixed up and saved in other ways.
#include "core/formats/open.h"
#include "core/view/recording/sections.h"
#include "tests/recording/writing.h"

#include <rapidcheck.h>

namespace mpilens::recording
{
namespace
{

TextTable tableIn(const std::string& text, View view)
{
    return tableOf(analyse({{recordingIn(text)}}, {}), view, Audience::Programs);
}

/// The call, its count, its bytes and its time.
std::vector<std::string> callsIn(const std::string& text)
{
    const TextTable table = tableIn(text, View::Calls);
    return transformed(std::span(table).subspan(1), [](const auto& row) {
        return fmt::format("{} {:g}", joined(std::span(row).first(3), " "), std::stod(row[3]));
    });
}

std::string refusalOfText(const std::string& text)
{
    return problemOf([&] { readRecording(text, "file"); });
}

TEST(RecordingReaders, VersionOneOpensWhole)
{
    const Recording recording = openRecording(recordingFixture("version-1.mpirec"));
    EXPECT_TRUE(recording.isComplete());
    EXPECT_EQ(recording.exitStatus, 0);
    EXPECT_THAT(recording.command, HasSubstr("mpilens record"));
    const std::string text = test::readFile(recordingFixture("version-1.mpirec"));
    EXPECT_THAT(callsIn(text), testing::Contains(testing::StartsWith("MPI_Isend 20 16000 ")));
    EXPECT_THAT(tableIn(text, View::Sites), testing::Contains(testing::Contains("MAIN__ (ring.F90:28)")));
    EXPECT_THAT(tableIn(text, View::Peers).at(1), testing::ElementsAre("0", "1", "11", "8040"));
}

TEST(RecordingReaders, MpiPsSitesAreSummedOverRanks)
{
    const std::string text = test::readFile(recordingFixture("solver.mpiP"));
    EXPECT_THAT(callsIn(text),
                testing::ElementsAre("MPI_Recv 100  3.5", "MPI_Alltoall 20 20000000 1", "MPI_Send 100 819200 0.5"));
    EXPECT_EQ(tableIn(text, View::Sites).at(3).at(1), "swap(int, double*) (halo.cc:31)");
    EXPECT_NEAR(*breakdownOf(recordingIn(text)).loadBalance, 7.5 / 9, 1e-9);
    EXPECT_EQ(callsIn("\xEF\xBB\xBFjob 17\r\n" + replaced(text, "\n", "\r\n\r\n")), callsIn(text));
    EXPECT_THAT(refusalOfText(text.substr(0, text.find("Send                 1    0     100"))), HasSubstr("cut off"));
    EXPECT_EQ(tableIn(replaced(text, "   ", "\u00a0\u00a0 "), View::Calls), tableIn(text, View::Calls));
    EXPECT_THAT(refusalOfText(text + text), HasSubstr("a second report"));
    EXPECT_THAT(refusalOfText(replaced(text, "Callsite Time statistics", "Other")), HasSubstr("without -c and -d"));
    EXPECT_THAT(refusalOfText(replaced(text, "       35 ", "     3,50 ")),
                AllOf(HasSubstr("line 35"), HasSubstr("Mean must be a number")));
}

TEST(RecordingReaders, IpmsWaitsAndInnerRegionsAreNotCountedTwice)
{
    const std::string text = test::readFile(recordingFixture("solver.ipm.xml"));
    EXPECT_THAT(callsIn(text),
                testing::ElementsAre("MPI_Recv 100 819200 4", "MPI_Wait 100 0 0.75", "MPI_Isend 100 819200 0.25"));
    EXPECT_THAT(tableIn(text, View::Peers).at(1), testing::ElementsAre("0", "1", "100", "819200"));
    EXPECT_NEAR(*breakdownOf(recordingIn(text)).loadBalance, 7.5 / 9, 1e-9);
    EXPECT_THAT(refusalOfText(text.substr(0, text.size() / 2)), HasSubstr("may be cut off"));
    EXPECT_THAT(refusalOfText(replaced(text, "mpi_rank=\"1\"", "mpi_rank=\"0\"")), HasSubstr("more than one run"));
}

TEST(RecordingReaders, RunsThatAreMixedUpOrNewerAreRefused)
{
    const std::string two = evenRanks(2, 1, {});
    EXPECT_THAT(refusalOfText(two + two), HasSubstr("rank 0 appears twice"));
    const std::string alone = evenRanks(1, 1, {});
    EXPECT_THAT(refusalOfText(alone + alone + alone),
                AllOf(HasSubstr("3 runs of one rank each"), HasSubstr("another MPI library")));
    EXPECT_THAT(refusalOfText(rankLine(0, 2, 1, {}) + rankLine(1, 3, 1, {})),
                HasSubstr("line 2: this rank belongs to another run"));
    EXPECT_THAT(refusalOfText(rankLine(0, 1, 1, {}, {{"version", 2}})), HasSubstr("newer mpilens"));
    EXPECT_THAT(refusalOfText(rankLine(0, 2'000'000, 1, {})), HasSubstr("from 0 to 1e+06"));
    EXPECT_THAT(refusalOfText(rankLine(0, 1, -1, {})), HasSubstr("a time in seconds must be"));
    EXPECT_THAT(problemOf([&] { readRun(two, "file"); }), HasSubstr("mpilens breakdown"));
}

TEST(RecordingReaders, AFileThatIsCutAnywhereIsRefusedOrSaysWhatIsMissing)
{
    const std::string text = evenRanks(3, 1, {{"MPI_Send", 0.5, 8, 10}});
    for (std::size_t length = 0; length + 1 < text.size(); ++length) {
        if (const std::string cut = text.substr(0, length); refusalOfText(cut).empty()) {
            EXPECT_THAT(readRecording(cut, "cut").warnings, testing::Contains(HasSubstr("Nothing was recorded of")))
                << length;
        }
    }
}

TEST(RecordingReaders, EverySizeLiesInItsRangeWhichIsAtMostAQuarterWide)
{
    EXPECT_EQ(std::pair(startOfRange(4096), sizeRangeOf(4097)), std::pair(Bytes{3585}, Bytes{5120}));
    EXPECT_TRUE(rc::check([] {
        const Bytes bytes = *rc::gen::inRange<Bytes>(0, Bytes{1} << *rc::gen::inRange(1, 50));
        const Bytes range = sizeRangeOf(static_cast<double>(bytes));
        RC_ASSERT(startOfRange(range) <= bytes && bytes <= range && 4 * (range - bytes) <= bytes);
        RC_ASSERT(sizeRangeOf(static_cast<double>(range)) == range);
    }));
}

} // namespace
} // namespace mpilens::recording
