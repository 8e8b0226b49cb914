// Shows a heat map. Point to read a pair, scroll to zoom, drag to move, and double-click to see all.
#pragma once

#include "ui/plot/heatmap/heatmapdrawing.h"

#include <QWidget>

#include <memory>

namespace mpilens
{

class HeatMapView : public QWidget
{
    Q_OBJECT

public:
    HeatMapView();

    /// The zoom stays if the map has as many ends as the last.
    void setMap(std::shared_ptr<const HeatMap> map);
    const std::shared_ptr<const HeatMap>& map() const { return m_map; }
    /// The visible cells.
    QRect cellsShown() const { return m_window; }
    /// Where they are, in pixels.
    QRect cellArea() const;

signals:
    /// Empty when the pointer is on no cell.
    void pointed(const QString& description);

protected:
    void paintEvent(QPaintEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    /// In cells, with fractions.
    QPointF cellAt(QPointF position) const;
    /// Shows `side` cells each way, with the cell `anchor` under `position` as far as the edges allow.
    void showCells(int side, QPointF anchor, QPointF position);
    void zoom(double factor, QPointF position);
    void point(std::optional<QPoint> cell);

    std::shared_ptr<const HeatMap> m_map;
    QRect m_window;
    QPointF m_grabbed;
    std::optional<QPoint> m_pointed;
};

} // namespace mpilens
