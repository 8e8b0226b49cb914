#include "core/base/error.h"
#include "core/base/text.h"
#include "core/plan/arguments.h"
#include "core/plan/partners.h"
#include "core/plan/plan.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

namespace mpilens
{
namespace
{

using testing::ElementsAre;
using testing::HasSubstr;

Plan planOf(const std::string& line)
{
    const auto words = split(line, ' ');
    const Benchmark& benchmark = benchmarkNamed(words.front());
    return {benchmark.name,
            parseArguments({"mpilens run", "", planOptions(benchmark)}, std::span(words).subspan(1)).userOptions};
}

std::vector<Variant> variantsOf(const std::string& line)
{
    const PlannedLaunch launch = launchesOf(planOf(line)).front();
    return workloadOf(benchmarkNamed(launch.benchmark), launch.engine, launch.ranks).variants;
}

std::vector<std::string> namesOf(const std::string& line)
{
    std::vector<std::string> names;
    for (const Variant& variant : variantsOf(line))
        names.push_back(variant.series.name);
    return names;
}

} // namespace

TEST(Catalogue, EveryDefaultPassesItsOwnChecks)
{
    for (const Benchmark& benchmark : benchmarks()) {
        const auto options = planOptions(benchmark);
        EXPECT_NO_THROW(checked(options, withDefaults(options, {}))) << benchmark.name;
    }
}

TEST(Plan, ASweepGivesACurveForEachCombinationThatDiffers)
{
    EXPECT_THAT(namesOf("pingpong"), ElementsAre("pingpong"));
    EXPECT_THAT(namesOf("pingpong --mode SSEND,put --sync fence,lock"),
                ElementsAre("pingpong ssend", "pingpong put fence", "pingpong put lock"));
    EXPECT_THAT(namesOf("pingpong -n 5 --neighbours double --distance all"),
                ElementsAre(HasSubstr("distance=1"), HasSubstr("distance=2"), HasSubstr("distance=3")));
}

TEST(Plan, ADefaultCurveKeepsTheSettingsThatReleasedRunsHave)
{
    using testing::Key;
    EXPECT_THAT(variantsOf("bcast").at(0).series.settings,
                ElementsAre(Key("algorithm"), Key("buffers"), Key("root"), Key("timing")));
    EXPECT_EQ(variantsOf("stream").at(0).series.settings.count("threads"), 0U);
    EXPECT_THAT(namesOf("bcast --start barrier,clock"), ElementsAre("bcast start=barrier", "bcast start=clock"));
}

TEST(Plan, RepeatsTheWholeSweepAndPassesAnMcaValueWhole)
{
    std::vector<std::string> seen;
    for (const PlannedLaunch& launch :
         launchesOf(planOf("ring -n 2,3 --launches 2 --mca a=1,2 --sweep-mca btl=self,vader;self,tcp")))
        seen.push_back(fmt::format("{} {}", launch.ranks, joined(launch.launcher.list("mca"), " ")));
    const std::vector<std::string> sweep = {"2 a=1,2 btl=self,vader", "2 a=1,2 btl=self,tcp", "3 a=1,2 btl=self,vader",
                                            "3 a=1,2 btl=self,tcp"};
    ASSERT_EQ(seen.size(), 8U);
    EXPECT_TRUE(std::equal(sweep.begin(), sweep.end(), seen.begin()) &&
                std::equal(sweep.begin(), sweep.end(), seen.begin() + 4));
}

TEST(Plan, ItsCommandGivesTheSamePlan)
{
    const Plan plan = planOf("halo -n 4,6 --oversubscribe --mca a=b --mca c=d,e --mode put,get --sizes 8,1KiB");
    EXPECT_EQ(planOf(commandOf(plan).substr(std::string("mpilens run ").size())).userOptions, plan.userOptions);
}

TEST(Plan, WhatMeansNothingIsRefusedWithTheReason)
{
    for (const auto& [line, reason] : std::vector<std::pair<std::string, std::string>>{
             {"pingpong -n 1", "at least 2 ranks"},
             {"pingpang", "not a benchmark"},
             {"pingpong --mode fast", "Choose from blocking"},
             {"pingpong --sync lock", "only with --mode put or get"},
             {"pingpong --mode persistent --buffers cold", "binds a request"},
             {"pingpong --mode ready --buffers forward", "one buffer"},
             {"pingpong --rounds 5 --precision 0.1", "only with --rounds auto"},
             {"pingpong --sizes 8,16 --tolerance 0.1", "measured as given"},
             {"pingpong --pair 0:2", "from 0 to 1"},
             {"pingpong --pair 1:1", "one rank twice"},
             {"pingpong --distance 2", "at most 1 away"},
             {"pingpong --mca btl", "NAME=VALUE"},
             {"pingpong --mca a=1 --sweep-mca a=2,3", "set twice"},
             {"pingpong --layout vector --sizes 12", "multiples of 8"},
             {"barrier --sizes 8", "--sizes"},
             {"pingpong --buffers cold --pool 1KiB --sizes 1MiB", "Give at least 2 MiB"},
             {"alltoall -n 4 --buffers cold --pool 7MiB", "Give at least 8 MiB"},
             {"halo --layout vector --buffers cold --pool 39MiB", "Give at least 40 MiB"},
             {"pingpong --mode put --threads 2", "only with --mode blocking"},
             {"pingpong --mode partitioned --sizes 12", "multiples of 8"},
             {"atomic --operation fetch-and-op --sizes 1KiB", "Give 1, 2, 4 or 8"},
             {"allreduce --start clock --arrival late-root", "Choose from together, late-rank, random"},
             {"bcast --arrival random", "only with --start clock"},
             {"bcast --start clock --timing back-to-back", "only with --timing isolated"},
             {"bcast --algorithm linear --mode persistent", "only with --algorithm library"},
             {"alltoallv --counts skewed --sizes 600MiB", "32-bit counts"},
             {"init --budget 5", "--budget"},
             {"bcast --root 2", "no rank 2"},
             {"bcast --algorithm bruck", "Choose from library, linear, binomial"},
             {"halo --partners 3", "opposite pairs"},
             {"halo --partners 4", "too few"},
             {"bisect -n 5 --pairs 3", "only 2"},
             {"gather -n 2048 --sizes 2MiB", "overflows"}})
        EXPECT_THAT([typed = line] { launchesOf(planOf(typed)); },
                    testing::ThrowsMessage<InputError>(HasSubstr(reason)))
            << line;
}

TEST(Plan, BandwidthCountsEveryMessageThatMoves)
{
    for (const auto& [line, transfers] : {std::pair{"pingpong", 1},
                                          {"head", 2},
                                          {"stream", 1},
                                          {"bistream", 2},
                                          {"bisect -n 7", 3},
                                          {"bisect -n 4 --traffic head", 4},
                                          {"halo", 1},
                                          {"halo --edges periodic", 2},
                                          {"halo -n 16 --partners 8", 8},
                                          {"barrier", 0}})
        EXPECT_EQ(variantsOf(line).front().series.transfers, transfers) << line;
}

TEST(Partners, BisectionPairsTheLowestFreeRanksFirst)
{
    EXPECT_THAT(bisectionPairs(variantsOf("bisect -n 8 --distance 2").front().settings, 8),
                ElementsAre(RankPair{0, 2}, RankPair{1, 3}, RankPair{4, 6}, RankPair{5, 7}));
}

RC_GTEST_PROP(Partners, EveryHaloMessageHasItsReceiver, (bool periodic))
{
    const int ranks = *rc::gen::inRange(5, 60);
    const auto settings = variantsOf(fmt::format("halo -n {} --partners {} --edges {}", ranks,
                                                 *rc::gen::element(1, 2, 4, 6, 8), periodic ? "periodic" : "open"))
                              .front()
                              .settings;
    for (int rank = 0; rank < ranks; ++rank) {
        const auto shifts = haloShifts(settings, rank, ranks);
        for (std::size_t i = 0; i < shifts.size(); ++i)
            RC_ASSERT(shifts[i].to != rank &&
                      (shifts[i].to == noRank || haloShifts(settings, shifts[i].to, ranks)[i].from == rank));
    }
}

} // namespace mpilens
