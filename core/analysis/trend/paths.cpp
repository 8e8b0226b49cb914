#include "core/analysis/trend/paths.h"

#include "core/analysis/trend/track.h"
#include "core/base/dates.h"

#include <array>
#include <regex>
#include <set>

namespace mpilens
{
namespace
{

/// The path with a star for each number for which `passes` holds. It gets the text before the number, and the number.
std::string withStars(const std::string& path, const auto& passes)
{
    std::string pattern;
    for (std::size_t at = 0; at < path.size();) {
        const std::size_t end = std::min(path.find_first_not_of("0123456789", at), path.size());
        if (end == at)
            pattern += path[at];
        else
            pattern += passes(std::string_view(path).substr(0, at), path.substr(at, end - at))
                           ? "*"
                           : path.substr(at, end - at);
        at = std::max(end, at + 1);
    }
    return pattern;
}

bool isAnyNumber(std::string_view /*before*/, const std::string& /*number*/)
{
    return true;
}

bool countsRepeats(std::string_view before)
{
    const std::string word = lowerCase(before.substr(0, before.find_last_not_of("-_. ") + 1));
    return std::ranges::any_of(
        std::array{"run", "launch", "rep", "repeat", "try", "trial", "iter", "week", "month", "night"},
        [&](const char* ending) { return word.ends_with(ending); });
}

constexpr std::size_t longestSearchedPath = 400;

/// A star for each weekday, month, and year with its month.
std::string withoutCalendarWords(const std::string& path)
{
    static const std::regex word(
        R"((^|[^a-z\d])(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?|jan(?:uary)?|feb(?:ruary)?|)"
        R"(mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:tember)?|oct(?:ober)?|(?:nov|dec)(?:ember)?|)"
        R"(20\d\d[-_/](?:[01]\d|w\d\d)(?!\d))(?![a-z]))",
        std::regex::icase);
    return path.size() > longestSearchedPath ? path : std::regex_replace(path, word, "$1*");
}

} // namespace

std::string patternOfPath(const std::string& path)
{
    return withStars(withoutCalendarWords(path), isAnyNumber);
}

void maskPassingNumbers(std::span<TrendReading> readings)
{
    const auto [first, last] = std::ranges::minmax_element(readings, {}, &TrendReading::date);
    const bool oneDay = readings.empty() || static_cast<double>(last->date - first->date) < secondsPerDay;
    // By the path's pattern, the place of a number in it, and its value: the days or the files that have it.
    std::map<std::tuple<std::string, int, std::string>, std::set<std::string>> uses;
    for (TrendReading& reading : readings)
        reading.undatedPath = withoutCalendarWords(reading.undatedPath);
    for (const bool counting : {true, false}) {
        for (TrendReading& reading : readings) {
            const std::string pattern = withStars(reading.undatedPath, isAnyNumber);
            int place = 0;
            const std::string masked =
                withStars(reading.undatedPath, [&](std::string_view before, const std::string& number) {
                    auto& own = uses[{pattern, place++, number}];
                    if (std::ssize(own) < leastLastingNights)
                        own.insert(oneDay ? reading.firstFile : isoDay(reading.date));
                    return std::ssize(own) < leastLastingNights || countsRepeats(before);
                });
            if (!counting)
                reading.undatedPath = masked;
        }
    }
}

std::string countsInPath(const std::string& path)
{
    static const std::regex count(
        R"((?:^|[^a-z])((?:np|ranks|procs|tasks|nodes|ppn)[-_=]?\d+|\d+[-_]?(?:ranks|procs|tasks|nodes)))");
    const std::string lower = lowerCase(path.substr(path.size() - std::min(path.size(), longestSearchedPath)));
    std::vector<std::string> counts;
    for (std::sregex_iterator next(lower.begin(), lower.end(), count); next != std::sregex_iterator(); ++next)
        counts.push_back(next->str(1));
    return joined(counts, " ");
}

std::string differingPart(const std::string& path, const std::string& other)
{
    auto parts = split(path, '/');
    const auto others = split(other, '/');
    std::erase_if(parts, [&](const std::string& part) { return std::ranges::count(others, part) > 0; });
    return parts.empty() ? path : joined(parts, "/");
}

} // namespace mpilens
