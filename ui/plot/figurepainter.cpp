#include "ui/plot/figurepainter.h"

#include "core/view/figure/figuresettings.h"
#include "ui/plot/boxes.h"
#include "ui/plot/legend.h"

#include <QPainter>
#include <QPicture>

#include <numeric>

namespace mpilens
{
namespace
{

/// Of a stack of panels whose ticks have their own units, in lines of text. It stays put while a run streams in.
constexpr double usualLeftMargin = 6.2;

QString textOf(const std::string& text)
{
    return QString::fromStdString(text).simplified();
}

Legend legendAtRight(const QFont& font, const QRectF& room, const Figure& figure)
{
    return {font, figure.legend, {0.4 * room.width(), room.height()}, Legend::InColumn};
}

/// Paints the title, the note and a legend that lies outside the panels, and returns the room that is left.
/// `indent` lines them up with the first panel.
QRectF paintSurround(QPainter& painter, QRectF room, double indent, const Figure& figure, LegendPlace place,
                     const Palette& colours)
{
    const double line = QFontMetricsF(painter.font()).height();
    const auto indented = [&] { return room.adjusted(indent, 0, 0, 0); };
    const auto paintText = [&](const std::string& text, const QFont& font, const QColor& colour) {
        if (text.empty())
            return;
        const double height = QFontMetricsF(font).height();
        QRectF box = indented();
        box.setHeight(std::max(std::floor(box.height() / 4 / height), 1.0) * height + 1);
        QRectF used;
        painter.save();
        painter.setFont(font);
        painter.setPen(colour);
        // What does not fit ends in an ellipsis. Breaking lines wastes about a fifth of each.
        const double lines = std::floor(box.height() / height);
        painter.drawText(
            box, Qt::AlignTop | Qt::TextWordWrap,
            QFontMetricsF(font).elidedText(textOf(text), Qt::ElideRight, box.width() * (0.8 * lines + 0.2)), &used);
        painter.restore();
        room.setTop(room.top() + std::min(used.height(), box.height()) + 0.25 * height);
    };
    QFont large = painter.font();
    large.setPixelSize(large.pixelSize() * 4 / 3);
    large.setWeight(QFont::DemiBold);
    paintText(figure.title, large, colours.text);
    const QSizeF strip(indented().width(), std::max(room.height() / 4, 3.8 * line));
    if (place == LegendPlace::Top) {
        const Legend legend(painter.font(), figure.legend, strip, Legend::InRows);
        legend.paint(painter, indented().topLeft(), colours);
        room.setTop(room.top() + legend.size().height());
    }
    paintText(figure.note, painter.font(), colours.faint);
    room.setTop(room.top() + 0.3 * line);
    if (place == LegendPlace::Bottom) {
        const Legend legend(painter.font(), figure.legend, strip, Legend::InRows);
        room.setBottom(room.bottom() - legend.size().height() - 0.2 * line);
        legend.paint(painter, indented().bottomLeft(), colours);
    } else if (place == LegendPlace::Right) {
        const Legend legend = legendAtRight(painter.font(), room, figure);
        room.setRight(room.right() - legend.size().width());
        legend.paint(painter, room.topRight() + QPointF(line, 0), colours);
    }
    return room;
}

bool isCorner(LegendPlace place)
{
    return place >= LegendPlace::UpperLeft && place <= LegendPlace::LowerRight;
}

Legend legendInside(const QFont& font, const QRectF& area, const Figure& figure)
{
    const double line = QFontMetricsF(font).height();
    return {font, figure.legend, area.size() - QSizeF(1.2 * line, 0.8 * line), Legend::InColumn};
}

void paintLegendInside(QPainter& painter, const QRectF& area, const Figure& figure, const Palette& colours)
{
    using enum LegendPlace;
    const LegendPlace place = figure.legendPlace;
    const double margin = 0.4 * QFontMetricsF(painter.font()).height();
    const QRectF inner = area.adjusted(margin, margin, -margin, -margin);
    const Legend legend = legendInside(painter.font(), area, figure);
    QRectF box(inner.topLeft(), legend.size() + QSizeF(margin, 0));
    if (place == UpperRight || place == LowerRight)
        box.moveRight(inner.right());
    if (place == LowerLeft || place == LowerRight)
        box.moveBottom(inner.bottom());
    QColor paper = colours.paper;
    paper.setAlphaF(0.85F);
    painter.setPen(colours.grid);
    painter.setBrush(paper);
    painter.drawRect(box);
    painter.setBrush(Qt::NoBrush);
    legend.paint(painter, box.topLeft() + QPointF(margin, 0), colours);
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

/// Points that no line joins keep their markers, since they would vanish without.
bool hasMarkers(const Trace& trace)
{
    const bool joined = trace.stroke != Stroke::None && trace.style.line != LineStyle::None && trace.points.size() > 1;
    return trace.markers && (trace.style.marker != Marker::None || !joined);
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
        // In a narrow panel it wraps, on the side of the line that has more room. If it still does not fit, it is left
        // out.
        const double room = std::max(area.right() - corner.x(), corner.x() - 8 - area.left());
        constexpr int flags = Qt::TextWordWrap | Qt::TextDontClip;
        QRectF box(corner, metrics.boundingRect(QRectF(0, 0, room, 0), flags, textOf(guide.label)).size());
        if (box.right() > area.right())
            box.moveRight(std::min(corner.x() - 8, area.right() - 4));
        if (guide.label.empty() || box.left() < area.left())
            return;
        for (int tries = 0; tries < 3; ++tries, box.translate(0, box.height())) {
            if (std::ranges::none_of(taken, [&](const QRectF& other) { return other.intersects(box); })) {
                painter.drawText(box.adjusted(0, 0, 1, 0), flags, textOf(guide.label));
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
        // Curves come up to a link's rate from below, so its label stands above the line where there is room.
        const double above = y - 1 - metrics.height();
        paintLabel(guide, {area.left() + 4, above >= area.top() ? above : y + 1});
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

/// `left` is where the panel's margin begins.
void paintYTitle(QPainter& painter, const Frame& frame, double left, const std::string& title, double line)
{
    painter.save();
    painter.translate(left + 0.4 * line, frame.area.center().y());
    painter.rotate(-90);
    // A title that is longer than its panel shrinks a little, so that it does not run into the next.
    const double shrink = std::clamp(
        (frame.area.height() + 0.5 * line) / QFontMetricsF(painter.font()).horizontalAdvance(textOf(title)), 0.7, 1.0);
    painter.scale(shrink, shrink);
    painter.drawText(QRectF(-frame.area.height(), 0, 2 * frame.area.height(), line), Qt::AlignCenter | Qt::TextDontClip,
                     textOf(title));
    painter.restore();
}

/// "(a) 1 KiB", or either part.
QString headingOf(const Figure& figure, std::size_t panel)
{
    const QString letter = figure.lettered ? QString("(%1) ").arg(QChar(static_cast<int>('a' + panel % 26))) : "";
    return (letter + textOf(figure.panels[panel].heading)).trimmed();
}

Scale xScaleOf(const Figure& figure, const Zoom& zoom)
{
    std::vector<double> xs;
    for (const Panel& panel : figure.panels) {
        for (const Box& box : panel.boxes)
            xs.insert(xs.end(), {box.x.low, box.x.high});
        for (const Trace& trace : panel.traces) {
            if (!trace.isModel)
                std::ranges::transform(trace.points, std::back_inserter(xs), &DataPoint::x);
            std::ranges::transform(trace.band, std::back_inserter(xs), &BandPoint::x);
        }
    }
    Axis axis = figure.x;
    axis.range = zoom.x ? zoom.x : axis.range;
    return {axis, xs};
}

/// Fits what is in view along x.
Scale yScaleOf(const Figure& figure, std::size_t index, const Scale& x, const Zoom& zoom)
{
    const auto inView = [&](double value) {
        return x.shows(value) && x.positionOf(value) >= 0 && x.positionOf(value) <= 1;
    };
    const Panel& panel = figure.panels[index];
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
    Axis axis = panel.y;
    if (zoom.y.contains(index))
        axis.range = zoom.y.at(index);
    return {axis, ys};
}

/// Up to three panels stand in one row, and more in two or more.
std::size_t columnsOf(const Figure& figure)
{
    const std::size_t panels = figure.panels.size();
    if (!figure.sideBySide)
        return 1;
    return panels == 4 ? 2 : std::min<std::size_t>(panels, 3);
}

/// The room that an axis' title and ticks take.
double leftMarginOf(const QPainter& painter, const Scale& y, double height)
{
    const QFontMetricsF metrics(painter.font());
    double widest = 0;
    for (const Tick& tick : yTicksOf(y, height, metrics.height()))
        widest = std::max(widest, metrics.horizontalAdvance(textOf(tick.label)));
    return widest + 2.2 * metrics.height();
}

} // namespace

void FigurePainter::layOut(const QPainter& painter, const QRectF& room, const Figure& figure, double leftMargin)
{
    const double line = QFontMetricsF(painter.font()).height();
    const std::size_t columns = columnsOf(figure);
    const std::size_t rows = (m_frames.size() + columns - 1) / columns;
    const bool headed = !headingOf(figure, 0).isEmpty();
    const double above = headed ? 1.3 * line : 0;
    // In a stack only the last panel has the x axis' ticks and title below it.
    const double below = 2.8 * line;
    const double stackGap = headed ? 0.3 * line : 0.7 * line;
    const double gap = columns > 1 ? below : stackGap;
    const double height = room.height() - below - above - (gap + above) * static_cast<double>(rows - 1);
    double weights = 0;
    for (const Panel& panel : figure.panels)
        weights += panel.weight;

    std::vector<double> margins(columns, leftMargin);
    double top = room.top() + above;
    for (std::size_t index = 0; index < m_frames.size(); ++index) {
        const double share = columns > 1 ? 1 / static_cast<double>(rows) : figure.panels[index].weight / weights;
        QRectF& area = m_frames[index].area;
        area = QRectF(0, top, 1, std::max(height * share, 1.0));
        top += (index + 1) % columns == 0 ? area.height() + gap + above : 0;
        margins[index % columns] =
            std::max(margins[index % columns], leftMarginOf(painter, m_frames[index].y, area.height()));
    }
    const double between = 0.8 * line;
    const double taken = std::reduce(margins.begin(), margins.end()) + between * static_cast<double>(columns - 1);
    const double width = std::max((room.width() - taken) / static_cast<double>(columns), 1.0);
    m_marginStarts.clear();
    double left = room.left();
    for (std::size_t index = 0; index < m_frames.size(); ++index) {
        left = index % columns == 0 ? room.left() : left;
        m_marginStarts.push_back(left);
        QRectF& area = m_frames[index].area;
        area = QRectF(left + margins[index % columns], area.top(), width, area.height()).toRect();
        left = area.right() + between;
    }
}

void FigurePainter::paintPanel(QPainter& painter, const Figure& figure, std::size_t index, const Palette& colours)
{
    const double line = QFontMetricsF(painter.font()).height();
    const Frame& frame = m_frames[index];
    const Panel& panel = figure.panels[index];
    const bool labelsX = columnsOf(figure) > 1 || index + 1 == m_frames.size();
    paintHighlights(painter, figure, frame);
    m_charts[index].paint(painter, panel, frame, colours, labelsX);
    paintBoxes(painter, panel, frame, colours);
    paintGuides(painter, figure, index, frame, colours);
    for (const Trace& trace : panel.traces)
        if (hasMarkers(trace))
            paintMarkers(painter, trace, frame, colours, line * (panel.weight < 0.5 ? 0.13 : 0.18));
    painter.setPen(colours.text);
    paintYTitle(painter, frame, m_marginStarts[index], fullTitleOf(panel.y), line);
    const QRectF& area = frame.area;
    if (labelsX)
        painter.drawText(QRectF(area.left(), area.bottom() + 1.4 * line, area.width(), line),
                         Qt::AlignCenter | Qt::TextDontClip, textOf(fullTitleOf(figure.x)));
    if (const QString heading = headingOf(figure, index); !heading.isEmpty()) {
        QFont bold = painter.font();
        bold.setWeight(QFont::DemiBold);
        painter.save();
        painter.setFont(bold);
        painter.drawText(area.topLeft() - QPointF(0, 0.4 * line), heading);
        painter.restore();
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

    const Scale x = xScaleOf(figure, zoom);
    for (std::size_t index = 0; index < figure.panels.size(); ++index)
        m_frames.push_back({{}, x, yScaleOf(figure, index, x, zoom)});
    const bool isTight = figure.sideBySide || figure.panels.front().y.unit;
    double leftMargin = (isTight ? 3 : usualLeftMargin) * line;
    leftMargin += rowNamesWidth(painter, figure, leftMargin, page.width());
    const QRectF body = page.adjusted(0, 0.4 * line, -1.6 * line, 0);
    LegendPlace place = figure.legendPlace;
    if (isCorner(place) || place == LegendPlace::Right) {
        // Shortened names could all read the same, so a trial finds out whether the legend must go to the top.
        QPicture unused;
        QPainter trial(&unused);
        trial.setFont(painter.font());
        const QRectF room = paintSurround(trial, body, leftMargin, figure, place, colours);
        layOut(trial, room, figure, leftMargin);
        const Legend legend = isCorner(place)
                                  ? legendInside(trial.font(), m_frames.front().area, figure)
                                  : legendAtRight(trial.font(), {room.topLeft(), body.bottomRight()}, figure);
        place = legend.isWhole() ? place : LegendPlace::Top;
    }
    layOut(painter, paintSurround(painter, body, leftMargin, figure, place, colours), figure, leftMargin);
    if (m_charts.size() < m_frames.size())
        m_charts.resize(m_frames.size());
    for (std::size_t index = 0; index < m_frames.size(); ++index)
        paintPanel(painter, figure, index, colours);
    if (isCorner(place) && !figure.legend.empty())
        paintLegendInside(painter, m_frames.front().area, figure, colours);
}

} // namespace mpilens
