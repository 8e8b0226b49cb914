// A check for each limit.
#include "core/formats/limitsfile.h"
#include "core/view/accept/acceptance.h"

#include <fmt/format.h>

#include <algorithm>

namespace mpilens
{
namespace
{

/// "2.40 µs at 8 B (pingpong in a.txt; 2.35 µs to 2.51 µs in 4 launches)".
std::string describeReading(const Limit& limit, const LimitReading& reading, bool namesPlace)
{
    const auto shown = [&](double value) { return formatQuantity(limit.dimension, value); };
    std::vector<std::string> details;
    if (limit.isOfPairs())
        details.push_back("between " + reading.place);
    else if (namesPlace)
        details.push_back(fmt::format("{} in {}", reading.place, reading.file));
    if (reading.launches > 1)
        details.push_back(fmt::format("{} to {} over {} launches", shown(reading.interval.low),
                                      shown(reading.interval.high), reading.launches));
    const bool oneSize = limit.sizes && limit.sizes->first == limit.sizes->second;
    return shown(reading.value) + (reading.bytes && !oneSize ? " at " + formatBytes(*reading.bytes) : "") +
           (details.empty() ? "" : " (" + joined(details, "; ") + ')');
}

std::string messageOn(const Limit& limit, const LimitOutcome& outcome)
{
    const LimitReading& worst = outcome.readings.front();
    const bool namesPlace = std::ranges::any_of(outcome.readings, [&](const LimitReading& other) {
        return other.file != worst.file || other.place != worst.place;
    });
    const std::string bound = formatQuantity(limit.dimension, limit.value);
    if (worst.result == CheckResult::Pass)
        return fmt::format("{}{} is within the limit of {}.",
                           outcome.readings.size() > 1 || limit.isOfPairs() ? "The worst value of " : "",
                           describeReading(limit, worst, namesPlace), bound);
    if (worst.result == CheckResult::Undecided)
        return fmt::format("The launches lie on both sides of the limit of {}: {}.", bound,
                           describeReading(limit, worst, namesPlace));

    const double excess = limit.excessOf(worst.value);
    const bool isTime = limit.dimension == Dimension::Time;
    std::string text = fmt::format("{} is {} the limit of {}.", describeReading(limit, worst, namesPlace),
                                   isTime && excess >= 2 ? formatDigits(excess) + " times"
                                                         : formatPercent(std::abs(worst.value / limit.value - 1)) +
                                                               (isTime ? " above" : " below"),
                                   bound);
    constexpr std::ptrdiff_t mostNamed = 4;
    const auto others = std::ranges::count(outcome.readings, CheckResult::Fail, &LimitReading::result) - 1;
    if (others > 0)
        text +=
            fmt::format(" Also outside the limit: {}{}.",
                        joined(std::span(outcome.readings).subspan(1, std::min(others, mostNamed)), ", ",
                               [&](const LimitReading& other) { return describeReading(limit, other, namesPlace); }),
                        others > mostNamed ? fmt::format(", and {} more", others - mostNamed) : "");
    return text;
}

} // namespace

void checkLimits(const AcceptanceCase& judged, Acceptance& acceptance)
{
    constexpr std::size_t mostKept = 200;
    auto outcomes = applyLimits(judged.limits.limits, judged.runs);
    for (std::size_t index = 0; index < outcomes.size(); ++index) {
        const Limit& limit = judged.limits.limits[index];
        LimitOutcome& outcome = outcomes[index];
        Check check{.name = fmt::format("{}: {}", subjectText(limit), boundText(limit)),
                    .result = outcome.result(),
                    .limit = limit};
        std::vector<std::string> sentences = outcome.unjudged;
        if (!outcome.readings.empty()) {
            sentences.insert(outcome.readings.front().result == CheckResult::Fail ? sentences.begin() : sentences.end(),
                             messageOn(limit, outcome));
            check.ratio = limit.excessOf(outcome.readings.front().value);
            check.bytes = outcome.readings.front().bytes;
        }
        if (sentences.empty())
            sentences.push_back(fmt::format("There is no result of {}, which line {} of {} asks for.",
                                            subjectText({limit.subject, limit.ranks}), limit.line,
                                            judged.limits.source));
        check.message = firstSentences(sentences);
        outcome.readings.resize(std::min(outcome.readings.size(), mostKept));
        check.readings = std::move(outcome.readings);
        acceptance.checks.push_back(std::move(check));
    }
}

} // namespace mpilens
