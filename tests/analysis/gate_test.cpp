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
std::string launchRecords(int launches, double small, double large, Ending ending = Ending::Complete)
{
    std::string text;
    for (int launch = 0; launch < launches; ++launch) {
        std::vector<Measured> measured = {{8, 1, small * 1e-6}, {1024, 1, large * 1e-6}};
        std::erase_if(measured, [](const Measured& one) { return one.seconds == 0; });
        text += record::start({.benchmark = "pingpong"}) + record::series(0, {.name = "pingpong"}) +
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
