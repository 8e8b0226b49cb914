// Runs the fuzz targets on their seeds, on the inputs that once broke them, and on degenerate data.
#include "core/base/error.h"
#include "core/formats/open.h"
#include "tests/fuzz/targets.h"
#include "tests/support/program.h"

#include <QRegularExpression>
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <filesystem>

namespace mpilens
{
namespace
{

std::string recorded(const std::string& bytes, const std::string& seconds)
{
    return fmt::format(R"({{"mpilens":"start","version":1,"benchmark":"pingpong"}}
{{"mpilens":"series","id":0,"name":"pingpong","benchmark":"pingpong","ranks":2}}
{{"mpilens":"samples","series":0,"round":0,"bytes":[{}],"seconds":[{}]}}
)",
                       bytes, seconds);
}

} // namespace

TEST(Fuzz, SavedInputsBreakNoInvariant)
{
    const auto files = filesIn(test::fixture("fuzz"));
    EXPECT_FALSE(files.empty());
    for (const std::filesystem::path file : files) {
        SCOPED_TRACE(file);
        bool accepted = false;
        EXPECT_NO_THROW(accepted = fuzz::feed(file.parent_path().filename(), test::readFile(file)));
        EXPECT_TRUE(accepted || !file.filename().string().starts_with("seed"));
    }
}

TEST(Fuzz, EachFormatOfRecordingPassesThroughEveryView)
{
    for (const char* name : {"version-1.mpirec", "solver.mpiP", "solver.ipm.xml"})
        EXPECT_TRUE(fuzz::feed("recordings", test::readFile(test::fixture("recording/") + name))) << name;
}

TEST(Fuzz, EachVersionOfLessonAndSubmissionBreaksNoInvariant)
{
    for (const char* target : {"lessons", "submissions"})
        for (const std::string& file : filesIn(test::fixture(target)))
            EXPECT_TRUE(fuzz::feed(target, test::readFile(file))) << file;
}

TEST(Fuzz, DeepNestingIsRefusedOrSkipped)
{
    const std::string deep = std::string(50'000, '[') + std::string(50'000, ']');
    const std::string keys = fmt::format(R"("a":{},"b":1,"c":2,"version":1,"runs":{})", deep, deep);
    EXPECT_TRUE(fuzz::feed("records", recorded("8", "1") + R"({"mpilens":"weather",)" + keys + "}\n"));
    EXPECT_FALSE(fuzz::feed("readers", R"({"mpilens_export":1,)" + keys + "}"));
    EXPECT_FALSE(fuzz::feed("schedules", "{" + keys + "}"));
    EXPECT_FALSE(fuzz::feed("workspaces", "{" + keys + "}"));
    EXPECT_FALSE(fuzz::feed("submissions", R"({"tag":"MPILENS-SUBMISSION",)" + keys + "}"));
    EXPECT_FALSE(fuzz::feed("recordings", R"({"tag":"MPILENS-RECORDING","rank":0,)" + keys + "}"));
}

TEST(DegenerateData, AnImpossibleFigureIsSkippedAndNamed)
{
    for (const auto& [bytes, seconds] : {std::pair{"8", "1e300"}, {"1e300", "1"}, {"8.5", "1"}, {"-8", "1"}})
        EXPECT_THAT(readRun(recorded(bytes, seconds), "odd").warnings,
                    testing::ElementsAre(testing::HasSubstr("line 3")));
    const mpilens::Run table = readRun("size,time (s)\n1,1\n2,1e300\n4,1e-300\n", "odd");
    ASSERT_EQ(table.series.at(0).points.size(), 2U);
    EXPECT_EQ(table.series[0].points[1].reported.time, 0);
    EXPECT_THAT(table.warnings, testing::Contains(testing::HasSubstr("1 row was skipped")));
}

TEST(DegenerateData, EveryCommandAnswersAndEveryPlotHasItsCurve)
{
    const test::Sandbox sandbox;
    const std::string head = "bytes,time (us)\n";
    for (const std::string& text :
         {head + "8,1\n", head + "0,1\n", head + "0,0\n8,0\n64,0\n512,0\n", head + "1,5\n2,5\n4,5\n8,5\n",
          head + "0,0\n1,nan\n2,inf\n4,-1\n8,1e308\n16,1e-308\n32,3\n64,2\n128,1\n",
          std::string("size,bandwidth (MB/s)\n0,0\n8,0\n64,100\n"),
          recorded("0,8,8,9007199254740992", "0,0,1e9,1e-15")}) {
        SCOPED_TRACE(text);
        EXPECT_TRUE(fuzz::feed("readers", text));
        const std::string file = sandbox.write("odd.txt", text);
        for (const test::Words& command :
             std::vector<test::Words>{{"fit", file, "--json"},
                                      {"fit", file, "--json", "--model", "ols"},
                                      {"diagnose", file, "--json"},
                                      {"compare", "--base", file, "--new", file, "--json"}}) {
            const test::Outcome outcome = sandbox.mpilens(command);
            EXPECT_TRUE(outcome.out.empty() ? outcome.status > 0 && !outcome.err.empty()
                                            : outcome.status >= 0 && nlohmann::json::accept(outcome.out))
                << command.front() << outcome.out << outcome.err;
        }
        EXPECT_THAT(sandbox.mpilens({"show", file}).out, testing::Not(testing::ContainsRegex("[ -](nan|inf)[ %\n]")));
        ASSERT_EQ(sandbox.mpilens({"plot", file, "-o", "odd.svg"}).status, 0);
        const std::string figure = test::readFile(sandbox.path("odd.svg"));
        // Markers are the only curved paths, and the legend has one.
        EXPECT_GT(QString::fromStdString(figure).count(QRegularExpression("<path [^>]* C")), 1);
        EXPECT_FALSE(QString::fromStdString(figure).contains(QRegularExpression("\\b[ML]?(nan|inf)\\b")));
    }
}

} // namespace mpilens
