#include "ui/plot/chart.h"

#include "ui/plot/bandfill.h"
#include "ui/plot/clipping.h"

#include <QChart>
#include <QGraphicsLayout>
#include <QGraphicsScene>
#include <QLegend>
#include <QLineSeries>
#include <QPaintEngine>
#include <QPainter>
#include <QValueAxis>

namespace mpilens
{
namespace
{

/// Qt Charts lays a chart out again for each series added, so past this many, thin lines are painted directly.
constexpr std::size_t mostChartedTraces = 30;

/// A horizontal or vertical line, one unit wide. On a screen it covers whole pixels, which is sharper and faster.
void paintRule(QPainter& painter, QPointF from, QPointF to, const QColor& colour)
{
    const QRectF rule = QRectF(from, to).normalized().adjusted(-0.5, -0.5, 0.5, 0.5);
    if (isOnScreen(painter))
        painter.fillRect(QRect(rule.topLeft().toPoint(), rule.size().toSize()), colour);
    else
        painter.fillRect(rule, colour);
}

/// Painted directly, since an axis of Qt Charts lays each label out as a rich text document in every frame.
void paintAxis(QPainter& painter, const std::vector<Tick>& ticks, const QRectF& area, Qt::Orientation direction,
               bool labelled, const Palette& colours)
{
    constexpr double labelGap = 7;
    const bool horizontal = direction == Qt::Horizontal;
    const QFontMetricsF metrics(painter.font());
    QRectF lastLabel;
    for (const Tick& tick : ticks) {
        if (tick.position < -1e-9 || tick.position > 1 + 1e-9)
            continue;
        const QPointF at =
            area.bottomLeft() + tick.position * (horizontal ? QPointF(area.width(), 0) : QPointF(0, -area.height()));
        paintRule(painter, at, horizontal ? QPointF(at.x(), area.top()) : QPointF(area.right(), at.y()), colours.grid);
        if (!labelled)
            continue;
        const QString text = QString::fromStdString(tick.label);
        QRectF label(0, 0, metrics.horizontalAdvance(text), metrics.height());
        label.moveCenter(at + (horizontal ? QPointF(0, (labelGap + label.height()) / 2)
                                          : QPointF(-labelGap - label.width() / 2, 0)));
        if (label.adjusted(-labelGap / 2, 0, labelGap / 2, 0).intersects(lastLabel))
            continue;
        lastLabel = label;
        painter.setPen(colours.faint);
        painter.drawText(label.topLeft() + QPointF(0, metrics.ascent()), text);
    }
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

QTransform toPixels(const QRectF& area)
{
    return {area.width(), 0, 0, -area.height(), area.left(), area.bottom()};
}

void paintBand(QPainter& painter, const Trace& trace, const Frame& frame, const Palette& colours)
{
    std::vector<DataPoint> upper;
    std::vector<DataPoint> lower;
    for (const BandPoint& point : trace.band) {
        if (frame.shows(point.x, point.y.low) && frame.shows(point.x, point.y.high)) {
            upper.push_back({point.x, point.y.high});
            lower.push_back({point.x, point.y.low});
        }
    }
    const QPolygonF top = toPixels(frame.area).map(QPolygonF(clampedEdge(positionsOf(upper, frame))));
    const QPolygonF bottom = toPixels(frame.area).map(QPolygonF(clampedEdge(positionsOf(lower, frame))));
    QColor fill = colours.colourOf(trace.style);
    fill.setAlphaF(trace.points.empty() ? 0.6F : 0.2F);
    if (auto* image = dynamic_cast<QImage*>(painter.device());
        image != nullptr && image->format() == QImage::Format_RGB32) {
        fillBand(*image, painter.deviceTransform().map(top), painter.deviceTransform().map(bottom), fill);
        return;
    }
    QPolygonF outline = top;
    std::ranges::reverse_copy(bottom, std::back_inserter(outline));
    painter.setPen(Qt::NoPen);
    painter.setBrush(fill);
    painter.drawPolygon(outline);
    painter.setBrush(Qt::NoBrush);
}

} // namespace

std::vector<Tick> yTicksOf(const Scale& scale, double height, double line)
{
    return scale.ticks(static_cast<int>(height / (1.7 * line)));
}

bool isOnScreen(const QPainter& painter)
{
    return painter.paintEngine()->type() == QPaintEngine::Raster && painter.transform().isIdentity();
}

/// Series are kept from frame to frame, since adding one lays the whole chart out again.
struct Chart::Parts {
    QGraphicsScene scene;
    QChart* chart = new QChart;
    QValueAxis* x = new QValueAxis;
    QValueAxis* y = new QValueAxis;
    std::vector<QLineSeries*> lines;

    void setLine(std::size_t index, const Trace& trace, const QList<QPointF>& positions, const Palette& colours)
    {
        if (index == lines.size()) {
            lines.push_back(new QLineSeries);
            chart->addSeries(lines.back());
            lines.back()->attachAxis(x);
            lines.back()->attachAxis(y);
        }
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
    chart->setMinimumSize(1, 1);
    chart->layout()->setContentsMargins(0, 0, 0, 0);
    for (QValueAxis* axis : {m_parts->x, m_parts->y}) {
        axis->setRange(0, 1);
        axis->hide();
        chart->addAxis(axis, axis == m_parts->x ? Qt::AlignBottom : Qt::AlignLeft);
    }
}

Chart::~Chart() = default;

void Chart::paint(QPainter& painter, const Panel& panel, const Frame& frame, const Palette& colours, bool labelsX)
{
    Parts& parts = *m_parts;
    const double line = QFontMetricsF(painter.font()).height();
    const QRectF& area = frame.area;
    paintAxis(
        painter,
        frame.x.ticks(static_cast<int>(area.width() / ((frame.x.quantity() == Quantity::Count ? 2.2 : 4.2) * line))),
        area, Qt::Horizontal, labelsX, colours);
    if (panel.rows.empty())
        paintAxis(painter, yTicksOf(frame.y, area.height(), line), area, Qt::Vertical, true, colours);
    const QColor border = colours.grid.darker(colours.dark ? 70 : 115);
    for (const QPointF corner : {area.topLeft(), area.bottomRight()})
        for (const QPointF neighbour : {area.topRight(), area.bottomLeft()})
            paintRule(painter, corner, neighbour, border);

    if (parts.chart->size() != area.size()) {
        parts.chart->resize(area.size());
        parts.chart->setPlotArea({QPointF(), area.size()});
    }
    std::size_t lines = 0;
    std::vector<const Trace*> direct;
    for (const Trace& trace : panel.traces) {
        if (!trace.band.empty())
            paintBand(painter, trace, frame, colours);
        if (trace.stroke == Stroke::Thin && panel.traces.size() > mostChartedTraces)
            direct.push_back(&trace);
        else if (colours.penOf(trace.style, trace.stroke).style() != Qt::NoPen)
            for (const auto& stretch : clippedLine(positionsOf(trace.points, frame)))
                parts.setLine(lines++, trace, stretch, colours);
    }
    for (QLineSeries* unused : std::span(parts.lines).subspan(lines))
        unused->hide();

    // With no view, nothing else would bring the layout up to date before it is drawn.
    parts.chart->layout()->invalidate();
    parts.chart->layout()->activate();
    parts.scene.render(&painter, area, QRectF(QPointF(), area.size()));

    for (const Trace* trace : direct) {
        painter.setPen(colours.penOf(trace->style, trace->stroke));
        for (const auto& stretch : clippedLine(positionsOf(trace->points, frame)))
            painter.drawPolyline(toPixels(area).map(QPolygonF(stretch)));
    }
}

} // namespace mpilens
