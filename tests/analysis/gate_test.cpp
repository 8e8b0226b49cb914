// The exit status of 'compare' as a check.
#include "core/result/records.h"
#include "tests/support/program.h"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

namespace mpilens::test
{
namespace
{

using testing::HasSubstr;

/// Launches of two sizes, which take 1 µs times these factors.
std::string launchRecords(int launches, double small, double large, Ending ending = Ending::Complete,
                          const std::string& name = "pingpong")
{
    std::string text;
    for (int launch = 0; launch < launches; ++launch) {
        std::vector<SampleRecord> measured = {{8, 1, small * 1e-6}, {1024, 1, large * 1e-6}};
        std::erase_if(measured, [](const SampleRecord& one) { return one.seconds == 0; });
        text += record::start({.benchmark = "pingpong"}) + record::series(0, {.name = name, .benchmark = "pingpong"}) +
                record::samples(0, 0, measured) + record::end(ending);
    }
    return text;
}

} // namespace

TEST(Gate, EachFlagFailsOnWhatItNamesAndOnARunThatFailed)
{
    struct Case {
        const char* name;
        std::string records;
        int ifSlower;
        int ifUndecided;
    };
    const Sandbox sandbox;
    sandbox.write("base", launchRecords(4, 1, 1));
    for (const auto& [name, records, ifSlower, ifUndecided] :
         std::vector<Case>{{"same", launchRecords(4, 1, 1), 0, 0},
                           {"faster", launchRecords(4, 0.5, 1), 0, 0},
                           {"slower", launchRecords(4, 1, 10), 1, 0},
                           {"mixed", launchRecords(4, 0.5, 10), 1, 0},
                           {"one launch", launchRecords(1, 1, 10), 0, 1},
                           {"a size is missing", launchRecords(4, 1, 0), 0, 1},
                           {"faster, and a size is missing", launchRecords(4, 0.5, 0), 0, 1},
                           {"stopped", launchRecords(4, 1, 1, Ending::Stopped), 0, 1},
                           {"corrupt", launchRecords(4, 1, 1, Ending::Corrupt), 1, 1},
                           {"failed", launchRecords(4, 1, 1) + record::end(Ending::Failed), 1, 1},
                           {"corrupt before any sample", launchRecords(1, 0, 0, Ending::Corrupt), 1, 1}}) {
        sandbox.write("new", records);
        const auto statusWith = [&](const char* flag) {
            return sandbox.mpilens({"compare", "--base", "base", "--new", "new", flag}).status;
        };
        EXPECT_EQ(statusWith("--fail-if-slower"), ifSlower) << name;
        EXPECT_EQ(statusWith("--fail-if-undecided"), ifUndecided) << name;
    }
}

TEST(Gate, AFileInAFolderThatShouldHoldALaunchRulesOutSame)
{
    for (const auto& [name, text, lost] : std::vector<std::tuple<std::string, std::string, bool>>{
             {"README.out", "These are the runs after the upgrade.\n", false},
             {"run2.err", "", false},
             {"other.out", "", true},
             {"run2.out", "Waiting for resources\n", true},
             {"log", "# OSU MPI Latency Test v7.4\n# Size Latency (us)\n", true},
             {"later",
              R"({"mpilens":"start","version":99})"
              "\n",
              true}}) {
        const Sandbox sandbox;
        sandbox.write("base", launchRecords(4, 1, 1));
        sandbox.write("new/run1.out", launchRecords(4, 1, 1));
        sandbox.write("new/" + name, text);
        const Outcome outcome = sandbox.mpilens({"compare", "--base", "base", "--new", "new", "--fail-if-undecided"});
        EXPECT_EQ(outcome.status, lost ? 1 : 0) << name << outcome.out;
        EXPECT_EQ(outcome.out.find(name) != std::string::npos, lost) << outcome.out;
    }
}

TEST(Gate, AFileInAFolderThatHoldsOnlyAFailureFailsTheGate)
{
    const std::string crash = "mpirun noticed that process rank 1 exited on signal 11.\n";
    for (const std::string& text : {crash, "# OSU MPI Latency Test v7.4\n# Size Latency (us)\n" + crash,
                                    record::end(Ending::Failed, "too few ranks")}) {
        const Sandbox sandbox;
        sandbox.write("base", launchRecords(4, 1, 1));
        sandbox.write("new/run.out", launchRecords(4, 1, 1));
        sandbox.write("new/job.err", text);
        const Outcome outcome = sandbox.mpilens({"compare", "--base", "base", "--new", "new", "--fail-if-slower"});
        EXPECT_EQ(outcome.status, 1) << text;
        EXPECT_THAT(outcome.out, HasSubstr("job.err"));
    }
}

TEST(Gate, NeitherSelectingSeriesNorExportingHidesARunThatFailed)
{
    const Sandbox sandbox;
    sandbox.write("base", launchRecords(4, 1, 1));
    sandbox.write("good", launchRecords(4, 1, 1));
    sandbox.write("failed", record::start({.benchmark = "pingpong"}) + record::end(Ending::Failed));
    sandbox.write("other", record::start({.benchmark = "bcast"}) + record::end(Ending::Failed));
    const auto statusWith = [&](const char* file) {
        return sandbox
            .mpilens({"compare", "--base", "base", "--new", "good", file, "--series", "pingpong", "--fail-if-slower"})
            .status;
    };
    EXPECT_EQ(statusWith("failed"), 1);
    EXPECT_EQ(statusWith("other"), 0);
    sandbox.write("corrupt", launchRecords(4, 1, 1, Ending::Corrupt));
    ASSERT_EQ(sandbox.mpilens({"export", "corrupt", "--format", "json", "-o", "exported"}).status, 0);
    EXPECT_EQ(statusWith("exported"), 1);
}

TEST(Gate, ASideSelectsAWholeValueBeforeAPartOfOneAndNeverTheOtherSidesSeries)
{
    const Sandbox sandbox;
    sandbox.write("sweep", launchRecords(4, 1, 1, Ending::Complete, "limit=4096") +
                               launchRecords(4, 2, 2, Ending::Complete, "limit=40960"));
    const auto compare = [&](const char* base, const char* changed) {
        return sandbox.mpilens(
            {"compare", "--base", "sweep", "--new", "sweep", "--base-series", base, "--new-series", changed, "--json"});
    };
    const auto json = nlohmann::json::parse(compare("=4096", "=40960").out);
    EXPECT_EQ(json["series"].size(), 1U);
    EXPECT_EQ(json["verdict"], "slower");
    EXPECT_THAT(compare("limit", "=40960").err, HasSubstr("'limit=40960' in sweep is in both --base and --new"));
}

TEST(Gate, TwoSeriesOfOneFileAreComparedByName)
{
    const Sandbox sandbox;
    const Outcome outcome = sandbox.mpilens({"compare", "--base", fixture("runs/version-2.mpilens"), "--new",
                                             fixture("runs/version-2.mpilens"), "--base-series", "vader",
                                             "--new-series", "tcp", "--json", "--fail-if-slower"});
    EXPECT_EQ(outcome.status, 1) << outcome.err;
    const auto json = nlohmann::json::parse(outcome.out);
    EXPECT_EQ(json["verdict"], "slower");
    EXPECT_EQ(json["series"][0]["design"], "interleaved");
    EXPECT_EQ(json["series"][0]["new_launches"], 4);
    EXPECT_THAT(json["differences"].dump(),
                HasSubstr(R"("base":"btl=self,vader","name":"--mca","new":"btl=self,tcp")"));
}

} // namespace mpilens::test
