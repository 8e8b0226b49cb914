#include "core/formats/loggedorigin.h"

#include "core/base/dates.h"
#include "core/base/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <regex>
#include <sys/stat.h>

namespace mpilens::formats
{
namespace
{

/// std::regex recurses for each character.
constexpr std::size_t longestSearched = 400;
const std::string monthPattern = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*";
/// Five groups: hour, minute, second, am or pm, and a zone that says its offset.
const std::string clockPattern =
    R"((\d\d?):(\d\d)(?::(\d\d))?(?:[.,]\d+)?(?: ?([ap]m)\b)? ?(z\b|utc\b|gmt\b|[+-]\d\d:?\d\d)?)";

int monthNumber(const std::string& text)
{
    for (int month = 0; month < 12; ++month)
        if (lowerCase(monthName(month)).starts_with(text))
            return month + 1;
    return std::stoi(text);
}

std::string checkedDate(const std::string& year, const std::string& month, const std::string& day,
                        const std::string& clock)
{
    const std::string date = fmt::format("{}-{:02}-{:02}{}", year, monthNumber(month), std::stoi(day), clock);
    return parseDate(date) ? date : "";
}

/// "T02:00:00Z" from the groups of clockPattern; empty if it did not match.
std::string clockAt(const std::smatch& match, int group)
{
    if (!match[group].matched)
        return {};
    int hour = std::stoi(match[group]);
    if (match[group + 3].matched)
        hour = hour % 12 + (match[group + 3] == "pm" ? 12 : 0);
    std::string zone = match[group + 4];
    if (!zone.empty() && zone.front() >= 'a')
        zone = "Z";
    return fmt::format("T{:02}:{}:{}{}", hour, match[group + 1].str(),
                       match[group + 2].matched ? match[group + 2].str() : "00", zone);
}

bool holdsYear(std::string_view text)
{
    for (auto at = text.find("20"); at != std::string_view::npos && at + 4 <= text.size(); at = text.find("20", at + 1))
        if (isDigit(text[at + 2]) && isDigit(text[at + 3]) && (at == 0 || !isDigit(text[at - 1])) &&
            (at + 4 == text.size() || !isDigit(text[at + 4])))
            return true;
    return false;
}

bool holdsAny(std::string_view text, std::initializer_list<std::string_view> parts)
{
    return std::ranges::any_of(parts, [&](std::string_view part) { return holds(text, part); });
}

/// `text` is in lower case.
std::string dateInLine(const std::string& text)
{
    // A size such as 2048 looks like a year, and the patterns are slow.
    if (!holdsAny(text, {"-", "/", "jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"}))
        return {};
    static const std::regex numeric(R"(\b(20\d\d)[-/](\d\d)[-/](\d\d)(?:[t _])" + clockPattern + ")?");
    static const std::regex asCtime("\\b" + monthPattern + R"( +(\d\d?) +)" + clockPattern +
                                    R"((?: ?[a-z]{2,5})? ?(20\d\d)\b)");
    static const std::regex asBritishDate(R"(\b(\d\d?)\.? )" + monthPattern + " +" + clockPattern +
                                          R"((?: ?[a-z]{2,5})? ?(20\d\d)\b)");
    static const std::regex dayFirst(R"(\b(\d\d?)\.?[ -])" + monthPattern + R"(\.?[ -](20\d\d)\b(?:,? +)" +
                                     clockPattern + ")?");
    static const std::regex monthFirst("\\b" + monthPattern + R"( (\d\d?),? (20\d\d)\b(?:,? +)" + clockPattern + ")?");
    std::smatch match;
    std::string date;
    if (std::regex_search(text, match, numeric))
        date = checkedDate(match[1], match[2], match[3], clockAt(match, 4));
    else if (std::regex_search(text, match, asCtime))
        date = checkedDate(match[8], match[1], match[2], clockAt(match, 3));
    else if (std::regex_search(text, match, asBritishDate))
        date = checkedDate(match[8], match[2], match[1], clockAt(match, 3));
    else if (std::regex_search(text, match, dayFirst))
        date = checkedDate(match[3], match[2], match[1], clockAt(match, 4));
    else if (std::regex_search(text, match, monthFirst))
        date = checkedDate(match[3], match[1], match[2], clockAt(match, 4));
    if (date.empty())
        return date;
    const std::string before = match.prefix();
    if (holdsAny(before, {"smp", "buil", "release", "version", "compil", "config", "last login", "expir", "maintenance",
                          "copyright", "submit", "eligible", "deadline", "modified", "install", "commit", "update"}))
        return {};
    // A date needs a label, unless it has a line of its own or is the time stamp of a line.
    static const std::regex weekday(R"(\W*((mon|tue|wed|thu|fri|sat|sun)[a-z]*\W*)?)");
    const bool endsLine = std::ranges::none_of(match.suffix().str(), [](unsigned char c) { return std::isalnum(c); });
    return (std::regex_match(before, weekday) && (endsLine || holds(date, "T"))) ||
                   holdsAny(before, {"date", "start", "began", "begin", "night", "run", "today", "time", "job", "bench",
                                     "test", "finish", "ended", "complet"})
               ? date
               : "";
}

std::string libraryInLine(const std::string& text)
{
    static const std::regex named(R"((Open MPI|MPICH|MVAPICH2?|Intel\(R\) MPI Library)\)?(?: for Linux\* OS)?,?\s*)"
                                  R"((?:[Vv]ersion)?\s*:?\s*v?(\d+(?:\.\d+)+\w*))");
    static const std::regex module(
        R"(\b(?:open-?mpi|(?:cray-)?mpich|mvapich2?|impi|intel-?mpi|intel-oneapi-mpi|hpcx)/\d[\w.-]*)",
        std::regex::icase);
    std::smatch match;
    if (std::regex_search(text, match, named))
        return fmt::format("{} {}{}", match[1].str(), match[1] == "Open MPI" ? "v" : "", match[2].str());
    // Lmod reports a swap as "old => new".
    const std::string loaded = text.substr(holds(text, "=>") ? text.rfind("=>") : 0);
    return std::regex_search(loaded, match, module) ? match.str() : "";
}

} // namespace

bool mayStateOrigin(const Line& line)
{
    if (line.raw.empty() || line.raw.size() > longestSearched)
        return false;
    const auto isNumber = [](std::string_view word) {
        return isDigit(word.front()) && isDigit(word.back()) && !holds(word, ":");
    };
    if (line.words.size() == 1)
        return !holds(line.text, ",") || holds(line.text, "=") || holds(line.text, ":");
    return line.words.empty() || !isNumber(line.words[0]) || !isNumber(line.words[1]);
}

Origin originIn(const Line& line)
{
    Origin origin;
    if (holdsYear(line.raw))
        origin.date = dateInLine(lowerCase(line.raw));
    origin.dateSource = origin.date.empty() ? DateSource::Unknown : DateSource::Text;
    if (holdsAny(line.text, {"Open MPI", "PICH", "MPI Library", "mpi/", "MPI/", "pich", "hpcx"}))
        origin.mpi = libraryInLine(std::string(line.text));

    const auto mark = std::min(line.text.find(':'), line.text.find('='));
    if (mark == std::string_view::npos)
        return origin;
    std::string label = lowerCase(line.text.substr(0, mark));
    std::erase_if(label, [](char c) { return c == '#' || c == '_' || isBlank(c); });
    const std::string_view value = trimmed(line.text.substr(mark + 1));
    constexpr std::array hostLabels = {"slurmjobnodelist", "slurmnodelist", "nodelist", "nodes", "hosts", "host",
                                       "hostname"};
    if (std::ranges::count(hostLabels, label) > 0 && !value.empty() && !isDigit(value.front()))
        origin.hosts = value;
    // IMB calls the kernel's version "Release".
    if ((label == "kernel" || label == "release") && !value.empty() && isDigit(value.front()))
        origin.kernel = value;
    return origin;
}

std::string dateInCell(std::string_view text)
{
    return text.size() <= longestSearched && holdsYear(text) ? dateInLine(lowerCase(text)) : "";
}

PathDate dateInPath(const std::string& path)
{
    static const std::regex numeric(
        R"((?:^|\D)((20\d\d)(?=\d{4}|[-_./]\d\d[-_./]\d\d(?!\d))([-_./]?)(\d\d)(?:\3|/)(\d\d))"
        R"((?:[-_t. ]?(\d\d)[-:h]?(\d\d)(?:[-:]?(\d\d))?)?)(?!\d))");
    static const std::regex withWord(R"((?:^|\D)((\d\d?)[-_. ]?)" + monthPattern + R"([-_. ]?(20\d\d))(?!\d))");
    const std::size_t skipped = path.size() - std::min(path.size(), longestSearched);
    const std::string lower = lowerCase(path.substr(skipped));
    PathDate found{.rest = path};
    for (const std::regex* form : {&withWord, &numeric}) {
        for (std::sregex_iterator next(lower.begin(), lower.end(), *form); next != std::sregex_iterator(); ++next) {
            const std::smatch& match = *next;
            std::string date = form == &numeric ? checkedDate(match[2], match[4], match[5], "")
                                                : checkedDate(match[4], match[3], match[2], "");
            // A batch system puts a job's number here.
            const std::string_view before = std::string_view(lower).substr(0, match.position(1));
            const auto follows = [&](const char* prefix) { return before.ends_with(prefix); };
            if (date.empty() || (match.length(1) == std::ssize(std::string_view("20261109")) &&
                                 std::ranges::any_of(std::array{"slurm-", ".o", ".e"}, follows)))
                continue;
            // Digits after the day may also be a job's number.
            if (const std::string timed =
                    fmt::format("{}T{}:{}:{:0>2}", date, match.str(6), match.str(7), match.str(8));
                match[6].matched && parseDate(timed))
                date = timed;
            found = {date, std::string(path).erase(skipped + match.position(1), match.length(1))};
        }
    }
    return found;
}

Origin originOfFile(const std::string& path)
{
    struct stat status{};
    const bool exists = path != "-" && ::stat(path.c_str(), &status) == 0;
    std::error_code ignored;
    if (const PathDate inPath =
            dateInPath(exists ? std::filesystem::absolute(path, ignored).lexically_normal().string() : path);
        !inPath.date.empty())
        return {inPath.date, DateSource::Path};
    return exists && S_ISREG(status.st_mode) ? Origin{isoTime(status.st_mtime), DateSource::ModificationTime}
                                             : Origin();
}

} // namespace mpilens::formats
