#include "ui/plot/figurepainter.h"

#include "ui/plot/boxes.h"

#include <QPainter>

namespace mpilens
{
namespace
{

constexpr int mostLegendRows = 3;

QString textOf(const std::string& text)
{
    return QString::fromStdString(text).simplified();
}

/// Returns the height used.
double paintLegend(QPainter& painter, const QRectF& room, const Figure& figure, const Palette& colours)
{
    const QFontMetricsF metrics(painter.font());
    const double row = 1.25 * metrics.height();
    const double swatch = 1.4 * metrics.height();
    QPointF at = room.topLeft();
    int rows = figure.legend.empty() ? 0 : 1;
    for (const LegendEntry& entry : figure.legend) {
        const QString label = metrics.elidedText(textOf(entry.label), Qt::ElideMiddle, room.width() * 0.6);
        const double width = swatch + metrics.horizontalAdvance(label) + metrics.height();
        const double reserve = rows == mostLegendRows ? 5 * metrics.height() : 0;
        if (at.x() + width > room.right() - reserve && at.x() > room.left()) {
            if (rows == mostLegendRows) {
                painter.setPen(colours.faint);
                painter.drawText(QRectF(at, QSizeF(room.width(), row)), Qt::AlignVCenter,
                                 QString("and %1 more").arg(&figure.legend.back() - &entry + 1));
                break;
            }
            at = {room.left(), at.y() + row};
            ++rows;
        }
        const QPointF middle = at + QPointF(swatch / 2 - 2, row / 2);
        painter.setPen(colours.penOf(entry.style, entry.stroke));
        painter.drawLine(middle - QPointF(swatch / 2 - 2, 0), middle + QPointF(swatch / 2 - 3, 0));
        if (entry.stroke == Stroke::None)
            painter.fillPath(markerOf(entry.style, 0.25 * metrics.height()).translated(middle),
                             colours.colourOf(entry.style));
        painter.setPen(colours.text);
        painter.drawText(QRectF(at + QPointF(swatch, 0), QSizeF(width, row)), Qt::AlignVCenter, label);
        at.rx() += width;
    }
    return rows * row;
}

/// Returns the height used.
double paintHeading(QPainter& painter, const QRectF& room, const Figure& figure, const Palette& colours)
{
    QRectF left = room;
    const auto paintLine = [&](const std::string& text, const QFont& font, const QColor& colour) {
        if (text.empty())
            return;
        const QFontMetricsF metrics(font);
        painter.save();
        painter.setFont(font);
        painter.setPen(colour);
        painter.drawText(left, Qt::AlignTop, metrics.elidedText(textOf(text), Qt::ElideRight, left.width()));
        painter.restore();
        left.setTop(left.top() + 1.25 * metrics.height());
    };
    QFont large = painter.font();
    large.setPixelSize(large.pixelSize() * 4 / 3);
    large.setWeight(QFont::DemiBold);
    paintLine(figure.title, large, colours.text);
    left.setTop(left.top() + paintLegend(painter, left, figure, colours));
    paintLine(figure.note, painter.font(), colours.faint);
    return left.top() - room.top();
}

QImage stampOf(const QPainterPath& marker, const QColor& colour, double pixelRatio)
{
    const int side = 2 * static_cast<int>(std::ceil(marker.boundingRect().width() * pixelRatio)) + 1;
    QImage stamp(side, side, QImage::Format_ARGB32_Premultiplied);
    stamp.setDevicePixelRatio(pixelRatio);
    stamp.fill(Qt::transparent);
    QPainter painter(&stamp);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.fillPath(marker.translated(QRectF(QPointF(), stamp.deviceIndependentSize()).center()), colour);
    return stamp;
}

/// Markers closer together than they are wide would only hide each other.
void paintMarkers(QPainter& painter, const Trace& trace, const Frame& frame, const Palette& colours, double radius)
{
    const QPainterPath marker = markerOf(trace.style, radius);
    const QColor colour = colours.colourOf(trace.style);
    // On a screen, stamping one picture of the marker is several times as fast as filling each outline.
    const QImage stamp =
        isOnScreen(painter) ? stampOf(marker, colour, painter.device()->devicePixelRatioF()) : QImage();
    std::optional<QPointF> last;
    for (const DataPoint& point : trace.points) {
        if (!frame.shows(point.x, point.y))
            continue;
        const QPointF at = frame.pixelOf(point);
        if (!frame.area.adjusted(-1, -1, 1, 1).contains(at) ||
            (last && (at - *last).manhattanLength() < radius && !point.hollow))
            continue;
        last = at;
        if (point.hollow)
            painter.strokePath(marker.translated(at), QPen(colour, 1));
        else if (stamp.isNull())
            painter.fillPath(marker.translated(at), colour);
        else
            painter.drawImage(at - QRectF(QPointF(), stamp.deviceIndependentSize()).center(), stamp);
    }
}

void paintGuides(QPainter& painter, const Figure& figure, std::size_t index, const Frame& frame, const Palette& colours)
{
    const QFontMetricsF metrics(painter.font());
    const QRectF& area = frame.area;
    std::vector<QRectF> taken;
    // A label that would cover another moves down a line, and is left out if that is taken too.
    const auto paintLabel = [&](const Guide& guide, QPointF corner) {
        QRectF box(corner, metrics.size(0, textOf(guide.label)));
        if (box.right() > area.right())
            box.moveRight(std::min(corner.x() - 8, area.right() - 4));
        for (int tries = 0; tries < 3 && !guide.label.empty(); ++tries, box.translate(0, box.height())) {
            if (std::ranges::none_of(taken, [&](const QRectF& other) { return other.intersects(box); })) {
                painter.drawText(box, Qt::TextDontClip, textOf(guide.label));
                taken.push_back(box.adjusted(-4, 1, 4, -1));
                return;
            }
        }
    };
    for (const Guide& guide : figure.guides) {
        const double x = frame.x.shows(guide.value) ? frame.pixelX(guide.value) : -1;
        if (x < area.left() || x > area.right())
            continue;
        painter.setPen(colours.penOf(guide.style, guide.stroke));
        painter.drawLine(QPointF(x, area.top()), QPointF(x, area.bottom()));
        if (index == 0)
            paintLabel(guide, {x + 4, area.top() + 2});
    }
    for (const Guide& guide : figure.panels[index].levels) {
        const double y = frame.y.shows(guide.value) ? frame.pixelY(guide.value) : -1;
        if (y < area.top() || y > area.bottom())
            continue;
        painter.setPen(colours.penOf(guide.style, guide.stroke));
        painter.drawLine(QPointF(area.left(), y), QPointF(area.right(), y));
        paintLabel(guide, {area.left() + 4, y + 1});
    }
}

void paintHighlights(QPainter& painter, const Figure& figure, const Frame& frame)
{
    for (const Interval& range : figure.highlights) {
        const QRectF stripe(QPointF(frame.pixelX(range.low) - 6, frame.area.top()),
                            QPointF(frame.pixelX(range.high) + 6, frame.area.bottom()));
        painter.fillRect(stripe & frame.area, QColor(240, 190, 40, 70));
    }
}

void paintYTitle(QPainter& painter, const Frame& frame, const std::string& title, double line)
{
    painter.save();
    painter.translate(0.4 * line, frame.area.center().y());
    painter.rotate(-90);
    painter.drawText(QRectF(-frame.area.height(), 0, 2 * frame.area.height(), line), Qt::AlignCenter, textOf(title));
    painter.restore();
}

} // namespace

void FigurePainter::layOut(const QRectF& room, double line, const Figure& figure, const Zoom& zoom)
{
    std::vector<double> xs;
    double weights = 0;
    for (const Panel& panel : figure.panels) {
        weights += panel.weight;
        for (const Box& box : panel.boxes)
            xs.insert(xs.end(), {box.x.low, box.x.high});
        for (const Trace& trace : panel.traces) {
            if (!trace.isModel)
                std::ranges::transform(trace.points, std::back_inserter(xs), &DataPoint::x);
            std::ranges::transform(trace.band, std::back_inserter(xs), &BandPoint::x);
        }
    }
    Axis xAxis = figure.x;
    xAxis.range = zoom.x ? zoom.x : xAxis.range;
    const Scale x(xAxis, xs);
    const auto inView = [&](double value) {
        return x.shows(value) && x.positionOf(value) >= 0 && x.positionOf(value) <= 1;
    };

    const double gap = 0.7 * line;
    const double height = room.height() - gap * static_cast<double>(figure.panels.size() - 1);
    double top = room.top();
    for (const Panel& panel : figure.panels) {
        std::vector<double> ys;
        for (const Box& box : panel.boxes)
            ys.insert(ys.end(), {box.y.low, box.y.high});
        for (const Trace& trace : panel.traces) {
            for (const DataPoint& point : trace.points)
                if (!trace.isModel && inView(point.x))
                    ys.push_back(point.y);
            for (const BandPoint& point : trace.band)
                if (inView(point.x))
                    ys.insert(ys.end(), {point.y.low, point.y.high});
        }
        std::ranges::transform(panel.levels, std::back_inserter(ys), &Guide::value);
        Axis yAxis = panel.y;
        if (zoom.y.contains(m_frames.size()))
            yAxis.range = zoom.y.at(m_frames.size());
        const double share = std::max(height * panel.weight / weights, 1.0);
        m_frames.push_back(
            {QRectF(QRectF(room.left(), top, std::max(room.width(), 1.0), share).toRect()), x, Scale(yAxis, ys)});
        top += share + gap;
    }
}

void FigurePainter::paint(QPainter& painter, QSizeF size, const Figure& figure, const Zoom& zoom,
                          const Palette& colours)
{
    const QRectF page(QPointF(), size);
    const double line = QFontMetricsF(painter.font()).height();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.fillRect(page, colours.paper);
    m_frames.clear();
    if (figure.panels.empty()) {
        painter.setPen(colours.faint);
        painter.drawText(page.adjusted(line, 0, -line, 0), Qt::AlignCenter | Qt::TextWordWrap, textOf(figure.note));
        return;
    }

    QRectF room = page.adjusted(6.2 * line, 0.4 * line, -1.6 * line, -2.8 * line);
    room.setLeft(room.left() + rowNamesWidth(painter, figure, room.left(), page.width()));
    room.setTop(room.top() + paintHeading(painter, room, figure, colours) + 0.3 * line);
    layOut(room, line, figure, zoom);
    if (m_charts.size() < m_frames.size())
        m_charts.resize(m_frames.size());
    for (std::size_t index = 0; index < m_frames.size(); ++index) {
        const Frame& frame = m_frames[index];
        const Panel& panel = figure.panels[index];
        paintHighlights(painter, figure, frame);
        m_charts[index].paint(painter, panel, frame, colours, index + 1 == m_frames.size());
        paintBoxes(painter, panel, frame, colours);
        paintGuides(painter, figure, index, frame, colours);
        for (const Trace& trace : panel.traces)
            if (trace.markers)
                paintMarkers(painter, trace, frame, colours, line * (panel.weight < 0.5 ? 0.13 : 0.18));
        painter.setPen(colours.text);
        paintYTitle(painter, frame, panel.y.title, line);
    }
    painter.drawText(QRectF(room.left(), page.bottom() - 1.4 * line, room.width(), line), Qt::AlignCenter,
                     textOf(figure.x.title));
}

} // namespace mpilens
