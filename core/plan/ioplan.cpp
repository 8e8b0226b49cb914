#include "core/plan/ioplan.h"

#include "core/base/error.h"
#include "core/base/sizes.h"
#include "core/base/text.h"

namespace mpilens
{
namespace
{

/// One rank's field is then 1.9 GiB, which a single write and MPI's 32-bit counts still cover.
constexpr int largestEdge = 57;

std::vector<int> latticeEdges(const std::string& text)
{
    try {
        const auto values = parseSizes(split(text, ':').size() == 2 ? text + ":2" : text).values;
        if (values.front() >= 1 && values.back() <= largestEdge)
            return {values.begin(), values.end()};
    } catch (const InputError&) { // NOLINT(bugprone-empty-catch): its message is about --sizes
    }
    throw InputError("--lattice: '{}' is not a valid value. Give values of L from 1 to {}, as 8:32:2 or 8,16.", text,
                     largestEdge);
}

} // namespace

IoPlan ioPlanOf(const Settings& settings, int ranks)
{
    const bool quick = settings.text("preset") == "quick";
    const std::string presetLattice = quick ? "8:16:4" : "8:32:2";
    const int presetPasses = quick ? 3 : 10;
    IoPlan plan{latticeEdges(settings.has("lattice") ? settings.text("lattice") : presetLattice),
                settings.has("passes") ? settings.integer("passes") : presetPasses};
    if (!settings.has("grid"))
        return plan;
    const auto parts = split(settings.text("grid"), ',');
    double product = parts.size() == plan.grid.size() ? 1 : 0;
    for (std::size_t axis = 0; axis < plan.grid.size() && product > 0; ++axis) {
        const double count = parseNumber(parts[axis]).value_or(0);
        plan.grid[axis] =
            count >= 1 && count <= ranks && count == static_cast<int>(count) ? static_cast<int>(count) : 0;
        product *= plan.grid[axis];
    }
    if (product != ranks)
        throw InputError(
            "--grid: '{}' is not a valid value. Give four counts whose product is the {} ranks, as in 1,1,1,{}.",
            settings.text("grid"), ranks, ranks);
    return plan;
}

} // namespace mpilens
