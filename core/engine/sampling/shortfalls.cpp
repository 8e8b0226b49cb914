#include "core/engine/sampling/shortfalls.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace mpilens
{
namespace
{

/// "'stream put' from 1 MiB, and 3 more curves". The slots are in order, and there is at least one.
std::string whereText(const Run& run, std::span<const Slot> slots)
{
    constexpr std::size_t mostNamed = 3;
    std::map<int, std::vector<Bytes>> bySeries;
    for (const Slot& slot : slots)
        bySeries[slot.series].push_back(slot.bytes);
    std::vector<std::string> parts;
    for (const auto& [index, sizes] : bySeries) {
        const Series& series = run.series[index];
        std::string part = fmt::format("'{}'", series.name);
        if (series.hasSizes())
            part += fmt::format(" {} {}", sizes.size() > 1 ? "from" : "at", formatBytes(sizes.front()));
        if (parts.size() < mostNamed)
            parts.push_back(std::move(part));
    }
    if (bySeries.size() > mostNamed)
        parts.push_back(fmt::format("and {}", counted(bySeries.size() - mostNamed, "more curve", "more curves")));
    return joined(parts, ", ");
}

} // namespace

void reportShortfalls(const Rounds& rounds, std::span<const Slot> asked, const Settings& settings,
                      const RecordSink& sink)
{
    const double budgetSeconds = settings.seconds("budget");
    const auto tried = rounds.slots();
    std::vector<Slot> leftOut;
    std::vector<Slot> late;
    for (const Slot& slot : asked)
        if (rounds.samplesAt(slot) == 0)
            (std::ranges::binary_search(tried, slot) ? late : leftOut).push_back(slot);
    constexpr std::string_view lateAdvice =
        "Give each rank a core of its own on an idle machine, or use --start barrier.";
    if (!rounds.run().hasResults())
        throw NothingMeasured(
            fmt::format("some rank missed its start in every call, so nothing was timed. {}", lateAdvice));
    if (!late.empty())
        sink(record::warning(fmt::format("{} of the {} sizes have no time, because some rank missed its start in every "
                                         "call: {}. {}",
                                         late.size(), asked.size(), whereText(rounds.run(), late), lateAdvice)));
    if (!leftOut.empty())
        sink(record::warning(
            fmt::format("the budget ran out before {} of the {} sizes were measured: {}. Raise --budget.",
                        leftOut.size(), asked.size(), whereText(rounds.run(), leftOut))));
    if (const std::vector shortened(rounds.shortened().begin(), rounds.shortened().end()); !shortened.empty())
        sink(record::warning(
            fmt::format("to fit the budget, {} had fewer repetitions, less warming up or a shorter window than asked "
                        "for, and may read slow: {}. Raise --budget.",
                        counted(shortened.size(), "size", "sizes"), whereText(rounds.run(), shortened))));
    if (settings.text("rounds") != "auto") {
        auto fewer = tried;
        std::erase_if(fewer, [&](const Slot& slot) {
            return std::cmp_greater_equal(rounds.samplesAt(slot), settings.integer("rounds")) ||
                   rounds.isAlwaysLate(slot);
        });
        if (!fewer.empty())
            sink(record::warning(fmt::format("the budget ran out before {} had {} rounds: {}. Raise --budget.",
                                             counted(fewer.size(), "size", "sizes"), settings.text("rounds"),
                                             whereText(rounds.run(), fewer))));
    }
    if (const double over = -rounds.secondsLeft(); over > 0.2 * budgetSeconds + 0.2)
        sink(
            record::warning(fmt::format("measuring took {}, which is more than the budget of {}. One operation is that "
                                        "long, or the machine became far slower during a batch.",
                                        formatSeconds(budgetSeconds + over), formatSeconds(budgetSeconds))));
}

} // namespace mpilens
