#include "core/result/origin.h"

#include "core/base/dates.h"
#include "core/result/run.h"

#include <fmt/format.h>

#include <algorithm>

namespace mpilens
{
namespace
{

Origin originOfLaunch(const Run& run, int launch)
{
    if (launch < 0 || launch >= std::ssize(run.launches))
        return {};
    const Environment& environment = run.launches[launch].environment;
    const bool dated = parseDate(environment.started).has_value();
    return {dated ? environment.started : "", dated ? DateSource::Run : DateSource::Unknown,
            formatHostList(transformed(environment.hosts, &Host::name)), environment.mpiName(), environment.kernel};
}

} // namespace

void Origin::fillFrom(const Origin& other)
{
    if (date.empty())
        dateSource = other.dateSource;
    for (const auto text : {&Origin::date, &Origin::hosts, &Origin::mpi, &Origin::kernel, &Origin::file})
        if ((this->*text).empty())
            this->*text = other.*text;
}

Origin originOf(const Run& run)
{
    Origin origin = originOfLaunch(run, 0);
    origin.fillFrom(run.origin);
    return origin;
}

Origin originOf(const Run& run, const Series& series)
{
    Origin origin = originOfLaunch(run, series.launch >= 0 ? series.launch : firstLaunchOf(series));
    origin.fillFrom(series.origin);
    origin.fillFrom(run.origin);
    return origin;
}

std::size_t hostCountOf(std::string_view list)
{
    std::map<std::string, double> counts;
    for (std::size_t end = 0; !list.empty(); list.remove_prefix(std::min(end + 1, list.size()))) {
        double count = 1;
        for (end = 0; end < list.size() && list[end] != ',' && list[end] != ' '; ++end) {
            if (list[end] != '[')
                continue;
            const std::size_t close = std::min(list.find(']', end), list.size() - 1);
            double inBrackets = 0;
            for (const std::string& range : split(list.substr(end + 1, close - std::min(close, end + 1)), ',')) {
                const auto ends = split(range, '-');
                inBrackets +=
                    std::max(parseNumber(ends.back()).value_or(0) - parseNumber(ends.front()).value_or(0), 0.0) + 1;
            }
            count *= inBrackets;
            end = close;
        }
        counts[std::string(list.substr(0, end))] = end > 0 ? count : 0;
    }
    double sum = 0;
    for (const auto& name : counts)
        sum += name.second;
    return static_cast<std::size_t>(std::min(sum, 1e9));
}

std::string formatHostList(std::span<const std::string> names)
{
    constexpr std::size_t mostInFull = 8;
    constexpr std::size_t mostDigits = 9;
    std::vector sorted(names.begin(), names.end());
    std::ranges::sort(sorted);
    if (sorted.size() <= mostInFull)
        return joined(sorted, ",");
    std::vector<std::string> parts;
    for (std::size_t first = 0, end = 1; first < sorted.size(); first = end++) {
        const std::string& name = sorted[first];
        const std::size_t stem = name.find_last_not_of("0123456789") + 1;
        const std::size_t digits = name.size() - stem;
        const auto continues = [&] {
            const std::size_t number = std::stoul(name.substr(stem)) + end - first;
            return sorted[end] == fmt::format("{}{:0{}}", name.substr(0, stem), number, digits);
        };
        while (end < sorted.size() && digits > 0 && digits <= mostDigits && continues())
            ++end;
        parts.push_back(end - first == 1 ? name
                                         : fmt::format("{}[{}-{}]", name.substr(0, stem), name.substr(stem),
                                                       sorted[end - 1].substr(stem)));
    }
    return joined(parts, ",");
}

} // namespace mpilens
