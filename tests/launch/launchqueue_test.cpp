// The order of launches, and which of them take turns.
#include "core/base/error.h"
#include "core/launch/abtest.h"
#include "core/launch/launchqueue.h"

#include <gmock/gmock.h>

namespace mpilens
{
namespace
{

using testing::HasSubstr;

LaunchQueue queueOf(const Work& work, const std::string& seed = "seed")
{
    std::vector<PlacedPlan> placed;
    std::ranges::transform(work.jobs, std::back_inserter(placed), [](const Job& job) { return place(job.plan); });
    return queueLaunches(work, placed, seed);
}

/// A letter for each launch's job, and a blank after each group.
std::string orderOf(const LaunchQueue& queue)
{
    std::string order;
    for (const LaunchGroup& group : queue.groups) {
        for (const QueuedLaunch& queued : group.launches)
            order += static_cast<char>('A' + queued.job);
        order += ' ';
    }
    return order;
}

} // namespace

TEST(LaunchQueue, ACoinOrdersEachPairAndTheSeedRepeatsIt)
{
    const Work work = abWork({.common = {"pingpong", {{{"launches", {"1000"}}}}}});
    const LaunchQueue queue = queueOf(work);
    EXPECT_NEAR(std::ranges::count_if(queue.groups, [](const auto& group) { return group.launches.at(1).job == 0; }),
                500, 60);
    EXPECT_EQ(orderOf(queue), orderOf(queueOf(work)));
    EXPECT_NE(orderOf(queue), orderOf(queueOf(work, "other")));
}

TEST(LaunchQueue, ASavedJobWithoutASeedHasTheOrderOfItsScript)
{
    const Job job{{"pingpong", {{{"launches", {"2"}}, {"ranks", {"2", "3"}}}}}};
    EXPECT_EQ(orderOf(queueOf({.jobs = {job, job}}, "")), "A B B A A B B A ");
    EXPECT_EQ(orderOf(queueOf({.jobs = {job, job}})), "AA BB BB AA ");
}

TEST(LaunchQueue, ALongSweepIsSplitEvenlyAndSaysSo)
{
    const LaunchQueue queue = queueOf({.jobs = {{{"pingpong", {{{"sweep-mca", {"a=1,2,3,4,5,6,7,8,9,10"}}}}}}}});
    EXPECT_EQ(orderOf(queue), "AAAAA AAAAA ");
    EXPECT_THAT(queue.notice, HasSubstr("several groups"));
}

TEST(LaunchQueue, SweepsOfBothSidesArePairedByValue)
{
    const LaunchQueue queue = queueOf(abWork({{"pingpong"}, "--sweep-mca a=1,2,3", "--sweep-mca a=3,1,2"}));
    for (const LaunchGroup& group : queue.groups)
        EXPECT_EQ(group.launches.at(0).launch.mca, group.launches.at(1).launch.mca);
}

TEST(LaunchQueue, TheCommandOfOneSideCanRunAlone)
{
    const LaunchQueue queue = queueOf(abWork({{"pingpong", {{{"paired", {"on"}}}}}}));
    EXPECT_THAT(queue.groups.at(0).launches.at(0).context.runCommand, testing::Not(HasSubstr("--paired")));
}

TEST(LaunchQueue, WhatCannotTakeTurnsAlternatesOrIsRefused)
{
    AbRequest request{{"pingpong"}, "--nodes a,b", "--nodes c,d"};
    EXPECT_FALSE(queueOf(abWork(request)).groups.at(0).takesTurns);
    EXPECT_THAT(queueOf(abWork(request)).notice, HasSubstr("different hosts"));
    request.common.userOptions.set("paired", "on");
    EXPECT_THROW(queueOf(abWork(request)), InputError);
    request.newFlags = "--nodes a,c";
    EXPECT_TRUE(queueOf(abWork(request)).groups.at(0).takesTurns);
    EXPECT_THROW(queueOf({.jobs = {{request.common}}}), InputError) << "a launch alone has nobody to take turns with";
}

} // namespace mpilens
