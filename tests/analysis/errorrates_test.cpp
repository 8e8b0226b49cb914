// How often verdicts are wrong, on a simulated machine with two states and heavy tails.
#include "core/analysis/sequential.h"
#include "tests/analysis/noisymachine.h"

#include <gmock/gmock.h>

namespace mpilens::test
{

TEST(Sequential, LookingAfterEveryValueKeepsTheErrorRateThatAPlainTTestLoses)
{
    constexpr int trials = 2000;
    constexpr int looks = 100;
    std::vector<double> plainReach(looks + 1);
    std::vector<double> reach(looks + 1);
    for (int count = 4; count <= looks; ++count) {
        plainReach[count] = studentT95(count - 1);
        reach[count] = sequentialReach(count);
    }
    std::mt19937_64 random(1);
    std::normal_distribution<double> normal;
    int plain = 0;
    int significant = 0;
    int lowEndWrong = 0;
    for (int trial = 0; trial < trials; ++trial) {
        std::array<bool, 3> ever{};
        double sum = 0;
        double squares = 0;
        for (int count = 1; count <= looks; ++count) {
            const double value = normal(random);
            sum += value;
            squares += value * value;
            if (count < 4)
                continue;
            const double t = sum / std::sqrt(count * (squares - sum * sum / count) / (count - 1));
            ever = {ever[0] || std::abs(t) > plainReach[count], ever[1] || sequentialP(t, count) <= 0.05,
                    ever[2] || t > reach[count]};
        }
        plain += ever[0];
        significant += ever[1];
        lowEndWrong += ever[2];
    }
    EXPECT_GT(plain, 0.3 * trials);
    EXPECT_LE(significant, 0.05 * trials);
    EXPECT_LE(lowEndWrong, 0.05 * trials);
}

TEST(ErrorRates, EqualSidesThatTakeTurnsAreTheSameAndHardlyEverDifferent)
{
    const VerdictRates rates = sequentialRates(1, true, 200);
    EXPECT_GE(rates.same, 0.9);
    EXPECT_LE(rates.different, 0.02);
}

TEST(ErrorRates, ATenthSlowerIsFoundByTakingTurnsAndIsNeverTheSame)
{
    const VerdictRates rates = sequentialRates(1.1, true, 200);
    EXPECT_GE(rates.slower, 0.97);
    EXPECT_EQ(rates.same, 0);
}

TEST(ErrorRates, JustBeyondTheLeastEffectIsSeldomTheSame)
{
    EXPECT_LE(sequentialRates(1.051, true, 100).same, 0.05);
    EXPECT_LE(sequentialRates(1.051, false, 100).same, 0.05);
    EXPECT_LE(unpairedRates(1.051, 1, 4, 400).same, 0.05);
}

TEST(ErrorRates, WholeLaunchesInTwoStatesAreSeldomCalledDifferent)
{
    EXPECT_LE(sequentialRates(1, false, 100).different, 0.05);
    EXPECT_LE(unpairedRates(1, 1, 4, 400).different, 0.05);
    EXPECT_LE(unpairedRates(1, 7, 4, 200).different, 0.05);
}

TEST(ErrorRates, TwiceAsSlowIsFoundWithFourLaunchesAmongSevenNoisyBenchmarks)
{
    EXPECT_GE(unpairedRates(2, 1, 4, 100).slower, 0.97);
    EXPECT_GE(unpairedRates(2, 7, 4, 50).slower, 0.97);
}

} // namespace mpilens::test
