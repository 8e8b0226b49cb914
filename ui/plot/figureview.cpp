#include "ui/plot/figureview.h"

#include "core/base/dates.h"
#include "ui/plot/boxes.h"

#include <QMouseEvent>
#include <QPainter>

namespace mpilens
{
namespace
{

constexpr double pickPixels = 40;
constexpr double guidePixels = 4;
constexpr double dragPixels = 6;
constexpr int mostReadOutLines = 9;

QString valueText(Quantity quantity, double value)
{
    return QString::fromStdString(formatValue(quantity, value));
}

QString differenceText(Quantity quantity, double from, double to)
{
    if (quantity == Quantity::Date)
        return QString::asprintf("%+.1f days", (to - from) / secondsPerDay);
    const QString ratio = from != 0 ? QString(" (%1)").arg(valueText(Quantity::Ratio, to / from)) : QString();
    return (to < from ? "−" : "+") + valueText(quantity, std::abs(to - from)) + ratio;
}

auto kindsOfAxes(const Figure& figure)
{
    std::vector<std::pair<Quantity, bool>> axes = {{figure.x.quantity, figure.x.logarithmic}};
    for (const Panel& panel : figure.panels)
        axes.emplace_back(panel.y.quantity, panel.y.logarithmic);
    return axes;
}

} // namespace

FigureView::FigureView()
{
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setAttribute(Qt::WA_OpaquePaintEvent);
    setMinimumSize(280, 110);
    setAccessibleName("Plot");
}

void FigureView::setFigure(Figure figure)
{
    if (kindsOfAxes(figure) != kindsOfAxes(m_figure)) {
        m_zoom = {figure.x.quantity == m_figure.x.quantity && !figure.panels.empty() ? m_zoom.x : std::nullopt};
        m_anchor.reset();
    }
    m_figure = std::move(figure);
    redraw();
}

void FigureView::setZoom(Zoom zoom)
{
    m_zoom = std::move(zoom);
    redraw();
}

void FigureView::redraw()
{
    m_stale = true;
    update();
}

void FigureView::paintEvent(QPaintEvent* /*event*/)
{
    const Palette colours = Palette::of(palette());
    if (m_image.size() != size() * devicePixelRatioF()) {
        m_image = QImage(size() * devicePixelRatioF(), QImage::Format_RGB32);
        m_image.setDevicePixelRatio(devicePixelRatioF());
        m_stale = true;
    }
    if (std::exchange(m_stale, false)) {
        QPainter painter(&m_image);
        QFont small = font();
        small.setPixelSize(fontInfo().pixelSize() - 1);
        painter.setFont(small);
        m_painter.paint(painter, size(), m_figure, m_zoom, colours);
    }
    QPainter painter(this);
    painter.drawImage(0, 0, m_image);
    painter.setRenderHint(QPainter::Antialiasing);
    paintPointer(painter, colours);
}

std::optional<Pick> FigureView::pickAt(QPointF position) const
{
    const auto frame = std::ranges::find_if(frames(), [&](const Frame& one) { return one.area.contains(position); });
    if (frame == frames().end() || frames().size() != m_figure.panels.size())
        return std::nullopt;
    Pick pick{.x = frame->valueX(position.x()), .panel = static_cast<std::size_t>(frame - frames().begin())};
    for (std::size_t guide = 0; guide < m_figure.guides.size(); ++guide)
        if (m_figure.guides[guide].draggable &&
            std::abs(frame->pixelX(m_figure.guides[guide].value) - position.x()) <= guidePixels)
            pick.guide = guide;
    double nearest = pickPixels;
    for (const Trace& trace : m_figure.panels[pick.panel].traces) {
        for (const DataPoint& point : trace.points) {
            if (trace.owner < 0 || !frame->shows(point.x, point.y))
                continue;
            if (const double distance = QLineF(frame->pixelOf(point), position).length(); distance < nearest) {
                nearest = distance;
                pick.owner = trace.owner;
                pick.point = point;
            }
        }
    }
    return pick;
}

QStringList FigureView::readOut() const
{
    const auto pick = m_pointer ? pickAt(*m_pointer) : std::nullopt;
    if (const Box* box = pick ? boxAt(m_figure.panels[pick->panel], frames()[pick->panel], *m_pointer) : nullptr)
        return QString::fromStdString(box->label).left(300).split('\n');
    if (!pick || pick->owner < 0)
        return {};
    // One line for each series that has this x, with its value in every panel.
    std::map<int, QStringList> values;
    for (const Panel& panel : m_figure.panels) {
        for (const Trace& trace : panel.traces) {
            const auto point = std::ranges::find(trace.points, pick->point.x, &DataPoint::x);
            if (trace.owner < 0 || point == trace.points.end())
                continue;
            if (values[trace.owner].isEmpty() && !trace.label.empty())
                values[trace.owner] << QString::fromStdString(trace.label).simplified().left(60) + ':';
            values[trace.owner] << valueText(panel.y.quantity, point->y);
        }
    }
    const auto& names = m_figure.x.names;
    const QString place = names.size() == 1 ? QString::fromStdString(m_figure.x.title + ": " + names.front())
                                            : valueText(m_figure.x.quantity, pick->point.x);
    QStringList lines = {place, values[pick->owner].join("   ")};
    for (const auto& [owner, cells] : values)
        if (owner != pick->owner && lines.size() < mostReadOutLines)
            lines << cells.join("   ");
    if (m_anchor && m_anchor->panel == pick->panel)
        lines << QString("From the marked point:   %1   %2")
                     .arg(differenceText(m_figure.x.quantity, m_anchor->point.x, pick->point.x),
                          differenceText(m_figure.panels[pick->panel].y.quantity, m_anchor->point.y, pick->point.y));
    return lines;
}

void FigureView::paintPointer(QPainter& painter, const Palette& colours) const
{
    const auto paintCursor = [&](const Pick& pick, Qt::PenStyle style) {
        const QPointF at = frames()[pick.panel].pixelOf(pick.point);
        if (!frames()[pick.panel].area.contains(at))
            return;
        painter.setPen(QPen(colours.faint, 1, style));
        for (const Frame& frame : frames())
            painter.drawLine(
                QLineF(frame.pixelX(pick.point.x), frame.area.top(), frame.pixelX(pick.point.x), frame.area.bottom()));
        painter.setPen(QPen(colours.text, 1.5));
        painter.drawEllipse(at, 6, 6);
    };
    if (m_anchor)
        paintCursor(*m_anchor, Qt::DashLine);
    if (!m_pointer || frames().empty())
        return;
    if (m_press && (*m_pointer - m_press->first).manhattanLength() > dragPixels) {
        QRectF all;
        for (const Frame& frame : frames())
            all |= frame.area;
        QColor shade = palette().color(QPalette::Highlight);
        shade.setAlpha(m_press->second.guide ? 255 : 50);
        painter.fillRect(all & (m_press->second.guide
                                    ? QRectF(m_pointer->x() - 1, all.top(), 2, all.height())
                                    : QRectF(m_press->first, *m_pointer).normalized().adjusted(0, 0, 1, 1)),
                         shade);
        return;
    }
    const QStringList lines = readOut();
    if (lines.isEmpty())
        return;
    if (const Pick pick = *pickAt(*m_pointer); pick.owner >= 0)
        paintCursor(pick, Qt::SolidLine);
    QRectF box = painter.boundingRect(QRectF(), 0, lines.join('\n')).adjusted(-8, -5, 8, 5);
    box.moveTopLeft(*m_pointer + QPointF(18, 14));
    if (box.right() > width() - 4)
        box.moveLeft(std::max(m_pointer->x() - 18 - box.width(), 4.0));
    box.moveBottom(std::min<double>(box.bottom(), height() - 4));
    painter.setPen(colours.faint);
    painter.setBrush(colours.paper);
    painter.drawRoundedRect(box, 5, 5);
    painter.setPen(colours.text);
    painter.drawText(box.adjusted(8, 5, 0, 0), 0, lines.join('\n'));
}

void FigureView::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::PaletteChange || event->type() == QEvent::FontChange)
        redraw();
}

void FigureView::mousePressEvent(QMouseEvent* event)
{
    if (const auto pick = pickAt(event->position()); pick && event->button() == Qt::LeftButton)
        m_press = {event->position(), *pick};
}

void FigureView::mouseMoveEvent(QMouseEvent* event)
{
    m_pointer = event->position();
    const auto pick = m_press ? m_press->second : pickAt(*m_pointer);
    setCursor(pick && pick->guide ? Qt::SplitHCursor : Qt::ArrowCursor);
    update();
}

void FigureView::mouseReleaseEvent(QMouseEvent* event)
{
    if (!m_press)
        return;
    const auto [start, pick] = *std::exchange(m_press, std::nullopt);
    update();
    if (pick.panel >= std::min(frames().size(), m_figure.panels.size()))
        return;
    const Frame frame = frames()[pick.panel];
    const QRectF box = QRectF(start, event->position()).normalized();
    if (box.width() <= dragPixels) {
        if (event->modifiers().testFlag(Qt::ShiftModifier))
            m_anchor = pick.owner >= 0 ? std::optional(pick) : std::nullopt;
        else if (pick.owner >= 0)
            emit pointClicked(pick);
        else if (const Box* clicked = boxAt(m_figure.panels[pick.panel], frame, start); clicked && clicked->owner >= 0)
            emit boxClicked(clicked->owner);
    } else if (pick.guide) {
        emit guideMoved(*pick.guide,
                        frame.valueX(std::clamp(event->position().x(), frame.area.left(), frame.area.right())));
    } else {
        Zoom zoom{Interval{frame.valueX(std::max(box.left(), frame.area.left())),
                           frame.valueX(std::min(box.right(), frame.area.right()))}};
        // A flat drag, or one across panels, chooses sizes only.
        if (box.height() > 4 * dragPixels && frame.area.contains(box))
            zoom.y[pick.panel] = {frame.valueY(box.bottom()), frame.valueY(box.top())};
        setZoom(zoom);
    }
}

void FigureView::mouseDoubleClickEvent(QMouseEvent* /*event*/)
{
    setZoom({});
}

void FigureView::zoomAround(double position, double factor, double shift)
{
    if (frames().empty())
        return;
    const Scale& scale = frames().front().x;
    const Interval range{scale.valueAt(shift + position * (1 - factor)),
                         scale.valueAt(shift + position + (1 - position) * factor)};
    if (range.high - range.low >= (scale.quantity() == Quantity::Size ? 4 : 0) && range.high < 0x1p50 &&
        range.low > -0x1p50)
        setZoom({range});
}

void FigureView::wheelEvent(QWheelEvent* event)
{
    if (const auto pick = pickAt(event->position()))
        zoomAround(frames().front().x.positionOf(pick->x), std::exp(-event->angleDelta().y() / 600.0),
                   -event->angleDelta().x() / 1200.0);
}

void FigureView::leaveEvent(QEvent* /*event*/)
{
    m_pointer.reset();
    update();
}

void FigureView::keyPressEvent(QKeyEvent* event)
{
    const int key = event->key();
    if (key == Qt::Key_Plus || key == Qt::Key_Equal || key == Qt::Key_Minus) {
        zoomAround(0.5, key == Qt::Key_Minus ? 1.25 : 0.8);
    } else if (key == Qt::Key_Left || key == Qt::Key_Right) {
        zoomAround(0, 1, key == Qt::Key_Left ? -0.1 : 0.1);
    } else if (key == Qt::Key_Home) {
        m_anchor.reset();
        setZoom({});
    } else {
        QWidget::keyPressEvent(event);
    }
}

void FigureView::contextMenuEvent(QContextMenuEvent* event)
{
    if (const auto pick = pickAt(event->pos()))
        emit menuWanted(*pick, event->globalPos());
}

} // namespace mpilens
