#include "core/schedule/replay/measured.h"

#include <algorithm>

namespace mpilens::schedule
{

std::optional<double> Measured::secondsOf(const Slice& slice) const
{
    const auto found = jobs.find(slice.job);
    if (found == jobs.end())
        return std::nullopt;
    const auto& [begin, times] = found->second;
    if (slice.begin < begin || slice.end > begin + times.size())
        return std::nullopt;
    return schedule::secondsOf(times, slice.begin - begin, slice.end - begin);
}

Selection Measured::within(std::span<const Slice> selection) const
{
    Selection parts;
    for (const Slice& slice : selection) {
        const auto found = jobs.find(slice.job);
        if (found == jobs.end())
            continue;
        const auto& [begin, times] = found->second;
        const Slice part{slice.job, std::max(slice.begin, begin), std::min(slice.end, begin + times.size())};
        if (part.begin < part.end)
            parts.push_back(part);
    }
    return parts;
}

} // namespace mpilens::schedule
