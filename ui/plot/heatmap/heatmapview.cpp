#include "ui/plot/heatmap/heatmapview.h"

#include <QMouseEvent>
#include <QPainter>

#include <algorithm>
#include <cmath>

namespace mpilens
{

HeatMapView::HeatMapView()
{
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setAccessibleName("Heat map of pairs");
    setMinimumSize(320, 200);
}

void HeatMapView::setMap(std::shared_ptr<const HeatMap> map)
{
    if (!m_map || m_map->size() != map->size()) {
        m_window = allCells(*map);
        m_pointed.reset();
    }
    m_map = std::move(map);
    point(m_pointed);
}

QRect HeatMapView::cellArea() const
{
    return m_map ? mpilens::cellArea(*m_map, rect(), fontMetrics()) : rect();
}

void HeatMapView::paintEvent(QPaintEvent* /*event*/)
{
    if (!m_map)
        return;
    QPainter painter(this);
    const Palette colours = Palette::of(palette());
    paintHeatMap(*m_map, painter, rect(), m_window, colours);
    if (!m_pointed || !m_window.contains(*m_pointed))
        return;
    const double pitch = static_cast<double>(cellArea().width()) / m_window.width();
    painter.setPen(QPen(palette().highlight(), 2));
    painter.drawRect(
        QRectF(cellArea().topLeft() + QPointF(*m_pointed - m_window.topLeft()) * pitch, QSizeF(pitch, pitch)));
}

QPointF HeatMapView::cellAt(QPointF position) const
{
    return m_window.topLeft() + (position - cellArea().topLeft()) * m_window.width() / cellArea().width();
}

void HeatMapView::showCells(int side, QPointF anchor, QPointF position)
{
    if (!m_map)
        return;
    side = std::clamp(side, 2, m_map->size());
    const QPoint corner = (anchor - (position - cellArea().topLeft()) * side / cellArea().width()).toPoint();
    const int last = m_map->size() - side;
    m_window = {std::clamp(corner.x(), 0, last), std::clamp(corner.y(), 0, last), side, side};
    update();
}

void HeatMapView::zoom(double factor, QPointF position)
{
    const double side = m_window.width() / factor;
    showCells(static_cast<int>(factor > 1 ? std::floor(side) : std::ceil(side)), cellAt(position), position);
}

void HeatMapView::point(std::optional<QPoint> cell)
{
    m_pointed = cell;
    emit pointed(cell ? QString::fromStdString(m_map->describe(cell->y(), cell->x())) : QString());
    update();
}

void HeatMapView::wheelEvent(QWheelEvent* event)
{
    zoom(std::pow(1.5, event->angleDelta().y() / 120.0), event->position());
    point(std::nullopt);
}

void HeatMapView::mousePressEvent(QMouseEvent* event)
{
    m_grabbed = cellAt(event->position());
}

void HeatMapView::mouseMoveEvent(QMouseEvent* event)
{
    if (event->buttons().testFlag(Qt::LeftButton))
        showCells(m_window.width(), m_grabbed, event->position());
    const QPointF place = cellAt(event->position());
    const QPoint cell(qFloor(place.x()), qFloor(place.y()));
    point(m_window.contains(cell) ? std::optional(cell) : std::nullopt);
}

void HeatMapView::mouseDoubleClickEvent(QMouseEvent* /*event*/)
{
    showCells(maxPairEnds, {}, {});
}

void HeatMapView::keyPressEvent(QKeyEvent* event)
{
    static const std::map<int, QPoint> moves = {
        {Qt::Key_Left, {-1, 0}}, {Qt::Key_Right, {1, 0}}, {Qt::Key_Up, {0, -1}}, {Qt::Key_Down, {0, 1}}};
    const QPointF middle = QRectF(cellArea()).center();
    if (event->key() == Qt::Key_Home) {
        showCells(maxPairEnds, {}, {});
    } else if (event->key() == Qt::Key_Plus || event->key() == Qt::Key_Minus) {
        zoom(event->key() == Qt::Key_Plus ? 1.5 : 1 / 1.5, middle);
    } else if (moves.contains(event->key()) && m_map) {
        const QPoint cell = m_pointed.value_or(m_window.topLeft()) + moves.at(event->key());
        if (!allCells(*m_map).contains(cell))
            return;
        if (!m_window.contains(cell))
            showCells(m_window.width(), cell + QPointF(0.5, 0.5), middle);
        point(cell);
    } else {
        QWidget::keyPressEvent(event);
    }
}

void HeatMapView::leaveEvent(QEvent* /*event*/)
{
    point(std::nullopt);
}

} // namespace mpilens
