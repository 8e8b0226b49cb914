#include "ui/plot/heatmap/heatmapdrawing.h"

#include <QPainter>

#include <algorithm>
#include <cmath>

namespace mpilens
{
namespace
{

constexpr int mostNamePixels = 130;
constexpr int scalePixels = 130;
constexpr int darkestShade = HeatMap::darkestShade;

/// ColorBrewer's YlOrRd, whose lightness falls steadily, so that it reads without colour too.
QColor shadeColour(int shade)
{
    static const std::array<QColor, 6> stops = {0xffffcc, 0xfed976, 0xfd8d3c, 0xe31a1c, 0xbd0026, 0x67001f};
    const float place = static_cast<float>(shade - 1) / darkestShade * (stops.size() - 1);
    return blend(stops[static_cast<int>(place)], stops[static_cast<int>(place) + 1], place - std::floor(place));
}

QImage cellImage(const HeatMap& map, const QRect& window, int pixels, const Palette& colours)
{
    // Blocks of at least two pixels, so that a lone slow pair can be seen.
    const int count = window.width();
    const int side = std::clamp(pixels / 2, 1, count);
    QImage picture(side, side, QImage::Format_Indexed8);
    QList<QRgb> table = {colours.grid.rgb()};
    for (int shade = 1; shade <= darkestShade; ++shade)
        table << shadeColour(shade).rgb();
    picture.setColorTable(table);
    picture.fill(0);
    std::vector<int> blockOf(count);
    for (int cell = 0; cell < count; ++cell)
        blockOf[cell] = cell * side / count;
    for (int row = 0; row < count; ++row) {
        uchar* const line = picture.scanLine(blockOf[row]);
        const uchar* const shades = map.shadesInRow(window.top() + row) + window.left();
        for (int column = 0; column < count; ++column)
            line[blockOf[column]] = std::max(line[blockOf[column]], shades[column]);
    }
    // Scaled here, since viewers of SVG and PDF would blur it.
    return picture.scaled(pixels, pixels).convertToFormat(QImage::Format_RGB32);
}

void paintNames(const HeatMap& map, QPainter& painter, const QRect& cells, const QRect& window, const Palette& colours)
{
    const double pitch = static_cast<double>(cells.width()) / window.width();
    const int height = painter.fontMetrics().height();
    for (const bool rows : {true, false}) {
        painter.save();
        painter.translate(rows ? QPoint(cells.left(), cells.top()) : QPoint(cells.left(), cells.bottom()));
        painter.rotate(rows ? 0 : -90);
        const int first = rows ? window.top() : window.left();
        std::vector<double> taken;
        const auto name = [&](int place, const QColor& colour) {
            const double middle = (place - first + 0.5) * pitch;
            if (middle < 0 || middle > cells.width() ||
                std::ranges::any_of(taken, [&](double other) { return std::abs(other - middle) < height; }))
                return;
            taken.push_back(middle);
            painter.setPen(colour);
            painter.drawText(
                QRectF(-mostNamePixels, middle - height / 2.0, mostNamePixels - 6, height),
                Qt::AlignRight | Qt::AlignVCenter,
                painter.fontMetrics().elidedText(QString::fromStdString(map.nameOfEnd(map.endInRow(place))),
                                                 Qt::ElideMiddle, mostNamePixels - 8));
        };
        // Slow ends are named first, so that they are named when not all fit.
        for (const SlowSpot& spot : map.slow())
            if (!spot.to)
                name(map.rowOfEnd(spot.from), QColor(colours.dark ? 0xff8a80 : 0xbd0026));
        const int step = static_cast<int>(std::ceil((pitch < height ? 1.5 : 1) * height / pitch));
        for (int place = first; place < first + window.width(); place += step)
            name(place, colours.text);
        painter.restore();
    }
}

/// Writes values in cells that are large enough, and circles slow links in cells that are too small to notice.
void paintDetails(const HeatMap& map, QPainter& painter, const QRect& cells, const QRect& window)
{
    constexpr int mostRings = 20;
    const double pitch = static_cast<double>(cells.width()) / window.width();
    const auto areaOf = [&](QPoint cell) {
        return QRectF(cells.topLeft() + QPointF(cell - window.topLeft()) * pitch, QSizeF(pitch, pitch));
    };
    painter.setClipRect(cells);
    painter.setPen(QPen(shadeColour(darkestShade), 1.5));
    int rings = 0;
    for (const SlowSpot& spot : map.slow())
        if (pitch < 6 && spot.to && ++rings <= mostRings)
            for (const QPoint cell : {QPoint(map.rowOfEnd(spot.from), map.rowOfEnd(*spot.to)),
                                      {map.rowOfEnd(*spot.to), map.rowOfEnd(spot.from)}})
                painter.drawEllipse(areaOf(cell).center(), 7, 7);
    if (pitch < painter.fontMetrics().horizontalAdvance("0.000 MB/s"))
        return;
    for (int row = window.top(); row <= window.bottom(); ++row) {
        for (int column = window.left(); column <= window.right(); ++column) {
            const int shade = map.shadesInRow(row)[column];
            if (shade == 0)
                continue;
            painter.setPen(shade > darkestShade / 2 ? Qt::white : Qt::black);
            painter.drawText(
                areaOf({column, row}), Qt::AlignCenter,
                map.format(map.matrix().value(map.metric(), map.endInRow(row), map.endInRow(column))).c_str());
        }
    }
}

void paintScale(const HeatMap& map, QPainter& painter, const QRect& cells, const Palette& colours)
{
    constexpr int ticks = 4;
    constexpr int stops = 16;
    const int height = painter.fontMetrics().height();
    const QRect bar(cells.right() + 20, cells.top() + height / 2, 14, cells.height() - height);
    QLinearGradient gradient(bar.topLeft(), bar.bottomLeft());
    for (int stop = 0; stop <= stops; ++stop)
        gradient.setColorAt(static_cast<double>(stop) / stops, shadeColour(1 + stop * (darkestShade - 1) / stops));
    painter.fillRect(bar, gradient);
    painter.setPen(colours.text);
    for (int tick = 0; tick <= ticks; ++tick) {
        const double value = map.valueOnScale(static_cast<double>(tick) / ticks);
        painter.drawText(
            QRect(bar.right() + 7, bar.top() + bar.height() * tick / ticks - height / 2, scalePixels, height),
            Qt::AlignVCenter, map.format(value).c_str());
    }
}

} // namespace

QRect cellArea(const HeatMap& map, const QRect& area, const QFontMetrics& metrics)
{
    const int names =
        std::min(metrics.horizontalAdvance(QString::fromStdString(map.longestName())) + 16, mostNamePixels);
    const QRect room = area.adjusted(names + 8, 12, -scalePixels, -names - 2);
    const int side = std::max(std::min(room.width(), room.height()), 1);
    return {room.left() + (room.width() - side) / 2, room.top(), side, side};
}

void paintHeatMap(const HeatMap& map, QPainter& painter, const QRect& area, const QRect& window, const Palette& colours)
{
    const QRect cells = cellArea(map, area, painter.fontMetrics());
    painter.save();
    painter.fillRect(area, colours.paper);
    painter.drawImage(cells,
                      cellImage(map, window, qRound(cells.width() * painter.device()->devicePixelRatio()), colours));
    painter.setRenderHint(QPainter::Antialiasing);
    paintNames(map, painter, cells, window, colours);
    if (map.median())
        paintScale(map, painter, cells, colours);
    paintDetails(map, painter, cells, window);
    painter.restore();
}

Drawing drawingOf(const std::shared_ptr<const HeatMap>& map, const std::string& title,
                  const std::optional<QRect>& cells)
{
    return [=](QPainter& painter, QSizeF size) {
        const Palette colours = Palette::onWhite();
        const QRect page(QPoint(), size.toSize());
        const QRect heading(0, 0, page.width(), 2 * painter.fontMetrics().height());
        painter.fillRect(heading, colours.paper);
        painter.setPen(colours.text);
        painter.drawText(heading, Qt::AlignHCenter | Qt::AlignBottom,
                         QString::fromStdString(title.empty() ? map->caption() : title + ": " + map->caption()));
        paintHeatMap(*map, painter, page.adjusted(0, heading.height(), 0, 0), cells.value_or(allCells(*map)), colours);
    };
}

} // namespace mpilens
