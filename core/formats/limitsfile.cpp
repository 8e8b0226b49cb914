#include "core/formats/limitsfile.h"

#include "core/analysis/pathkinds.h"
#include "core/base/error.h"
#include "core/formats/lines.h"
#include "core/plan/catalogue.h"

#include <algorithm>
#include <cmath>
#include <regex>

namespace mpilens
{
namespace
{

/// std::regex recurses for each character.
constexpr std::size_t longestLimitLine = 1000;
constexpr const char* limitExample = "pingpong at 8 B: at most 2 us";

class LimitLine
{
public:
    LimitLine(const std::string& source, long number)
        : m_place(fmt::format("{}, line {}", source, number)), m_number(number)
    {
    }

    void addTo(Limits& limits, std::string text) const
    {
        if (text.size() > longestLimitLine)
            refuse(fmt::format("it is longer than {} characters.", longestLimitLine));
        // Word processors and spreadsheets put these in.
        for (const auto& [typed, plain] : {std::pair{"\u00a0", " "},
                                           {"\u202f", " "},
                                           {"\u201c", "\""},
                                           {"\u201d", "\""},
                                           {"\u2264", "<="},
                                           {"\u2265", ">="}})
            text = replaced(text, typed, plain);
        static const std::regex blank(R"([\s,;]*(#.*)?)");
        static const std::regex form(R"re(\s*(?:"((?:[^"]|"")+)"|([\w-]+))([^:#]*):([^#]*?)[\s,;]*(#.*)?)re");
        std::smatch parts;
        if (std::regex_match(text, blank))
            return;
        if (!std::regex_match(text, parts, form))
            refuse(fmt::format("this line is not a valid limit. Write it as '{}', or begin a comment with #.",
                               limitExample));

        const bool quoted = parts[1].matched;
        const std::string subject = quoted ? replaced(parts.str(1), "\"\"", "\"") : lowerCase(parts.str(2));
        const std::string scope = lowerCase(trimmed(parts.str(3)));
        const std::string bound(trimmed(parts.str(4)));
        constexpr std::string_view tolerance = "tolerance";
        if (!quoted && subject == tolerance && scope.empty()) {
            addTolerance(limits, "", bound);
            return;
        }
        const Benchmark* benchmark = quoted ? nullptr : &benchmarkCalled(subject);
        Limit limit{.subject = quoted ? subject : benchmark->name, .line = m_number};
        if (lowerCase(bound).starts_with(tolerance) || scope == tolerance) {
            if (!scope.empty() && scope != tolerance)
                refuse("a tolerance applies to all sizes and ranks of a benchmark. Write it as 'alltoall: tolerance "
                       "20%'.");
            addTolerance(limits, lowerCase(limit.subject), bound.substr(scope.empty() ? tolerance.size() : 0));
            return;
        }
        readScope(scope, limit);
        readBound(bound, limit);
        if (benchmark != nullptr)
            requireSuits(*benchmark, limit);
        if (limits.limits.size() == maxLimits)
            refuse(fmt::format("a file holds at most {} limits.", maxLimits));
        limits.limits.push_back(std::move(limit));
    }

private:
    [[noreturn]] void refuse(const std::string& cause) const { throw InputError("{}: {}", m_place, cause); }

    const Benchmark& benchmarkCalled(const std::string& name) const
    {
        for (const Benchmark& benchmark : benchmarks())
            if (name == benchmark.name || name == benchmark.inOtherTools.osu)
                return benchmark;
        const auto nearest = std::ranges::min_element(
            benchmarks(), {}, [&](const Benchmark& one) { return editDistance(name, one.name); });
        refuse(fmt::format("there is no benchmark '{}'. {} Put the name of any other series in double quotes.", name,
                           editDistance(name, nearest->name) <= 2 ? "Did you mean " + nearest->name + '?'
                                                                  : "'mpilens list' names them."));
    }

    /// A comma is a decimal mark, unless it could separate thousands.
    std::string withDecimalPoint(const std::string& text) const
    {
        static const std::regex thousands(R"([1-9]\d{0,2},\d{3}(?!\d))");
        if (std::regex_search(text, thousands, std::regex_constants::match_continuous))
            refuse(fmt::format(
                "the comma in '{}' could be a decimal mark or separate thousands. Use a point, or leave it out.",
                text));
        return replaced(text, ",", ".");
    }

    /// The usual tolerance is kept under the empty name while the file is read, so that a second one shows.
    void addTolerance(Limits& limits, const std::string& name, const std::string& text) const
    {
        const double share = shareFrom(m_place, withDecimalPoint(std::string(trimmed(text))));
        if (!limits.tolerances.byName.try_emplace(name, share).second)
            refuse("an earlier line sets this tolerance too. Keep one of them.");
    }

    Bytes sizeFrom(const std::string& text) const
    {
        const auto bytes = parseBytes(withDecimalPoint(text));
        if (!bytes)
            refuse(fmt::format("'{}' is not a size. Write it as 8 B or 4 KiB.", text));
        return *bytes;
    }

    void readScope(std::string scope, Limit& limit) const
    {
        static const std::regex ranks(R"(\bon\s+([1-9]\d{0,7})\s+ranks?\b)");
        static const std::regex one(R"(at\s+(.+))");
        static const std::regex range(R"(from\s+(.+?)\s+to\s+(.+))");
        static const std::regex upTo(R"(up\s+to\s+(.+))");
        std::smatch match;
        if (std::regex_search(scope, match, ranks)) {
            limit.ranks = std::stoi(match[1]);
            scope = std::string(trimmed(match.prefix().str() + match.suffix().str()));
        }
        if (std::regex_match(scope, match, one))
            limit.sizes = {sizeFrom(match[1]), sizeFrom(match[1])};
        else if (std::regex_match(scope, match, range))
            limit.sizes = {sizeFrom(match[1]), sizeFrom(match[2])};
        else if (std::regex_match(scope, match, upTo))
            limit.sizes = {0, sizeFrom(match[1])};
        else if (!scope.empty())
            refuse(fmt::format(
                "'{}' is not understood. Before the colon, write 'on 64 ranks', and 'at 8 B' or 'from 8 B to 1 KiB'.",
                scope));
        if (limit.sizes && limit.sizes->first > limit.sizes->second)
            refuse("the first size is larger than the second. Swap them.");
    }

    void readBound(const std::string& bound, Limit& limit) const
    {
        static const std::regex form(R"((?:(at\s+most|<=)|at\s+least|>=)\s*(.*\d\.?)\s*(\D*))", std::regex::icase);
        std::smatch match;
        if (!std::regex_match(bound, match, form))
            refuse("after the colon, write 'at most 2 us', 'at least 10 GB/s' or 'tolerance 10%'.");
        const auto unit = parseUnit(match.str(3));
        if (!unit || unit->dimension == Dimension::Size || unit->dimension == Dimension::None)
            refuse(fmt::format("{}. Use one such as us, ms, MB/s, Gbit/s, or M/s for messages.",
                               match.length(3) == 0 ? "the value has no unit"
                                                    : "'" + match.str(3) + "' is not a unit of time or rate"));
        limit.dimension = unit->dimension;
        limit.value = parseWithUnit(withDecimalPoint(match[2]) + match.str(3), limit.dimension).value_or(0);
        if (limit.value <= 0)
            refuse(fmt::format("'{}' is not a number above zero.", match.str(2)));
        if (match[1].matched != (limit.dimension == Dimension::Time))
            refuse("faster is always allowed, so a time takes 'at most', and a bandwidth or a rate takes 'at least'.");
    }

    void requireSuits(const Benchmark& benchmark, const Limit& limit) const
    {
        if (!limit.sizes && !benchmark.sizes.empty())
            refuse(fmt::format("say at which size, as in '{} at 8 B'.", benchmark.name));
        if (limit.sizes && benchmark.traits.size == SizeKind::None)
            refuse(fmt::format("{} has no sizes. Leave the size out.", benchmark.name));
        if (benchmark.mapsPairs && (limit.ranks > 0 || limit.dimension == Dimension::Rate))
            refuse(
                fmt::format("a limit of {} is a time or a bandwidth that applies to every pair, without a rank count.",
                            benchmark.name));
    }

    std::string m_place;
    long m_number;
};

/// To three digits, away from the good values.
double roundedOutwards(const Limit& limit)
{
    const double step = std::pow(10, std::floor(std::log10(limit.value)) - 2);
    return step * (limit.dimension == Dimension::Time ? std::ceil(limit.value / step - 1e-6)
                                                      : std::floor(limit.value / step + 1e-6));
}

} // namespace

Limits readLimits(std::string_view text, const std::string& source)
{
    Limits limits{source};
    long number = 0;
    for (std::string& line : split(replaced(replaced(formats::readablePart(text, {}), "\r\n", "\n"), "\r", "\n"), '\n'))
        if (++number; !line.empty())
            LimitLine(source, number).addTo(limits, std::move(line));
    if (limits.limits.empty() && limits.tolerances.byName.empty())
        throw InputError("{}: it holds no limit. Write a line such as '{}'.", source, limitExample);
    if (const auto usual = limits.tolerances.byName.extract(""))
        limits.tolerances.usual = usual.mapped();
    return limits;
}

std::string subjectText(const Limit& limit)
{
    std::string text =
        findBenchmark(limit.subject) != nullptr ? limit.subject : '"' + replaced(limit.subject, "\"", "\"\"") + '"';
    if (limit.ranks > 0)
        text += " on " + counted(limit.ranks, "rank", "ranks");
    if (limit.sizes)
        text += (limit.sizes->first == limit.sizes->second ? " at " : " from ") +
                formatSizeRange(limit.sizes->first, limit.sizes->second);
    return text;
}

std::string boundText(const Limit& limit)
{
    return (limit.dimension == Dimension::Time ? "at most " : "at least ") +
           formatQuantity(limit.dimension, limit.value);
}

std::string limitsTextFrom(std::vector<Run> good, double tolerance, const Warn& warn)
{
    if (const PathKinds kinds(good); kinds.differInTimes())
        kinds.mark();
    const auto limits = deriveLimits(good, tolerance);
    if (std::ranges::any_of(limits, [](const DerivedLimit& one) { return one.launches < leastLaunches; }))
        warn(fmt::format("fewer than {} launches cannot show how much launches vary, so some limits have only the "
                         "tolerance as their margin.",
                         leastLaunches));
    const auto roomOf = [](const DerivedLimit& one) { return 1 / one.limit.excessOf(one.typical); };
    if (const DerivedLimit loosest = std::ranges::max(limits, {}, roomOf); roomOf(loosest) > 2)
        warn(fmt::format(
            "the launches differ so much that the limit of {} is {} times their typical value. If they measure "
            "different things, such as two networks, make limits for each.",
            subjectText(loosest.limit), formatDigits(roomOf(loosest))));
    const std::string sources = counted(good.size(), "good run", "good runs");
    // The file is meant to be edited, and "us" is easier to type.
    const auto plain = [](const std::string& text) { return replaced(text, " µs", " us"); };
    const auto oneLine = [](const std::string& text) { return replaced(printable(text), "\n", " "); };
    std::string text = fmt::format("# Limits for 'mpilens accept --limits', made from {}.\n# Each has a margin of "
                                   "{:g}%, or more where the launches varied more.\n",
                                   oneLine(sources), 100 * tolerance);
    TextTable rows;
    for (const DerivedLimit& derived : limits) {
        Limit limit = derived.limit;
        limit.value = roundedOutwards(limit);
        if (&derived == limits.data() || limit.subject != (&derived - 1)->limit.subject)
            rows.emplace_back();
        const auto shown = [&](double value) { return plain(formatQuantity(limit.dimension, value)); };
        rows.push_back({oneLine(subjectText(limit)) + ':', plain(boundText(limit)),
                        derived.launches == 1
                            ? fmt::format("# {} in one launch", shown(derived.typical))
                            : fmt::format("# typically {}, at worst {} in {} launches", shown(derived.typical),
                                          shown(derived.worst), derived.launches)});
    }
    return text + replaced(alignedTable(rows, 3), "\n  ", "\n");
}

} // namespace mpilens
