#include "ui/plot/chart.h"

#include "ui/plot/clipping.h"

#include <QAreaSeries>
#include <QCategoryAxis>
#include <QChart>
#include <QGraphicsLayout>
#include <QGraphicsScene>
#include <QLegend>
#include <QLineSeries>
#include <QPainter>

namespace mpilens
{
namespace
{

/// Room for the labels round the plot area.
constexpr QMarginsF labelRoom(120, 30, 60, 60);

/// Qt Charts lays a chart out again for each series added, so past this many, thin lines are painted directly.
constexpr std::size_t mostChartedTraces = 30;

void setTicks(QCategoryAxis& axis, const std::vector<Tick>& ticks)
{
    QStringList labels;
    for (const Tick& tick : ticks) {
        QString label = QString::fromStdString(tick.label).toHtmlEscaped().replace(' ', QChar::Nbsp);
        // The axis ignores a label that it already has, so a repeat gets a zero-width space.
        while (labels.contains(label))
            label += QChar(0x200b);
        labels << label;
    }
    const auto isPlaced = [&](const Tick& tick) {
        return axis.endValue(labels[&tick - ticks.data()]) == tick.position;
    };
    if (labels == axis.categoriesLabels() && std::ranges::all_of(ticks, isPlaced))
        return;
    for (const QString& label : axis.categoriesLabels())
        axis.remove(label);
    axis.setStartValue(ticks.empty() ? 0 : ticks.front().position - 1);
    for (const Tick& tick : ticks)
        axis.append(labels[&tick - ticks.data()], tick.position);
}

/// Positions for Qt Charts, without points closer than it could show.
QList<QPointF> positionsOf(const std::vector<DataPoint>& points, const Frame& frame)
{
    QList<QPointF> positions;
    for (const DataPoint& point : points) {
        if (!frame.shows(point.x, point.y))
            continue;
        QPointF at(frame.x.positionOf(point.x), frame.y.positionOf(point.y));
        if (!positions.isEmpty() && std::abs(at.x() - positions.last().x()) * frame.area.width() < 0.7 &&
            std::abs(at.y() - positions.last().y()) * frame.area.height() < 0.7)
            continue;
        if (positions.size() == 1 && at.x() < 0)
            positions.clear();
        positions << at;
        if (at.x() > 1)
            break;
    }
    return positions;
}

} // namespace

/// Series are kept from frame to frame, since adding one lays the whole chart out again.
struct Chart::Parts {
    QGraphicsScene scene;
    QChart* chart = new QChart;
    QCategoryAxis* x = new QCategoryAxis;
    QCategoryAxis* y = new QCategoryAxis;
    std::vector<QLineSeries*> lines;
    std::vector<QAreaSeries*> bands;

    template <typename Series>
    Series* attach(Series* series)
    {
        chart->addSeries(series);
        series->attachAxis(x);
        series->attachAxis(y);
        return series;
    }

    void setBand(std::size_t index, const Trace& trace, const Frame& frame, const Palette& colours)
    {
        if (index == bands.size())
            bands.push_back(attach(new QAreaSeries(new QLineSeries(chart), new QLineSeries(chart))));
        std::vector<DataPoint> upper;
        std::vector<DataPoint> lower;
        for (const BandPoint& point : trace.band) {
            if (frame.shows(point.x, point.y.low) && frame.shows(point.x, point.y.high)) {
                upper.push_back({point.x, point.y.high});
                lower.push_back({point.x, point.y.low});
            }
        }
        QColor fill = colours.colourOf(trace.style);
        fill.setAlphaF(trace.points.empty() ? 0.6F : 0.2F);
        bands[index]->setPen(Qt::NoPen);
        bands[index]->setBrush(fill);
        bands[index]->upperSeries()->replace(pressedInside(positionsOf(upper, frame)));
        bands[index]->lowerSeries()->replace(pressedInside(positionsOf(lower, frame)));
        bands[index]->setVisible(!upper.empty());
    }

    void setLine(std::size_t index, const Trace& trace, const QList<QPointF>& positions, const Palette& colours)
    {
        if (index == lines.size())
            lines.push_back(attach(new QLineSeries));
        QPen pen = colours.penOf(trace.style, trace.stroke);
        pen.setJoinStyle(Qt::BevelJoin);
        lines[index]->setPen(pen);
        if (positions != lines[index]->points())
            lines[index]->replace(positions);
        lines[index]->show();
    }
};

Chart::Chart() : m_parts(std::make_unique<Parts>())
{
    QChart* chart = m_parts->chart;
    m_parts->scene.setItemIndexMethod(QGraphicsScene::NoIndex);
    m_parts->scene.addItem(chart);
    chart->legend()->hide();
    chart->setBackgroundVisible(false);
    chart->setMargins({});
    chart->layout()->setContentsMargins(0, 0, 0, 0);
    for (QCategoryAxis* axis : {m_parts->x, m_parts->y}) {
        axis->setRange(0, 1);
        axis->setLabelsPosition(QCategoryAxis::AxisLabelsPositionOnValue);
        axis->setTruncateLabels(false);
        axis->setLineVisible(false);
        chart->addAxis(axis, axis == m_parts->x ? Qt::AlignBottom : Qt::AlignLeft);
    }
}

Chart::~Chart() = default;

void Chart::paint(QPainter& painter, const Panel& panel, const Frame& frame, const Palette& colours, bool labelsX)
{
    Parts& parts = *m_parts;
    const double line = QFontMetricsF(painter.font()).height();
    setTicks(*parts.x, frame.x.ticks(static_cast<int>(frame.area.width() / (4.2 * line))));
    setTicks(*parts.y, !panel.rows.empty() ? std::vector<Tick>()
                                           : frame.y.ticks(static_cast<int>(frame.area.height() / (1.7 * line))));
    parts.x->setLabelsVisible(labelsX);
    for (QCategoryAxis* axis : {parts.x, parts.y}) {
        axis->setLabelsFont(painter.font());
        axis->setLabelsBrush(colours.faint);
        axis->setGridLinePen(QPen(colours.grid, 1));
    }

    const QRectF whole = frame.area + labelRoom;
    if (parts.chart->size() != whole.size()) {
        parts.chart->resize(whole.size());
        parts.chart->setPlotArea({QPointF(labelRoom.left(), labelRoom.top()), frame.area.size()});
    }
    std::size_t lines = 0;
    std::size_t bands = 0;
    std::vector<const Trace*> direct;
    for (const Trace& trace : panel.traces) {
        if (!trace.band.empty())
            parts.setBand(bands++, trace, frame, colours);
        if (trace.stroke == Stroke::Thin && panel.traces.size() > mostChartedTraces)
            direct.push_back(&trace);
        else if (trace.stroke != Stroke::None)
            for (const auto& stretch : stretchesInside(positionsOf(trace.points, frame)))
                parts.setLine(lines++, trace, stretch, colours);
    }
    for (QLineSeries* unused : std::span(parts.lines).subspan(lines))
        unused->hide();
    for (QAreaSeries* unused : std::span(parts.bands).subspan(bands))
        unused->hide();

    // With no view, nothing else would bring the layout up to date before it is drawn.
    parts.chart->layout()->invalidate();
    parts.chart->layout()->activate();
    parts.scene.render(&painter, whole, QRectF(QPointF(), whole.size()));

    const QTransform toPixels(frame.area.width(), 0, 0, -frame.area.height(), frame.area.left(), frame.area.bottom());
    for (const Trace* trace : direct) {
        painter.setPen(colours.penOf(trace->style, trace->stroke));
        for (const auto& stretch : stretchesInside(positionsOf(trace->points, frame)))
            painter.drawPolyline(toPixels.map(QPolygonF(stretch)));
    }
}

} // namespace mpilens
