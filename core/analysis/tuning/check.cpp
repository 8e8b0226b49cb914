#include "core/analysis/tuning/check.h"

#include "core/base/error.h"

#include <cmath>
#include <utility>

namespace mpilens::tuning
{

CheckedSizes checkedSizes(const Run& base, const Run& tuned, double margin)
{
    CheckedSizes checked;
    try {
        for (const SeriesComparison& series : compareRuns({&base, 1}, {&tuned, 1}, {margin}).series)
            for (const SizeComparison& size : series.sizes)
                if (size.band)
                    checked[size.bytes] = size;
    } catch (const InputError&) {
        return {};
    }
    return checked;
}

std::vector<Bytes> sizesToCheck(const SearchTable& table, const Rule& rule, Bytes sizeMultiple)
{
    // An earlier check may have moved the rule's ends to sizes of its own.
    std::set<Bytes> known = {rule.from, rule.to};
    for (const auto& [bytes, seconds] : table.defaultSeconds)
        if (rule.covers(bytes))
            known.insert(bytes);
    std::vector<Bytes> sizes;
    for (const Bytes bytes : known) {
        if (!sizes.empty() && 2 * bytes > 3 * sizes.back())
            if (const auto between = sizeBetween(sizes.back(), bytes, sizeMultiple))
                sizes.push_back(*between);
        sizes.push_back(bytes);
    }
    return sizes;
}

std::vector<Rule> partsThatHold(const Rule& rule, std::span<const Bytes> sizes, const CheckedSizes& checked,
                                double margin, double ownMargin)
{
    // As in the search, a rule must gain the margin twice over its sizes, unless it was made for a single one.
    const double leastGain = (sizes.size() > 1 ? 2 : 1) * std::log1p(margin);
    std::vector<Rule> parts;
    Rule part = rule;
    double gain = 0;
    const auto endPart = [&] {
        if (std::exchange(gain, 0) >= leastGain)
            parts.push_back(part);
    };
    for (const Bytes& bytes : sizes) {
        const auto found = checked.find(bytes);
        if (found == checked.end() || found->second.ratio > 1 + margin / 2 || found->second.band->low > 1) {
            endPart();
        } else if (gainsSomewhere({&bytes, 1}, checked, ownMargin)) {
            part = {rule.candidate, gain == 0 ? bytes : part.from, bytes};
            gain -= std::log(found->second.ratio);
        }
    }
    endPart();
    return parts;
}

bool gainsSomewhere(std::span<const Bytes> sizes, const CheckedSizes& checked, double margin)
{
    return std::ranges::any_of(sizes, [&](Bytes bytes) {
        const auto found = checked.find(bytes);
        return found != checked.end() && found->second.band->high < 1 && found->second.ratio * (1 + margin) < 1;
    });
}

std::optional<Bytes> firstHarmed(std::span<const Bytes> sizes, const CheckedSizes& checked, double margin)
{
    // Among hundreds of unchanged sizes some read slower by chance. So a small loss counts only if it is significant
    // among all sizes, or shows at two in a row.
    constexpr double marginsOfLargeLoss = 5;
    bool previousLoses = false;
    for (const Bytes bytes : sizes) {
        const auto found = checked.find(bytes);
        if (found == checked.end())
            return bytes;
        const SizeComparison& size = found->second;
        const bool loses = size.ratio > 1 + margin && size.band->low > 1;
        if (size.verdict == Verdict::Slower || size.ratio > 1 + marginsOfLargeLoss * margin || (loses && previousLoses))
            return bytes;
        previousLoses = loses;
    }
    return std::nullopt;
}

} // namespace mpilens::tuning
