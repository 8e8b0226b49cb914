#include "core/analysis/permutation.h"

#include "core/analysis/statistics.h"
#include "core/base/lists.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>
#include <ranges>

namespace mpilens
{
namespace
{

constexpr int mostRelabellings = 13'000; // All those of eight launches of each configuration.
/// Added to every deviation, so that a size whose few launches agree by chance does not set the bar for all.
constexpr double leastDeviation = 0.01;

double relabellingCount(int baseCount, int newCount)
{
    double count = 1;
    for (int i = 1; i <= baseCount; ++i)
        count = count * (newCount + i) / i;
    return count;
}

/// A row less its mean, from which any labelling's t follows by one sum.
struct CentredRow {
    std::vector<double> values;
    double squares = 0;

    explicit CentredRow(std::span<const double> row)
    {
        const double centre = mean(row);
        for (const double value : row) {
            values.push_back(value - centre);
            squares += values.back() * values.back();
        }
    }

    /// Rises with |t|. `inBase` holds 1 for each member of the base group, else 0.
    double score(std::span<const double> inBase, double baseCount) const
    {
        const auto count = static_cast<double>(values.size());
        const double sum = std::inner_product(values.begin(), values.end(), inBase.begin(), 0.0);
        const double between = sum * sum * count / (baseCount * (count - baseCount));
        return between /
               (std::max(squares - between, 0.0) + std::max(count - 2, 1.0) * leastDeviation * leastDeviation);
    }
};

} // namespace

double smallestP(int baseCount, int newCount)
{
    const double count = relabellingCount(baseCount, newCount);
    // Between groups of one size, swapping them gives the same |t|.
    const int ties = baseCount == newCount ? 2 : 1;
    return count > mostRelabellings ? 1.0 / mostRelabellings : ties / count;
}

std::vector<double> adjustedP(std::span<const std::vector<double>> rows, int baseCount)
{
    const std::vector<CentredRow> centred(rows.begin(), rows.end());
    std::vector<double> inBase(rows.front().size());
    std::fill_n(inBase.begin(), baseCount, 1);
    const auto observed = transformed(centred, [&](const CentredRow& row) { return row.score(inBase, baseCount); });
    std::vector<std::size_t> weakestFirst(rows.size());
    std::iota(weakestFirst.begin(), weakestFirst.end(), 0);
    std::ranges::sort(weakestFirst, {}, [&](std::size_t row) { return observed[row]; });

    const double all = relabellingCount(baseCount, static_cast<int>(inBase.size()) - baseCount);
    const bool exact = all <= mostRelabellings;
    const auto tried = static_cast<int>(exact ? std::lround(all) : mostRelabellings);
    std::mt19937_64 random(1);
    std::vector<double> p(rows.size());
    for (int i = 0; i < tried; ++i) {
        double highest = 0;
        for (const std::size_t row : weakestFirst) {
            highest = std::max(highest, centred[row].score(inBase, baseCount));
            // The slack makes a tie count whatever the rounding.
            p[row] += highest >= observed[row] * (1 - 1e-7) - 1e-12 ? 1 : 0;
        }
        if (exact)
            std::ranges::prev_permutation(inBase);
        else
            std::ranges::shuffle(inBase, random);
    }
    double atLeast = 0;
    for (const std::size_t row : std::views::reverse(weakestFirst)) {
        atLeast = std::max(atLeast, p[row] / tried);
        p[row] = atLeast;
    }
    return p;
}

} // namespace mpilens
