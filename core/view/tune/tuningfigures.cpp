#include "core/view/tune/tuningfigures.h"

#include "core/view/tune/tuningtext.h"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <numbers>
#include <utility>

namespace mpilens::tuning
{
namespace
{

/// The colours are at their strongest from this factor on.
constexpr double strongestFactor = 2;

/// From a pale grey to Okabe and Ito's blue for a gain, or their vermilion for a loss.
SeriesStyle styleOfRatio(double ratio)
{
    constexpr std::array pale = {0xe6, 0xe8, 0xec};
    const auto strong = ratio < 1 ? std::array{0x00, 0x72, 0xb2} : std::array{0xd5, 0x5e, 0x00};
    const double share = std::min(std::abs(std::log(ratio)) / std::log(strongestFactor), 1.0);
    std::string colour = "#";
    for (std::size_t channel = 0; channel < pale.size(); ++channel)
        colour += fmt::format("{:02x}", std::lround(std::lerp(pale[channel], strong[channel], share)));
    return {1, colour};
}

/// The row of the map that wins at this size.
std::size_t winningRow(const Subject& subject, Bytes bytes)
{
    const auto winner = std::ranges::find_if(subject.winners, [&](const Rule& rule) { return rule.covers(bytes); });
    return winner == subject.winners.end() ? 0 : winner->candidate + 1;
}

std::string rowName(const Candidate& candidate)
{
    return candidate.label() + (candidate.caveat == Caveat::None ? "" : " (!)");
}

/// A barrier has no size, and is drawn as if it had this one.
double placeOf(Bytes bytes)
{
    return static_cast<double>(std::max<Bytes>(bytes, 1));
}

/// Each size's cell reaches halfway to its neighbours on a logarithmic axis.
std::map<Bytes, Interval> cellWidths(const auto& bySize)
{
    std::map<Bytes, Interval> widths;
    for (const auto& [bytes, value] : bySize) {
        Interval own{placeOf(bytes) / std::numbers::sqrt2, placeOf(bytes) * std::numbers::sqrt2};
        if (!widths.empty() && areNeighbours(widths.rbegin()->first, bytes))
            own.low = widths.rbegin()->second.high = std::sqrt(placeOf(widths.rbegin()->first) * placeOf(bytes));
        widths[bytes] = own;
    }
    return widths;
}

Interval heightOfRow(std::size_t row)
{
    return {rowCentre(row) - 0.47, rowCentre(row) + 0.47};
}

/// One around each range of sizes that has the same winner.
void addOutlinesOfWinners(Panel& panel, const Subject& subject, const std::map<Bytes, Interval>& widths)
{
    std::optional<std::size_t> previous;
    for (const auto& [bytes, width] : widths) {
        const std::size_t row = winningRow(subject, bytes);
        if (std::exchange(previous, row) == row && panel.boxes.back().x.high == width.low)
            panel.boxes.back().x.high = width.high;
        else
            panel.boxes.push_back(
                {.x = width, .y = heightOfRow(row), .isOutline = true, .owner = static_cast<int>(row)});
    }
}

Axis sizeAxis(const Subject& subject)
{
    if (!subject.hasSizes())
        return {.range = Interval{0.5, 1.5}, .names = {""}};
    return {subject.isEagerLimit ? "Message size" : "Size of one rank's block", Quantity::Size, true};
}

} // namespace

Figure mapFigure(const Subject& subject)
{
    const SearchTable& table = subject.table;
    if (table.defaultSeconds.empty())
        return {.note = "Nothing has been measured yet."};
    Figure figure{.title = fmt::format("The search for {}", titleOf(subject)),
                  .note = "Speed-up over the default. The winner of each size is outlined.",
                  .x = sizeAxis(subject),
                  .panels = {{.rows = {"default"}}},
                  .legend = {{"twice as fast or more", styleOfRatio(1 / strongestFactor)},
                             {"as the default", styleOfRatio(1)},
                             {"half as fast or less", styleOfRatio(strongestFactor)}}};
    Panel& panel = figure.panels.front();
    const auto addCell = [&](Interval width, Bytes bytes, double ratio, const std::string& readOut) {
        const std::size_t row = panel.rows.size() - 1;
        const std::string time = formatSeconds(table.defaultSeconds.at(bytes) * ratio);
        panel.boxes.push_back({.x = width,
                               .y = heightOfRow(row),
                               .style = styleOfRatio(ratio),
                               .label = fmt::format("{}{}\n{}{}", panel.rows.back(),
                                                    bytes > 0 ? " at " + formatBytes(bytes) : "", time, readOut),
                               .text = row == 0 ? time : replaced(speedUpText(ratio), "×", ""),
                               .owner = static_cast<int>(row)});
    };
    const auto widths = cellWidths(table.defaultSeconds);
    for (const auto& [bytes, width] : widths)
        addCell(width, bytes, 1, "");
    bool hasCaveats = false;
    for (const auto& [candidate, ratios] : table.candidates) {
        panel.rows.push_back(rowName(candidate));
        hasCaveats |= candidate.caveat != Caveat::None;
        for (const auto& [bytes, width] : cellWidths(ratios)) {
            const PairedRatio& ratio = ratios.at(bytes);
            addCell(width, bytes, ratio.ratio,
                    fmt::format(", {} the default's speed\n{} to {}, from {}", speedUpText(ratio.ratio),
                                speedUpText(ratio.band.high), speedUpText(ratio.band.low),
                                counted(ratio.rounds, "round", "rounds")));
        }
    }
    addOutlinesOfWinners(panel, subject, widths);
    if (hasCaveats)
        figure.note += " (!) is wrong for some programs, and must gain more to win.";
    panel.y.range = Interval{-static_cast<double>(panel.rows.size()), 0};
    if (!figure.x.range)
        figure.x.range = Interval{widths.begin()->second.low, widths.rbegin()->second.high};
    return figure;
}

TextTable mapTable(const Subject& subject)
{
    TextTable rows = {{"Size", "default"}};
    for (const MeasuredCandidate& measured : subject.table.candidates)
        rows.front().push_back(
            measured.candidate.segmentBytes == 0
                ? measured.candidate.name
                : fmt::format("{}/{}", measured.candidate.name, formatBytes(measured.candidate.segmentBytes)));
    for (const auto& [bytes, seconds] : subject.table.defaultSeconds) {
        auto& row = rows.emplace_back(std::vector{formatBytes(bytes), formatSeconds(seconds)});
        for (const auto& [candidate, ratios] : subject.table.candidates)
            row.push_back(!ratios.contains(bytes) ? ""
                                                  : (winningRow(subject, bytes) == row.size() - 1 ? "*" : "") +
                                                        speedUpText(ratios.at(bytes).ratio));
    }
    return rows;
}

Figure curvesFigure(const Subject& subject, std::size_t row)
{
    const SearchTable& table = subject.table;
    if (table.defaultSeconds.empty())
        return {.note = "Nothing has been measured yet."};
    Figure figure{.title = fmt::format("The search for {}", titleOf(subject)),
                  .x = sizeAxis(subject),
                  .panels = {{.y = {"Time", Quantity::Seconds, true}},
                             {.y = {"Speed-up", Quantity::Ratio, true}, .weight = 0.8, .levels = {{1}}}}};
    const auto addCurve = [&](int owner, const std::string& name, const std::map<Bytes, PairedRatio>& ratios) {
        Trace times{.style = {owner - 1}, .stroke = Stroke::Solid, .markers = true, .label = name, .owner = owner};
        Trace speedUps = times;
        for (const auto& [bytes, ratio] : ratios) {
            times.points.push_back({placeOf(bytes), table.defaultSeconds.at(bytes) * ratio.ratio});
            speedUps.points.push_back({placeOf(bytes), 1 / ratio.ratio});
            if (std::cmp_equal(owner, row) && row > 0)
                speedUps.band.push_back({placeOf(bytes), {1 / ratio.band.high, 1 / ratio.band.low}});
        }
        figure.legend.push_back({name, times.style});
        figure.panels.front().traces.push_back(std::move(times));
        figure.panels.back().traces.push_back(std::move(speedUps));
    };
    std::map<Bytes, PairedRatio> unchanged;
    for (const auto& [bytes, seconds] : table.defaultSeconds)
        unchanged[bytes] = {};
    addCurve(0, "default", unchanged);
    for (std::size_t index = 0; index < table.candidates.size(); ++index)
        if (row == 0 || row == index + 1 || std::ranges::count(subject.winners, index, &Rule::candidate) > 0)
            addCurve(static_cast<int>(index) + 1, table.candidates[index].candidate.label(),
                     table.candidates[index].ratios);
    return figure;
}

} // namespace mpilens::tuning
