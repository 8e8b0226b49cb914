// Time against the number of ranks.
#include "core/analysis/scaling.h"
#include "core/analysis/textbook.h"
#include "core/base/text.h"
#include "core/view/explore/curvefigure.h"
#include "core/view/explore/curvenotes.h"
#include "core/view/explore/drawncurves.h"
#include "core/view/explore/scalingview.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace mpilens
{
namespace
{

constexpr std::string_view howToGiveRanks = "Give it with --file-ranks or Edit ▸ Set Ranks.";

bool hasUnknownRanks(const Curve& curve)
{
    return curve.series.ranks <= 0;
}

class RankFigure
{
public:
    explicit RankFigure(const Presentation& presentation)
        : m_presentation(presentation), m_view(presentation.workspace.view), m_curves(presentation.curves()),
          m_sizes(presentation.ranksAt()),
          m_sweeps(presentation.sweeps.empty() ? rankSweepsOf(m_curves) : presentation.sweeps)
    {
    }

    Figure build()
    {
        // A barrier has no other figure, so if no count is known at all, its times stand above the word "unknown".
        const bool allUnknown = m_view.againstRanksAt.empty() && std::ranges::all_of(m_curves, hasUnknownRanks);
        m_figure.x = {.title = "Ranks", .logarithmic = m_view.logSize, .role = AxisRole::Ranks};
        if (allUnknown)
            m_figure.x = {"Ranks", Quantity::Count, false, Interval{-1, 1}, {"unknown"}};
        else
            std::erase_if(m_sweeps,
                          [&](const RankSweep& one) { return hasUnknownRanks(m_curves[one.members.front()]); });
        const bool sized = std::ranges::any_of(m_curves, [](const Curve& curve) { return curve.series.hasSizes(); });
        m_sizes.resize(sized ? m_sizes.size() : 1);
        for (const RankSweep& sweep : m_sweeps)
            m_styles.push_back(styleOfSweep(sweep, m_presentation.shown, m_styles));
        if (m_sweeps.size() == 1 && m_sizes.size() > 1 && !m_presentation.pingpong && !m_view.figure.sideBySide)
            addCurveForEachSize();
        else
            addPanelForEachSize(sized);

        addNote(m_figure,
                allUnknown ? fmt::format("The rank count is unknown. {}", howToGiveRanks) : unknownRanksNote(m_curves));
        if (m_figure.panels.empty())
            return m_figure;
        addNotes();
        if (m_presentation.pingpong)
            addTextbookCosts();
        return m_figure;
    }

private:
    std::string labelOf(const RankSweep& sweep) const
    {
        std::set<std::string> caveats;
        for (const std::size_t member : sweep.members)
            caveats.insert(m_presentation.shown[member].caveats.begin(), m_presentation.shown[member].caveats.end());
        return withCaveats(sweep.name, {caveats.begin(), caveats.end()});
    }

    Trace traceOf(const RankSweep& sweep, Bytes bytes, const SeriesStyle& style, const std::string& label)
    {
        Trace trace{.style = style,
                    .stroke = Stroke::Thin,
                    .markers = true,
                    .label = label,
                    .owner = static_cast<int>(sweep.members.front())};
        for (const ScalingPoint& point : scalingOf(sweep, m_curves, bytes, m_view.statistic).points) {
            trace.points.push_back({static_cast<double>(point.ranks), point.seconds});
            if (point.interval && m_view.band != Band::None)
                trace.band.push_back({trace.points.back().x, *point.interval});
            m_hasRepeats |= point.curves > 1;
        }
        fillBandGaps(trace);
        std::set<int> lacking;
        for (const std::size_t member : trace.points.empty() ? std::vector<std::size_t>() : sweep.members)
            if (const int ranks = m_curves[member].series.ranks;
                std::ranges::count(trace.points, ranks, &DataPoint::x) == 0 && lacking.insert(ranks).second)
                m_missing.push_back(
                    fmt::format("{} at {} on {}", sweep.name, formatBytes(bytes), counted(ranks, "rank", "ranks")));
        if (trace.points.empty())
            m_missing.push_back(fmt::format("{} at {}", sweep.name, formatBytes(bytes)));
        else if (std::ranges::count(m_figure.legend, label, &LegendEntry::label) == 0)
            m_figure.legend.push_back({label, style});
        return trace;
    }

    void addPanel(Panel panel, std::string title)
    {
        std::erase_if(panel.traces, [](const Trace& trace) { return trace.points.empty(); });
        panel.y = {.title = std::move(title),
                   .quantity = Quantity::Seconds,
                   .logarithmic = m_view.logTime,
                   .role = AxisRole::Time};
        if (!panel.traces.empty())
            m_figure.panels.push_back(std::move(panel));
    }

    void addCurveForEachSize()
    {
        Panel panel;
        for (const Bytes bytes : m_sizes) {
            const int index = static_cast<int>(panel.traces.size());
            const std::string label = fmt::format("{} at {}", labelOf(m_sweeps.front()), formatBytes(bytes));
            SeriesStyle style = m_styles.front();
            style.index = index;
            // With the user's colour and marker on all of them, nothing would tell the sizes apart.
            if (index > 0 && !style.colour.empty() && style.marker != Marker::Automatic)
                style.marker = static_cast<Marker>(1 + (static_cast<int>(style.marker) + index - 1) % paletteSize);
            // The read-out has a line for each owner.
            panel.traces.emplace_back(traceOf(m_sweeps.front(), bytes, style, label)).owner = index;
        }
        addPanel(std::move(panel), "Time");
    }

    void addPanelForEachSize(bool sized)
    {
        // A title of the user's own would hide the size, and so would the same title on several panels.
        const auto own = m_view.figure.axes.find(nameOf(AxisRole::Time));
        const bool headed = m_sizes.size() > 1 || (own != m_view.figure.axes.end() && !own->second.title.empty());
        for (const Bytes bytes : m_sizes) {
            Panel panel{.heading = sized && headed ? formatBytes(bytes) : ""};
            for (std::size_t index = 0; index < m_sweeps.size(); ++index)
                panel.traces.push_back(traceOf(m_sweeps[index], bytes, m_styles[index], labelOf(m_sweeps[index])));
            addPanel(std::move(panel), sized && !headed ? "Time at " + formatBytes(bytes) : "Time");
            m_panelSizes.resize(m_figure.panels.size(), bytes);
        }
    }

    void addNotes()
    {
        constexpr std::size_t mostNamed = 3;
        if (const std::size_t count = m_missing.size(); count > 0) {
            m_missing.resize(std::min(count, mostNamed));
            addNote(m_figure, fmt::format("No time was measured for {}{}.", joined(m_missing, "; "),
                                          count > mostNamed ? fmt::format("; and {} more", count - mostNamed) : ""));
        }
        if (m_hasRepeats)
            addNote(m_figure, "Where several runs have one rank count, the point is the median of their times. Give "
                              "runs of different machines different names.");
        const auto isOnePoint = [](const Trace& trace) { return trace.points.size() == 1; };
        if (!m_view.againstRanksAt.empty() && m_sweeps.size() > 1 && !scalingSizes(m_curves).empty() &&
            std::ranges::all_of(m_figure.panels.front().traces, isOnePoint))
            addNote(m_figure, "It is not clear which files are of one machine. Give those one name, with --label or "
                              "Edit ▸ Group.");
        addNote(m_figure, m_presentation.textbookNote);
        addNote(m_figure, mixedMeaningsNote(m_presentation.shown));
        addNote(m_figure, lackingStatisticNote(m_presentation.shown, m_view.statistic));
    }

    void addTextbookCosts()
    {
        const auto ranksOf = [](const Curve& curve) { return curve.series.ranks; };
        const int most = std::ranges::max(transformed(m_curves, ranksOf));
        for (const Textbook& algorithm : textbookAlgorithms(m_presentation.current->curve().series.traits)) {
            const SeriesStyle style = textbookStyleIn(m_figure);
            for (std::size_t panel = 0; panel < m_panelSizes.size(); ++panel) {
                Trace trace{.style = style, .stroke = Stroke::Dashed};
                const auto bytes = static_cast<double>(m_panelSizes[panel]);
                for (int ranks = 2; ranks <= std::max(most, 2); ranks += 1 + ranks / 64)
                    trace.points.push_back(
                        {static_cast<double>(ranks), algorithm.timeAt(m_presentation.pingpong->fit, bytes, ranks)});
                m_figure.panels[panel].traces.push_back(std::move(trace));
            }
            m_figure.legend.push_back({"textbook " + algorithm.algorithm, style, Stroke::Dashed});
        }
    }

    const Presentation& m_presentation;
    const ViewOptions& m_view;
    std::vector<Curve> m_curves;
    std::vector<Bytes> m_sizes;
    std::vector<RankSweep> m_sweeps;
    std::vector<SeriesStyle> m_styles; ///< One for each sweep.
    std::vector<Bytes> m_panelSizes;
    std::vector<std::string> m_missing;
    bool m_hasRepeats = false;
    Figure m_figure;
};

} // namespace

std::string unknownRanksNote(std::span<const Curve> curves)
{
    const auto unknown = std::ranges::count_if(curves, hasUnknownRanks);
    return unknown == 0 ? ""
                        : fmt::format("{} left out because {} rank count is unknown. {}",
                                      counted(unknown, "curve is", "curves are"), unknown == 1 ? "its" : "their",
                                      howToGiveRanks);
}

Figure rankFigure(const Presentation& presentation)
{
    return RankFigure(presentation).build();
}

} // namespace mpilens
