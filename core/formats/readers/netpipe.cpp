// NetPIPE 3 and 5, as np.out and as screen output. np.out has no header, and is recognised by its arithmetic.
#include "core/formats/readers/reader.h"

#include <algorithm>
#include <cmath>
#include <fmt/format.h>

namespace mpilens::formats
{
namespace
{

/// Version 3's "Mbps" is 2^20 bits a second.
constexpr UnitScale mebibits{0, 0x1p17};
constexpr UnitScale gigabits{9, 0.125};

struct NetpipeRow {
    int version = 0;
    Point point;
    bool roundedSize = false;
};

std::size_t decimalsOf(std::string_view number)
{
    const auto decimals = after(number, ".");
    return std::ranges::all_of(decimals, isDigit) ? decimals.size() : 0;
}

/// Whether bytes / time is the bandwidth, given half a unit in the last printed digit of each.
bool agrees(const Point& point, double timeRounding, double bandwidthRounding)
{
    const auto bytes = static_cast<double>(point.bytes);
    const ReportedValues& reported = point.reported;
    if (!(reported.time > timeRounding) || !reported.bandwidth)
        return false;
    return *reported.bandwidth + bandwidthRounding >= 0.999 * bytes / (*reported.time + timeRounding) &&
           *reported.bandwidth - bandwidthRounding <= 1.001 * bytes / (*reported.time - timeRounding);
}

std::optional<NetpipeRow> fileRow(std::span<const std::string_view> words)
{
    const Bytes bytes = wholeNumber(words[0]).value_or(0);
    if (bytes == 0)
        return std::nullopt;
    if (words.size() == 3 && decimalsOf(words[1]) >= 2 && decimalsOf(words[2]) >= 6) {
        const Point point{bytes, {}, {.time = measured(words[2]), .bandwidth = measured(words[1], mebibits)}};
        if (point.reported.bandwidth > 100 &&
            agrees(point, 0.5 * std::pow(10.0, -static_cast<double>(decimalsOf(words[2]))), 1))
            return NetpipeRow{3, point};
    } else if (words.size() >= 5 && decimalsOf(words[1]) == 3 && decimalsOf(words[4]) == 2) {
        Point point{bytes, {}, {.time = measured(words[4], micro), .bandwidth = measured(words[1], gigabits)}};
        const auto lowest = measured(words[2], gigabits);
        const auto highest = measured(words[3], gigabits);
        if (!lowest || !highest || !agrees(point, 0.005e-6, 0.0005e9 / 8))
            return std::nullopt;
        point.columns = {{"min_bandwidth_Bps", {*lowest}}, {"max_bandwidth_Bps", {*highest}}};
        return NetpipeRow{5, point};
    }
    return std::nullopt;
}

/// The power of ten of a unit such as "KB", "usecs" or "Gbps".
std::optional<int> prefixPower(std::string_view unit, std::string_view base)
{
    if (unit.starts_with(base))
        return 0;
    constexpr std::string_view prefixes = "num KMGT";
    const auto place = prefixes.find(unit[0] == 'k' ? 'K' : unit[0]);
    if (place == std::string_view::npos || !unit.substr(1).starts_with(base))
        return std::nullopt;
    return 3 * static_cast<int>(place) - 9;
}

/// Version 5 shows four digits of a size. Its sizes are 2^k and 1.5 × 2^k, which those digits identify.
Bytes unrounded(double bytes, double rounding)
{
    const double power = std::exp2(std::floor(std::log2(bytes)));
    for (const double size : {power, 1.5 * power, 2 * power})
        if (std::abs(size - bytes) <= rounding)
            return std::llround(size);
    return std::llround(bytes);
}

/// SIZE UNIT N times --> RATE UNIT in TIME UNIT
std::optional<NetpipeRow> screenRow(std::span<const std::string_view> words)
{
    const auto arrow = std::ranges::find(words, "-->");
    if (arrow - words.begin() < 4 || words.end() - arrow < 6 || arrow[-1] != "times" || arrow[3] != "in")
        return std::nullopt;
    const bool old = arrow[-3] == "bytes";
    const auto sizePower = old ? 0 : prefixPower(arrow[-3], "B");
    const auto ratePower = prefixPower(arrow[2], "bps");
    const auto timePower = prefixPower(arrow[5], "sec");
    if (!sizePower || !ratePower || !timePower)
        return std::nullopt;
    // From a million on, version 3's size touches the row's number.
    const auto size = measured(holds(arrow[-4], ":") ? after(arrow[-4], ":") : arrow[-4], {*sizePower});
    const ReportedValues reported{.time = measured(arrow[4], {*timePower}),
                                  .bandwidth = measured(arrow[1], old ? mebibits : UnitScale{*ratePower, 0.125})};
    const auto repetitions = measured(arrow[-2]);
    if (!(size >= 1) || size > 0x1p53 || !reported.time || !reported.bandwidth || !repetitions)
        return std::nullopt;
    const bool rounded = *sizePower > 3;
    const Bytes bytes = rounded ? unrounded(*size, 0.0005 * std::pow(10, *sizePower)) : std::llround(*size);
    return NetpipeRow{old ? 3 : 5, {bytes, {}, reported, {{"repetitions", {*repetitions}}}}, rounded};
}

class NetpipeReader : public Reader
{
public:
    using Reader::Reader;

    bool take(const Line& line) override
    {
        if (!isDigit(line.text.front()))
            return false;
        auto row = holds(line.text, "-->") ? screenRow(line.words) : fileRow(line.words);
        if (!row)
            return false;
        if (!table || row->version != m_version || row->point.bytes < m_lastBytes) {
            m_version = row->version;
            out.nameTool(fmt::format("NetPIPE {}", m_version));
            table = &out.start({.name = "NetPIPE",
                                .benchmark = "pingpong",
                                .ranks = 2,
                                .traits = {Span::OneWay, m_version == 3 ? TimeStatistic::Minimum : TimeStatistic::Mean,
                                           RankClock::FirstRank}},
                               line.number);
        }
        m_lastBytes = row->point.bytes;
        if (row->roundedSize)
            out.warn("NetPIPE's screen rounds sizes from 1 MB up, so each was taken as the nearest size that NetPIPE "
                     "uses; np.out has them exactly");
        ReportedValues& reported = row->point.reported;
        auto& statistic = m_version == 3 ? reported.minimum : reported.mean;
        statistic = reported.time;
        addRow(std::move(row->point));
        return true;
    }

private:
    Bytes m_lastBytes = 0;
    int m_version = 0;
};

} // namespace

std::unique_ptr<Reader> netpipeReader(Collector& collector)
{
    return std::make_unique<NetpipeReader>(collector);
}

} // namespace mpilens::formats
