// Dates as files store them and as people read them. A date without a zone is in local time.
#pragma once

#include <ctime>
#include <optional>
#include <string>
#include <string_view>

namespace mpilens
{

constexpr double secondsPerDay = 86400;

/// ISO 8601: "2026-11-09", or with "T02:00:00" and perhaps "Z" or "+01:00". Nothing for a day that does not exist.
std::optional<std::time_t> parseDate(std::string_view text);
std::tm localTime(std::time_t time);
/// "2026-11-09".
std::string isoDay(std::time_t time);
/// "2026-11-09T01:00:00Z".
std::string isoTime(std::time_t time);
/// "9 November", or "9 November 2026".
std::string formatDay(std::time_t time, bool withYear);
/// "02:00".
std::string formatTimeOfDay(std::time_t time);
/// From 0, in English.
std::string_view monthName(int month);

} // namespace mpilens
