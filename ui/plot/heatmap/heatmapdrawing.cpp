#include "ui/plot/heatmap/heatmapdrawing.h"

#include <QPainter>

namespace mpilens
{

Drawing drawingOf(const std::shared_ptr<const HeatMap>& map, const QRect& cells, const std::string& title)
{
    return [=](QPainter& painter, QSizeF size) {
        const Palette colours = Palette::onWhite();
        const QRect page(QPoint(), size.toSize());
        const QRect heading(0, 0, page.width(), 2 * painter.fontMetrics().height());
        painter.fillRect(heading, colours.paper);
        painter.setPen(colours.text);
        painter.drawText(heading, Qt::AlignHCenter | Qt::AlignBottom,
                         QString::fromStdString(title.empty() ? map->caption() : title + ": " + map->caption()));
        map->paint(painter, page.adjusted(0, heading.height(), 0, 0), cells, colours);
    };
}

} // namespace mpilens
