#include "core/base/dates.h"

#include <fmt/chrono.h>

#include <array>

namespace mpilens
{

std::optional<std::time_t> parseDate(std::string_view text)
{
    const std::string whole(text);
    std::tm fields{};
    const char* rest = strptime(whole.c_str(), "%Y-%m-%d", &fields);
    if (rest != nullptr && *rest == 'T')
        rest = strptime(rest, "T%H:%M:%S", &fields);
    const bool hasZone = rest != nullptr && *rest != 0;
    if (hasZone)
        rest = strptime(rest, "%z", &fields);
    if (rest == nullptr || *rest != 0 || fields.tm_year < 70)
        return std::nullopt;
    const int day = fields.tm_mday;
    const long offset = fields.tm_gmtoff;
    fields.tm_isdst = -1;
    const std::time_t time = hasZone ? timegm(&fields) - offset : std::mktime(&fields);
    return fields.tm_mday == day ? std::optional(time) : std::nullopt;
}

std::tm localTime(std::time_t time)
{
    std::tm fields{};
    localtime_r(&time, &fields);
    return fields;
}

std::string isoDay(std::time_t time)
{
    return fmt::format("{:%F}", localTime(time));
}

std::string isoTime(std::time_t time)
{
    return fmt::format("{:%FT%TZ}", fmt::gmtime(time));
}

std::string formatDay(std::time_t time, bool withYear)
{
    const std::tm fields = localTime(time);
    return fmt::format("{} {}{}", fields.tm_mday, monthName(fields.tm_mon),
                       withYear ? fmt::format(" {}", fields.tm_year + 1900) : "");
}

std::string formatTimeOfDay(std::time_t time)
{
    return fmt::format("{:%R}", localTime(time));
}

std::string_view monthName(int month)
{
    constexpr std::array names = {"January", "February", "March",     "April",   "May",      "June",
                                  "July",    "August",   "September", "October", "November", "December"};
    return names.at(month);
}

} // namespace mpilens
