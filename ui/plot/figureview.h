// Shows a Figure, with a crosshair and read-out across its panels, zoom, and points and guides that can be picked.
#pragma once

#include "ui/plot/figurepainter.h"

#include <QWidget>

namespace mpilens
{

/// What lies under the pointer.
struct Pick {
    double x = 0;
    std::optional<std::size_t> guide; ///< A draggable one, as an index into Figure::guides.
    int owner = -1;                   ///< The owner of the nearest point; -1 if none is near.
    DataPoint point;
    std::size_t panel = 0;
};

class FigureView : public QWidget
{
    Q_OBJECT

public:
    FigureView();

    /// The zoom is kept for as long as the axes stay the same.
    void setFigure(Figure figure);
    const Figure& figure() const { return m_figure; }
    const Zoom& zoom() const { return m_zoom; }
    void setZoom(Zoom zoom);
    /// As last painted.
    const std::vector<Frame>& frames() const { return m_painter.frames(); }
    /// The lines of the read-out at the pointer.
    QStringList readOut() const;

signals:
    void pointClicked(const mpilens::Pick& pick);
    void boxClicked(int owner);
    void guideMoved(std::size_t guide, double x);
    void menuWanted(const mpilens::Pick& pick, QPoint globalPosition);

protected:
    void paintEvent(QPaintEvent* event) override;
    void changeEvent(QEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    std::optional<Pick> pickAt(QPointF position) const;
    void zoomAround(double position, double factor, double shift = 0);
    void paintPointer(QPainter& painter, const Palette& colours) const;
    void redraw();

    Figure m_figure;
    Zoom m_zoom;
    FigurePainter m_painter;
    QImage m_image; ///< The figure without the pointer's marks.
    bool m_stale = true;
    std::optional<QPointF> m_pointer;
    std::optional<std::pair<QPointF, Pick>> m_press;
    std::optional<Pick> m_anchor; ///< The second cursor, from which the read-out gives differences.
};

} // namespace mpilens
