#include "core/plan/tensorplan.h"

#include "core/base/error.h"
#include "core/base/sizes.h"
#include "core/base/text.h"

#include <algorithm>
#include <climits>
#include <cmath>
#include <set>

namespace mpilens
{
namespace
{

constexpr std::size_t mostEdges = 100;

/// "i=2,j=4" as the place of each letter and its count, in the order written.
std::vector<std::pair<std::size_t, int>> countsOf(const Settings& settings, const std::string& option,
                                                  const std::string& indices)
{
    std::vector<std::pair<std::size_t, int>> counts;
    std::set<char> named;
    for (const auto& part : split(settings.text(option), ',')) {
        if (part.empty() || part == "none")
            continue;
        const auto count = part.size() > 2 && part[1] == '=' ? parseNumber(part.substr(2)) : std::nullopt;
        if (!count || *count < 1 || *count > 1e6 || *count != std::floor(*count) ||
            indices.find(part[0]) == std::string::npos || !named.insert(part[0]).second)
            throw InputError(
                "--{}: '{}' is not a valid value. Give each of the indices {} at most once, with a count, as in {}=2.",
                option, part, indices, indices.front());
        counts.emplace_back(indices.find(part[0]), static_cast<int>(*count));
    }
    return counts;
}

CyclicLayout layoutOf(const Settings& settings, const std::string& side, std::size_t spreadByDefault, int ranks)
{
    const std::string indices = settings.text("indices");
    CyclicLayout layout{std::vector<CyclicDistribution>(indices.size())};
    const std::string grid = side + "-grid";
    Bytes used = 1;
    for (const auto& [index, count] :
         settings.has(grid) ? countsOf(settings, grid, indices) : std::vector{std::pair(spreadByDefault, ranks)}) {
        layout.indices[index] = {.processes = count, .rankStride = static_cast<int>(used)};
        used *= count;
        if (used > ranks)
            throw InputError(
                "--{}: that grid needs more than the {} ranks of this run. Use a smaller grid, or more ranks.", grid,
                ranks);
    }
    for (const auto& [index, count] : countsOf(settings, side + "-blocks", indices))
        layout.indices[index].blocks = count;
    return layout;
}

std::vector<Bytes> edgesOf(const Settings& settings, std::size_t order, int ranks)
{
    std::set<Bytes> edges;
    for (const auto& edge : settings.list("edge"))
        edges.insert(std::stoll(edge));
    if (edges.empty())
        for (const Bytes bytes : parseSizes(settings.text("sizes")).values)
            edges.insert(std::max(
                std::llround(std::pow(static_cast<double>(bytes) * ranks / 8, 1 / static_cast<double>(order))), 1LL));
    if (edges.size() > mostEdges)
        throw InputError("that makes {} tensors, and the limit is {}. Give fewer sizes.", edges.size(), mostEdges);
    return {edges.begin(), edges.end()};
}

} // namespace

int CyclicLayout::ranks() const
{
    int product = 1;
    for (const CyclicDistribution& distribution : indices)
        product *= distribution.processes;
    return product;
}

int CyclicLayout::ownerOf(std::span<const Bytes> element) const
{
    int rank = 0;
    for (std::size_t index = 0; index < element.size(); ++index)
        rank += static_cast<int>(element[index] % indices[index].processes) * indices[index].rankStride;
    return rank;
}

Bytes CyclicLayout::blockEdge(std::size_t index, Bytes edge) const
{
    const Bytes phase = Bytes{indices[index].processes} * indices[index].blocks;
    return (edge + phase - 1) / phase;
}

double CyclicLayout::localElements(Bytes edge) const
{
    double elements = 1;
    for (std::size_t index = 0; index < indices.size(); ++index)
        elements *= static_cast<double>(blockEdge(index, edge) * indices[index].blocks);
    return elements;
}

Bytes TensorPlan::bytesPerRank(Bytes edge) const
{
    return std::llround(8 * std::pow(static_cast<double>(edge), static_cast<double>(indices.size())) / ranks);
}

TensorPlan tensorPlanOf(const Settings& settings, int ranks)
{
    const std::string indices = settings.text("indices");
    const auto isLetter = [](char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); };
    if (indices.empty() || !std::ranges::all_of(indices, isLetter) ||
        std::set(indices.begin(), indices.end()).size() != indices.size())
        throw InputError("--indices: '{}' is not a valid value. Give a different letter for each dimension, as in ijk.",
                         indices);
    TensorPlan plan{indices, layoutOf(settings, "from", 0, ranks), layoutOf(settings, "to", indices.size() - 1, ranks),
                    edgesOf(settings, indices.size(), ranks), ranks};
    const double most = std::max(plan.from.localElements(plan.edges.back()), plan.to.localElements(plan.edges.back()));
    if (most > INT_MAX)
        throw InputError("an edge of {} puts {} elements on one rank, which overflows MPI's 32-bit counts. Use a "
                         "smaller tensor, or more ranks.",
                         plan.edges.back(), formatDigits(most));
    return plan;
}

} // namespace mpilens
