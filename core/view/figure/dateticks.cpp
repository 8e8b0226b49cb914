#include "core/view/figure/dateticks.h"

#include "core/base/dates.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace mpilens
{
namespace
{

struct CalendarStep {
    int std::tm::* field;
    int count;
    double seconds; ///< Of one, roughly.
};

constexpr double secondsPerMonth = 30.4 * secondsPerDay;
constexpr std::array<CalendarStep, 19> calendarSteps = {{{&std::tm::tm_sec, 5, 1},
                                                         {&std::tm::tm_sec, 15, 1},
                                                         {&std::tm::tm_min, 1, 60},
                                                         {&std::tm::tm_min, 5, 60},
                                                         {&std::tm::tm_min, 15, 60},
                                                         {&std::tm::tm_hour, 1, 3600},
                                                         {&std::tm::tm_hour, 3, 3600},
                                                         {&std::tm::tm_hour, 12, 3600},
                                                         {&std::tm::tm_mday, 1, secondsPerDay},
                                                         {&std::tm::tm_mday, 2, secondsPerDay},
                                                         {&std::tm::tm_mday, 4, secondsPerDay},
                                                         {&std::tm::tm_mday, 7, secondsPerDay},
                                                         {&std::tm::tm_mday, 14, secondsPerDay},
                                                         {&std::tm::tm_mon, 1, secondsPerMonth},
                                                         {&std::tm::tm_mon, 3, secondsPerMonth},
                                                         {&std::tm::tm_mon, 6, secondsPerMonth},
                                                         {&std::tm::tm_mon, 12, secondsPerMonth},
                                                         {&std::tm::tm_mon, 60, secondsPerMonth},
                                                         {&std::tm::tm_mon, 240, secondsPerMonth}}};

std::string labelOfTime(const std::tm& fields, const CalendarStep& step)
{
    const std::string_view month = monthName(fields.tm_mon).substr(0, 3);
    if (step.field == &std::tm::tm_sec)
        return fmt::format("{:02}:{:02}:{:02}", fields.tm_hour, fields.tm_min, fields.tm_sec);
    if (step.field == &std::tm::tm_mon)
        return step.count < 12 ? fmt::format("{} {}", month, fields.tm_year + 1900)
                               : std::to_string(fields.tm_year + 1900);
    return fields.tm_hour == 0 && fields.tm_min == 0 ? fmt::format("{} {}", fields.tm_mday, month)
                                                     : fmt::format("{:02}:{:02}", fields.tm_hour, fields.tm_min);
}

} // namespace

std::vector<std::pair<double, std::string>> dateTicks(Interval range, int most)
{
    const auto* step = std::ranges::find_if(calendarSteps, [&](const CalendarStep& one) {
        return range.high - range.low <= one.count * one.seconds * most;
    });
    constexpr double year3000 = 3.25e10;
    if (step == calendarSteps.end() || range.low < 0 || range.high > year3000)
        return {};
    std::tm fields = localTime(static_cast<std::time_t>(range.low));

    for (const auto field :
         {&std::tm::tm_sec, &std::tm::tm_min, &std::tm::tm_hour, &std::tm::tm_mday, &std::tm::tm_mon}) {
        fields.*field = field == &std::tm::tm_mday ? 1 : 0;
        if (field == step->field)
            break;
    }
    std::vector<std::pair<double, std::string>> ticks;
    for (;; fields.*step->field += step->count) {
        // The count goes on in a copy, since an hour that daylight saving skips would set it back.
        std::tm normal = fields;
        normal.tm_isdst = -1;
        const auto time = static_cast<double>(std::mktime(&normal));
        if (time > range.high)
            return ticks;
        if (time >= range.low)
            ticks.emplace_back(time, labelOfTime(normal, *step));
    }
}

} // namespace mpilens
