// Lays a Figure out and paints it, the same way on a screen and in a file.
#pragma once

#include "ui/plot/chart.h"

#include <deque>

namespace mpilens
{

class FigurePainter
{
public:
    /// Uses the painter's font.
    void paint(QPainter& painter, QSizeF size, const Figure& figure, const Zoom& zoom, const Palette& colours);

    /// One for each panel of the figure last painted.
    const std::vector<Frame>& frames() const { return m_frames; }

private:
    /// Gives each frame its area. A panel's margin is at least `leftMargin`.
    void layOut(const QPainter& painter, const QRectF& room, const Figure& figure, double leftMargin);
    void paintPanel(QPainter& painter, const Figure& figure, std::size_t index, const Palette& colours);

    std::deque<Chart> m_charts;
    std::vector<Frame> m_frames;
    std::vector<double> m_marginStarts; ///< For each frame, the left edge of the room for its y axis.
};

} // namespace mpilens
