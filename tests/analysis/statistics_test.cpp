#include "core/analysis/statistics.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <numeric>

namespace mpilens
{

TEST(Statistics, MedianIntervalUsesThePublishedOrderStatistics)
{
    for (const auto& [count, low, high] : {std::tuple{6, 1, 6}, {20, 6, 15}, {100, 40, 61}, {1000, 469, 532}}) {
        std::vector<double> ranks(count);
        std::iota(ranks.begin(), ranks.end(), 1);
        EXPECT_EQ(medianInterval(ranks)->low, low);
        EXPECT_EQ(medianInterval(ranks)->high, high);
    }
}

TEST(Statistics, FiveValuesHaveNoMedianInterval)
{
    EXPECT_FALSE(medianInterval(std::vector<double>{1, 2, 3, 4, 5}));
}

TEST(Statistics, QuantilesInterpolateBetweenNeighbours)
{
    const std::vector<double> values = {10, 20, 40};
    EXPECT_DOUBLE_EQ(quantile(values, 0.25), 15);
    EXPECT_DOUBLE_EQ(quantile(values, 1), 40);
    EXPECT_DOUBLE_EQ(median({4, 1, 3, 2}), 2.5);
}

RC_GTEST_PROP(Statistics, HalfTheValuesLieOnEachSideOfTheMedian, (const std::vector<short>& numbers))
{
    RC_PRE(!numbers.empty());
    const double middle = median({numbers.begin(), numbers.end()});
    RC_ASSERT(2 * std::ranges::count_if(numbers, [&](short n) { return n < middle; }) <= std::ssize(numbers));
    RC_ASSERT(2 * std::ranges::count_if(numbers, [&](short n) { return n > middle; }) <= std::ssize(numbers));
}

} // namespace mpilens
