#include "core/view/explore/curvefigure.h"

#include "core/analysis/crossing.h"
#include "core/analysis/timings.h"
#include "core/view/explore/curvenotes.h"
#include "core/view/explore/scalingview.h"
#include "core/view/kinds/datasetview.h"

#include <algorithm>
#include <cmath>
#include <fmt/format.h>

namespace mpilens
{
namespace
{

/// Past this many curves, only the current one keeps its markers, band and fit; the others are plain lines.
constexpr std::size_t mostDetailed = 10;
constexpr std::array modelStrokes = {Stroke::Solid, Stroke::Dashed, Stroke::Dotted};

std::optional<Interval> bandOf(const Summary& point, const ViewOptions& view)
{
    const auto between = [](std::optional<double> low, std::optional<double> high) {
        return low && high ? std::optional(Interval{*low, *high}) : std::nullopt;
    };
    switch (view.band) {
    case Band::Interval:
        return view.statistic == Statistic::Median && point.time == point.median ? point.interval : std::nullopt;
    case Band::Quartiles:
        return between(point.p25, point.p75);
    case Band::Percentiles:
        return between(point.p5, point.p95);
    case Band::Range:
        return between(point.minimum, point.maximum);
    default:
        return std::nullopt;
    }
}

/// Enough sizes between two for a straight line to look smooth on a logarithmic axis.
std::vector<double> sizesAcross(Bytes from, Bytes to)
{
    std::vector<double> sizes = {static_cast<double>(from)};
    while (sizes.back() < static_cast<double>(to))
        sizes.push_back(std::min(std::max(sizes.back() * 1.2, sizes.back() + 0.25), static_cast<double>(to)));
    return sizes;
}

std::string sizeTitleOf(const PlottedSeries& shown)
{
    switch (shown.curve().series.traits.size) {
    case SizeKind::AllBlocks:
        return "Size of all ranks' blocks together";
    case SizeKind::Work:
        return "Work";
    case SizeKind::TensorShare:
        return "One rank's share of the tensor";
    case SizeKind::File:
        return "Size of the field, over all ranks";
    case SizeKind::FileTransfer:
        return "Size of one read or write";
    default:
        return "Message size";
    }
}

class SizeFigure
{
public:
    explicit SizeFigure(const Presentation& presentation)
        : m_presentation(presentation), m_view(presentation.workspace.view)
    {
    }

    Figure build()
    {
        const auto& shown = m_presentation.shown;
        for (const PlottedSeries& one : shown) {
            const bool current = one.key == m_presentation.workspace.current;
            const bool detailed = current || shown.size() <= mostDetailed;
            addPoints(one, static_cast<int>(&one - shown.data()), detailed);
            if (detailed && !m_view.models.empty())
                addFits(one, static_cast<int>(&one - shown.data()), current);
            m_figure.legend.push_back({one.label, one.style});
        }
        for (std::size_t model = 0; model < m_view.models.size() && m_view.models.size() > 1; ++model)
            m_figure.legend.push_back({modelNames[static_cast<int>(m_view.models[model])], {-1}, modelStrokes[model]});
        addTextbook();
        addComparisons();
        if (std::ranges::any_of(shown, [](const PlottedSeries& one) { return returnsAtOnce(one.curve()); }))
            addNote("0 B is left out where a call returns at once.");
        if (m_showsPolling)
            addNote("The dashed overlap is with polling.");
        addNote(mixedMeaningsNote(shown));
        addNote(lackingStatisticNote(shown, m_view.statistic));
        if (m_view.bandwidth || m_view.rate)
            addNote(unlikeBandwidthsNote(shown));
        addLeadChanges();
        if (!m_view.figure.breakLines)
            m_figure.guides.clear();
        addReferences();
        addHighlights();
        centreResiduals();

        const bool alike = std::ranges::all_of(
            shown, [&](const PlottedSeries& one) { return sizeTitleOf(one) == sizeTitleOf(shown.front()); });
        m_figure.x = {alike && !shown.empty() ? sizeTitleOf(shown.front()) : "Size", Quantity::Size, m_view.logSize};
        m_figure.x.role = AxisRole::Size;
        for (const auto& [panel, wanted] : {std::pair{&m_time, m_view.time},
                                            {&m_bandwidth, m_view.bandwidth},
                                            {&m_share, true},
                                            {&m_rate, m_view.rate},
                                            {&m_ratio, true},
                                            {&m_residuals, m_view.residuals && m_ratio.traces.empty()}})
            if (wanted && std::ranges::any_of(panel->traces, [](const Trace& trace) { return !trace.isModel; }))
                m_figure.panels.push_back(std::move(*panel));
        // A logarithmic axis would show nothing of curves that are all zero.
        const auto risesAboveZero = [](const Trace& trace) {
            return !trace.isModel &&
                   std::ranges::any_of(trace.points, [](const DataPoint& point) { return point.y > 0; });
        };
        for (Panel& panel : m_figure.panels)
            panel.y.logarithmic = panel.y.logarithmic && std::ranges::any_of(panel.traces, risesAboveZero);
        return m_figure;
    }

private:
    void addNote(const std::string& sentence) { mpilens::addNote(m_figure, sentence); }

    void addPoints(const PlottedSeries& shown, int owner, bool detailed)
    {
        const Curve& curve = shown.curve();
        const bool fitDrawn = detailed && !m_view.models.empty() && shown.fits.front().ok();
        const Trace blank{.style = shown.style,
                          .stroke = fitDrawn && shown.style.marker != Marker::None ? Stroke::None : Stroke::Thin,
                          .markers = detailed || communicatingPoints(curve).size() == 1,
                          .label = shown.label,
                          .owner = owner};
        Trace time = blank;
        Trace bandwidth = blank;
        Trace rate = blank;
        Trace share = blank;
        rate.stroke = Stroke::Thin;
        share.stroke = Stroke::Thin;
        Trace polled = share;
        polled.stroke = Stroke::Dashed;
        polled.label += ", polled";
        std::set<Bytes> leftOut;
        for (const Residual& residual : shown.fits.front().residuals)
            if (!residual.fitted && fitDrawn)
                leftOut.insert(residual.bytes);

        for (const Summary& point : communicatingPoints(curve)) {
            const auto x = static_cast<double>(point.bytes);
            const bool hollow = leftOut.contains(point.bytes);
            const auto seconds = point.timeBy(m_view.statistic);
            const auto perSecond = curve.bandwidthBy(point, m_view.statistic);
            const auto band = detailed ? bandOf(point, m_view) : std::nullopt;
            if (seconds)
                time.points.push_back({x, *seconds, hollow});
            if (band)
                time.band.push_back({x, *band});
            if (perSecond)
                bandwidth.points.push_back({x, *perSecond, hollow});
            if (perSecond && band && seconds && band->low > 0)
                bandwidth.band.push_back({x, {*perSecond * *seconds / band->high, *perSecond * *seconds / band->low}});
            if (const auto messages = curve.rateBy(point, m_view.statistic))
                rate.points.push_back({x, *messages});
            if (point.columns.contains("overlap_share"))
                share.points.push_back({x, point.columns.at("overlap_share")});
            else if (point.columns.contains("overlap_percent"))
                share.points.push_back({x, point.columns.at("overlap_percent") / 100});
            if (point.columns.contains("polled_overlap_share"))
                polled.points.push_back({x, point.columns.at("polled_overlap_share"), true});
        }
        m_showsPolling |= !polled.points.empty();
        fillBandGaps(time);
        fillBandGaps(bandwidth);
        for (auto [panel, trace] : {std::pair{&m_time, &time},
                                    {&m_bandwidth, &bandwidth},
                                    {&m_rate, &rate},
                                    {&m_share, &share},
                                    {&m_share, &polled}})
            if (!trace->points.empty())
                panel->traces.push_back(std::move(*trace));
    }

    void addFits(const PlottedSeries& shown, int owner, bool current)
    {
        for (std::size_t model = 0; model < shown.fits.size(); ++model) {
            const Fit& fit = shown.fits[model];
            for (std::size_t index = 0; index < fit.pieces.size(); ++index) {
                const Piece& piece = fit.pieces[index];
                const bool joinsPrevious = index > 0 && fit.breaks[index - 1].bandwidthFalls;
                Trace time{.style = shown.style, .stroke = modelStrokes[model], .isModel = true};
                // With several models, the dashes say which one a line is.
                if (shown.fits.size() > 1 && time.style.line != LineStyle::None)
                    time.style.line = LineStyle::Solid;
                Trace bandwidth = time;
                for (const double bytes :
                     sizesAcross(joinsPrevious ? fit.pieces[index - 1].to : piece.from, piece.to)) {
                    time.points.push_back({bytes, fit.timeAt(bytes)});
                    if (const auto perSecond = fit.bandwidthAt(bytes))
                        bandwidth.points.push_back({bytes, *perSecond});
                }
                if (!fit.bandwidthOnly)
                    m_time.traces.push_back(std::move(time));
                m_bandwidth.traces.push_back(std::move(bandwidth));
            }
        }
        const Fit& fit = shown.fits.front();
        Trace residuals{.style = shown.style, .markers = true, .label = shown.label, .owner = owner};
        for (const Residual& residual : fit.residuals)
            if (residual.fitted)
                residuals.points.push_back({static_cast<double>(residual.bytes), residual.relative});
        if (fit.ok())
            m_residuals.traces.push_back(std::move(residuals));
        for (const Break& gap : current ? fit.breaks : std::vector<Break>()) {
            const double middle =
                std::sqrt(std::max(static_cast<double>(gap.below), 0.25) * static_cast<double>(gap.above));
            const bool confirmed = gap.origin == Break::Origin::Confirmed;
            std::string label = confirmed ? formatBytes(gap.above) : "";
            if (gap.rendezvous)
                label = "rendezvous from " + formatBytes(gap.above);
            m_figure.guides.push_back({middle,
                                       label,
                                       {shown.style.index, shown.style.colour},
                                       confirmed ? Stroke::Dashed : Stroke::Dotted,
                                       true});
        }
    }

    void addComparisons()
    {
        for (const BaselineComparison& compared : m_presentation.comparisons) {
            if (!compared.comparison)
                continue;
            const bool detailed = m_presentation.comparisons.size() <= mostDetailed;
            Trace trace{.style = compared.style,
                        .stroke = Stroke::Thin,
                        .markers = detailed,
                        .label = compared.label,
                        .owner = static_cast<int>(m_presentation.shown.size() + m_ratio.traces.size())};
            for (const SizeComparison& size : compared.comparison->series.front().sizes) {
                const bool differs = size.verdict == Verdict::Slower || size.verdict == Verdict::Faster;
                trace.points.push_back({static_cast<double>(size.bytes), size.ratio, !differs});
                if (size.band && detailed)
                    trace.band.push_back({static_cast<double>(size.bytes), *size.band});
            }
            m_ratio.traces.push_back(std::move(trace));
        }
        addNote(unlikeRatioNote(m_presentation));
        for (const double limit : {1 + m_view.leastEffect, 1 / (1 + m_view.leastEffect)})
            m_ratio.levels.push_back({limit, "", {-1}, Stroke::Dotted});
    }

    void addTextbook()
    {
        const auto& current = m_presentation.current;
        m_figure.note = m_presentation.textbookNote;
        if (!m_presentation.pingpong || current->curve().points.empty())
            return;
        const Curve& curve = current->curve();
        for (const Textbook& algorithm : textbookAlgorithms(curve.series.traits)) {
            const SeriesStyle style = textbookStyleIn(m_figure);
            Trace trace{.style = style, .stroke = Stroke::Dashed};
            for (const double bytes : sizesAcross(communicatingPoints(curve).front().bytes, curve.points.back().bytes))
                trace.points.push_back(
                    {bytes, algorithm.timeAt(m_presentation.pingpong->fit, bytes, curve.series.ranks)});
            m_time.traces.push_back(std::move(trace));
            m_figure.legend.push_back({"textbook " + algorithm.algorithm, style, Stroke::Dashed});
        }
        for (const Crossing& crossing : textbookCrossings(curve, m_presentation.pingpong->fit))
            m_figure.guides.push_back({crossing.bytes, "textbook " + crossing.fasterAbove + " leads"});
    }

    void addLeadChanges()
    {
        if (m_presentation.shown.size() > mostDetailed)
            return;
        std::vector<Curve> curves = m_presentation.curves();
        for (std::size_t index = 0; index < curves.size(); ++index)
            curves[index].series.name = m_presentation.shown[index].label;
        for (const Crossing& crossing : findLeadChanges(curves))
            m_figure.guides.push_back({crossing.bytes, crossing.fasterAbove + " leads"});
    }

    void addReferences()
    {
        if (m_view.linkBytesPerSecond)
            m_bandwidth.levels.push_back({*m_view.linkBytesPerSecond,
                                          "link rate " + bandwidthText(m_view.figure, *m_view.linkBytesPerSecond),
                                          {-1},
                                          Stroke::Dashed});
        const auto& current = m_presentation.current;
        if (m_view.caches && current && !current->analysed->run.launches.empty())
            for (const Cache& cache : current->analysed->run.launches.front().environment.caches)
                m_figure.guides.push_back({static_cast<double>(cache.bytes), "L" + std::to_string(cache.level)});
    }

    void centreResiduals()
    {
        double reach = 0.01;
        for (const Trace& trace : m_residuals.traces)
            for (const DataPoint& point : trace.points)
                reach = std::max(reach, std::abs(point.y));
        m_residuals.y.range = {-1.2 * reach, 1.2 * reach};
    }

    /// Neighbouring sizes join into one stretch.
    void addHighlights()
    {
        bool open = false;
        for (const Summary& point :
             m_presentation.current ? m_presentation.current->curve().points : std::vector<Summary>()) {
            const auto x = static_cast<double>(point.bytes);
            const bool lit = std::ranges::binary_search(m_presentation.workspace.highlighted, point.bytes);
            if (lit && open)
                m_figure.highlights.back().high = x;
            else if (lit)
                m_figure.highlights.push_back({x, x});
            open = lit;
        }
    }

    const Presentation& m_presentation;
    const ViewOptions& m_view;
    Figure m_figure;
    bool m_showsPolling = false;
    Panel m_time{{"Time", Quantity::Seconds, m_view.logTime, {}, {}, AxisRole::Time}};
    Panel m_bandwidth{{"Bandwidth", Quantity::Bandwidth, m_view.logBandwidth, {}, {}, AxisRole::Bandwidth}, 0.85};
    Panel m_rate{{"Message rate", Quantity::Rate, m_view.logBandwidth, {}, {}, AxisRole::Rate}, 0.85};
    Panel m_share{{"Overlapped", Quantity::Share, false, {}, {}, AxisRole::Overlap}, 0.7};
    Panel m_ratio{
        {"Time / baseline", Quantity::Ratio, true, {}, {}, AxisRole::Ratio}, 0.85, {}, {{1, "", {-1}, Stroke::Thin}}};
    Panel m_residuals{{"Residual", Quantity::Share}, 0.32, {}, {{0, "", {-1}, Stroke::Thin}}};
};

} // namespace

Figure sizeFigure(const Presentation& presentation)
{
    return SizeFigure(presentation).build();
}

SeriesStyle textbookStyleIn(const Figure& figure)
{
    constexpr int firstTextbookStyle = 3;
    return {unusedStyleIndex(transformed(figure.legend, &LegendEntry::style), firstTextbookStyle)};
}

void fillBandGaps(Trace& trace)
{
    if (trace.band.empty())
        return;
    std::vector<BandPoint> bare;
    for (const DataPoint& point : trace.points)
        if (!std::ranges::binary_search(trace.band, point.x, {}, &BandPoint::x))
            bare.push_back({point.x, {point.y, point.y}});
    trace.band.insert(trace.band.end(), bare.begin(), bare.end());
    std::ranges::sort(trace.band, {}, &BandPoint::x);
}

Figure figureOf(const Presentation& presentation)
{
    const Workspace& workspace = presentation.workspace;
    const auto& shown = presentation.shown;
    // A map of pairs has a panel of its own, in which it can be sorted and zoomed.
    if (const DataSet* data = workspace.currentDataSet();
        data != nullptr && !std::holds_alternative<PairMap>(*data) && !presentation.current) {
        const Picture picture = viewOf(*data)->pictures({}).front();
        const auto* figure = std::get_if<Figure>(&picture.content);
        return figure != nullptr ? *figure : Figure{.note = "This data is drawn only in a report."};
    }
    Figure figure = presentation.ranksAt().empty() ? sizeFigure(presentation) : rankFigure(presentation);
    // An empty figure against ranks has a note if it knows the cause.
    if (!figure.panels.empty() || (!workspace.view.againstRanksAt.empty() && !figure.note.empty()))
        return figure;
    if (std::ranges::any_of(workspace.entries, &Entry::live))
        figure.note = "Waiting for the first results…";
    else
        figure.note =
            shown.empty() ? "Tick a run in the list to plot it." : "The ticked runs hold nothing for the chosen plots.";
    return figure;
}

} // namespace mpilens
