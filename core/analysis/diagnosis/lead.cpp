#include "core/analysis/diagnosis/lead.h"

#include "core/analysis/timings.h"

#include <fmt/format.h>

namespace mpilens::diagnosis
{

Lead leadOf(const Curve& quick, const Curve& slow, double leastRatio)
{
    const auto pairs = pairedTimings(quick, slow);
    const auto leadsAt = [&](std::size_t i) {
        return i < pairs.size() && pairs[i].first.seconds * leastRatio <= pairs[i].second.seconds &&
               pairs[i].first.range().high < pairs[i].second.range().low;
    };
    Lead lead;
    for (std::size_t i = 0; i < pairs.size(); ++i) {
        const bool lasts = pairs.size() == 1 || leadsAt(i + 1) || (i > 0 && leadsAt(i - 1));
        if (!leadsAt(i) || !lasts)
            continue;
        const auto& [less, more] = pairs[i];
        lead.sizes.push_back(less.bytes);
        if (more.seconds / less.seconds <= lead.ratio)
            continue;
        lead.ratio = more.seconds / less.seconds;
        lead.evidence =
            fmt::format("'{}' takes {} and '{}' {}{}: {} times as long.", quick.series.name,
                        formatSeconds(less.seconds), slow.series.name, formatSeconds(more.seconds),
                        slow.series.hasSizes() ? " at " + formatBytes(less.bytes) : "", formatDigits(lead.ratio));
    }
    return lead;
}

std::string algorithmOf(const Series& series)
{
    return series.settings.contains("algorithm") ? series.settings.at("algorithm") : "library";
}

bool differOnlyInAlgorithm(const Series& one, const Series& other)
{
    auto settings = one.settings;
    settings["algorithm"] = algorithmOf(other);
    return one.benchmark == other.benchmark && one.ranks == other.ranks && settings == other.settings;
}

} // namespace mpilens::diagnosis
