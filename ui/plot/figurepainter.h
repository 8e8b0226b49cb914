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
    void layOut(const QRectF& room, double line, const Figure& figure, const Zoom& zoom);

    std::deque<Chart> m_charts;
    std::vector<Frame> m_frames;
};

} // namespace mpilens
