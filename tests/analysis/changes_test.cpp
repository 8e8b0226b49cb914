// The search for lasting changes, on seeded histories whose truth is known.
#include "core/analysis/trend/changes.h"
#include "core/base/lists.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <cmath>
#include <fmt/format.h>
#include <random>

namespace mpilens
{
namespace
{

struct NightlyNoise {
    double common = 0; ///< Of all the sizes of a night together.
    double own = 0;    ///< Of each size.
    int sizes = 20;
};

NightlyTimes seededHistory(unsigned seed, NightlyNoise noise, const std::function<double(int night, int size)>& factor,
                           int nights = 30)
{
    std::mt19937 random(seed);
    std::normal_distribution<double> normal;
    NightlyTimes times(nights);
    for (int night = 0; night < nights; ++night) {
        const double common = noise.common * normal(random);
        for (int size = 0; size < noise.sizes; ++size)
            times[night].push_back(1e-6 * (1 + size) * factor(night, size) *
                                   std::exp(common + noise.own * normal(random)));
    }
    return times;
}

FoundChanges changesUnder(const std::function<double(int night, int size)>& factor, int nights = 30)
{
    return findChanges(seededHistory(1, {0.005, 0.005}, factor, nights));
}

} // namespace

TEST(Changes, AStepOfFiveNightsIsDatedAndNoiseRaisesNoAlarm)
{
    constexpr int trials = 1000;
    for (const NightlyNoise noise : {NightlyNoise{0.03, 0}, {0, 0.03}, {0.03, 0.01}, {0.03, 0, 1}}) {
        int dated = 0;
        int alarms = 0;
        for (int seed = 0; seed < trials; ++seed) {
            const auto changes =
                findChanges(seededHistory(seed, noise, [](int night, int) { return night >= 25 ? 1.1 : 1; })).changes;
            dated += changes.size() == 1 && changes[0].step.night >= 24 && changes[0].step.night <= 26 ? 1 : 0;
            alarms +=
                findChanges(seededHistory(trials + seed, noise, [](int, int) { return 1; })).changes.empty() ? 0 : 1;
        }
        fmt::print("noise {} and {} at {} sizes: {} dated, {} false alarms\n", noise.common, noise.own, noise.sizes,
                   dated, alarms);
        EXPECT_GE(dated, trials * 95 / 100);
        EXPECT_LE(alarms, trials * 2 / 100);
    }
}

TEST(Changes, AreFoundWhenTheSlowNightsAreTheMajority)
{
    const auto found = changesUnder([](int night, int size) { return night >= 4 && size >= 12 ? 1.15 : 1; });
    ASSERT_EQ(found.changes.size(), 1);
    const LastingChange& change = found.changes.front();
    EXPECT_EQ(change.step.night, 4);
    EXPECT_EQ(std::pair(change.shift.fromSize, change.shift.toSize), std::pair(12UL, 19UL));
    EXPECT_NEAR(change.shift.ratio, 1.15, 0.015);
    EXPECT_NEAR(found.firstSeconds.back(), 20e-6, 0.3e-6);
}

TEST(Changes, OneOrTwoBadNightsAreOutliersWhereverTheyFall)
{
    for (int first = 0; first < 30; ++first) {
        for (const int length : {1, std::min(2, 30 - first)}) {
            const auto found =
                changesUnder([&](int night, int) { return night >= first && night < first + length ? 3 : 1; });
            EXPECT_THAT(found.changes, testing::IsEmpty()) << first;
            ASSERT_EQ(found.outliers.size(), length) << first;
            EXPECT_EQ(found.outliers.front().night, first);
            EXPECT_NEAR(found.outliers.front().shift.ratio, 3, 0.1);
        }
    }
}

TEST(Changes, ABadNightHidesNoStepAndMovesNone)
{
    for (const int bad : {3, 19, 23, 29}) {
        const auto found =
            changesUnder([&](int night, int) { return (night >= 22 ? 1.1 : 1) * (night == bad ? 2 : 1); });
        ASSERT_EQ(found.changes.size(), 1) << bad;
        EXPECT_EQ(found.changes.front().step.night, 22) << bad;
        EXPECT_NEAR(found.changes.front().shift.ratio, 1.1, 0.01) << bad;
    }
}

TEST(Changes, AfterSeveralBadNightsThreeMoreAreTooRecentAndNotMisdated)
{
    const auto found = changesUnder([](int night, int size) {
        return night == 4 || night == 11 || night == 19 || (night >= 27 && size >= 18) ? 1.5 : 1;
    });
    EXPECT_THAT(found.changes, testing::IsEmpty());
    EXPECT_THAT(transformed(found.outliers, &OutlyingNight::night), testing::ElementsAre(4, 11, 19, 27, 28, 29));
}

TEST(Changes, AStepBelowTheLeastEffectDoesNotEndAnEarlierOne)
{
    const auto changes =
        changesUnder([](int night, int) { return (night >= 10 ? 1.3 : 1) * (night >= 20 ? 1.03 : 1); }).changes;
    ASSERT_EQ(changes.size(), 1);
    EXPECT_EQ(changes.front().end, 30);
}

TEST(Changes, ARegressionThatWasMendedIsTwoChanges)
{
    const auto changes = changesUnder([](int night, int) { return night >= 10 && night < 14 ? 1.3 : 1; }).changes;
    ASSERT_EQ(changes.size(), 2);
    EXPECT_EQ(changes[0].step.night, 10);
    EXPECT_EQ(changes[1].step.night, 14);
    EXPECT_NEAR(changes[1].shift.ratio, 1 / 1.3, 0.015);
}

TEST(Changes, SizesThatMoveInOppositeWaysDoNotCancel)
{
    const auto changes =
        changesUnder([](int night, int size) { return night < 15 ? 1 : std::pow(1.2, size < 10 ? -1 : 1); }).changes;
    ASSERT_EQ(changes.size(), 2);
    EXPECT_EQ(std::tuple(changes[0].step.night, changes[0].shift.toSize, changes[1].shift.fromSize),
              std::tuple(15, 9, 10));
    EXPECT_NEAR(changes[0].shift.ratio * changes[1].shift.ratio, 1, 0.02);
}

TEST(Changes, OneSizeIsEnoughButLessThanTheLeastEffectIsNot)
{
    const auto one = changesUnder([](int night, int size) { return night >= 20 && size == 11 ? 1.4 : 1; }).changes;
    ASSERT_EQ(one.size(), 1);
    EXPECT_EQ(std::pair(one[0].shift.fromSize, one[0].shift.toSize), std::pair(11UL, 11UL));
    EXPECT_THAT(changesUnder([](int night, int) { return night >= 20 ? 1.03 : 1; }).changes, testing::IsEmpty());
}

TEST(Changes, ASlopeIsNotGivenADate)
{
    const auto changes = changesUnder([](int night, int) { return std::pow(1.01, night); }).changes;
    ASSERT_EQ(changes.size(), 1);
    EXPECT_TRUE(changes.front().step.gradual);
    EXPECT_NEAR(changes.front().shift.ratio, 1.3, 0.06);
}

TEST(Changes, SizesThatComeAndGoAreNoChange)
{
    auto times = seededHistory(1, {0.005, 0.005}, [](int, int) { return 1; });
    for (int night = 15; night < 30; ++night)
        std::fill(times[night].begin() + 14, times[night].end(), NAN);
    EXPECT_THAT(findChanges(times).changes, testing::IsEmpty());
}

TEST(Changes, SaysHowLargeAStepCouldHide)
{
    const auto detectable = [](double noise, int nights) {
        return findChanges(seededHistory(2, {noise, 0}, [](int, int) { return 1; }, nights)).detectable;
    };
    EXPECT_EQ(detectable(0.001, 30), 0.05);
    EXPECT_GT(detectable(0.2, 30), 0.4);
    EXPECT_EQ(detectable(0.001, 5), std::nullopt);
}

RC_GTEST_PROP(Changes, DoNotDependOnTheUnitAndStayInOrderWhateverIsMissing, (unsigned seed))
{
    const int nights = *rc::gen::inRange(1, 60);
    const int sizes = *rc::gen::inRange(1, 12);
    std::mt19937 random(seed);
    std::vector<double> levels = {1};
    while (std::ssize(levels) < nights)
        levels.push_back(random() % 8 == 0 ? 0.5 + static_cast<double>(random() % 100) / 40 : levels.back());
    auto times = seededHistory(seed, {0.02, 0.02, sizes}, [&](int night, int) { return levels[night]; }, nights);
    auto scaled = times;
    for (int night = 0; night < nights; ++night) {
        for (int size = 0; size < sizes; ++size) {
            if (night > 0 && random() % 6 == 0)
                times[night][size] = NAN;
            scaled[night][size] = 1024 * times[night][size];
        }
    }
    const auto changes = findChanges(times).changes;
    RC_ASSERT(changes.size() == findChanges(scaled).changes.size());
    for (const LastingChange& change : changes) {
        RC_ASSERT(change.begin < change.step.night && change.step.night < change.end && change.end <= times.size());
        RC_ASSERT(std::abs(std::log(change.shift.ratio)) >= std::log(1.05));
    }
}

} // namespace mpilens
