#include "ui/plot/heatmap/heatmap.h"

#include "core/analysis/statistics.h"

#include <QCollator>
#include <QPainter>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace mpilens
{
namespace
{

constexpr int mostNamePixels = 130;
constexpr int scalePixels = 130;
constexpr int darkestShade = 255;

/// ColorBrewer's YlOrRd, whose lightness falls steadily, so that it reads without colour too.
QColor shadeColour(int shade)
{
    static const std::array<QColor, 6> stops = {0xffffcc, 0xfed976, 0xfd8d3c, 0xe31a1c, 0xbd0026, 0x67001f};
    const float place = static_cast<float>(shade - 1) / darkestShade * (stops.size() - 1);
    const QColor& low = stops[static_cast<int>(place)];
    const QColor& high = stops[static_cast<int>(place) + 1];
    const auto mix = [&](float from, float to) { return std::lerp(from, to, place - std::floor(place)); };
    return QColor::fromRgbF(mix(low.redF(), high.redF()), mix(low.greenF(), high.greenF()),
                            mix(low.blueF(), high.blueF()));
}

std::vector<int> endsInOrder(const PairMap& map, const PairMatrix& matrix, PairFigure figure, EndOrder order)
{
    if (order == EndOrder::SlowestFirst)
        return matrix.slowestFirst(figure);
    std::vector<int> ends(map.names.size());
    std::iota(ends.begin(), ends.end(), 0);
    if (order == EndOrder::ByName) {
        QCollator collator(QLocale::English);
        collator.setNumericMode(true);
        std::ranges::stable_sort(ends, collator, [&](int end) { return QString::fromStdString(map.names[end]); });
    }
    return ends;
}

} // namespace

HeatMap::HeatMap(const PairMap& map, PairFigure figure, EndOrder order)
    : m_matrix(map), m_figure(figure), m_names(map.names),
      m_caption(figure == PairFigure::Latency ? "Latency at " + formatBytes(map.latencyBytes)
                                              : "Bandwidth at " + formatBytes(map.bandwidthBytes)),
      m_slow(slowSpots(map, m_matrix, figure)), m_ends(endsInOrder(map, m_matrix, figure, order)), m_rows(size()),
      m_shades(m_names.size() * m_names.size()),
      m_longestName(QString::fromStdString(*std::ranges::max_element(m_names, {}, &std::string::size)))
{
    for (int row = 0; row < size(); ++row)
        m_rows[m_ends[row]] = row;
    const auto values = m_matrix.values(figure);
    if (values.empty())
        return;
    m_median = mpilens::median(values);
    const auto [least, most] = std::ranges::minmax(values);
    m_bestCost = std::min(costOf(figure, least), costOf(figure, most));
    // At least a factor of two, so that the scatter of a healthy network stays pale.
    m_costRange = std::max(most / least, 2.0);
    const double shadesPerLog = (darkestShade - 1) / std::log(m_costRange);
    for (int row = 0; row < size(); ++row) {
        for (int column = 0; column < size(); ++column) {
            if (m_matrix.readings(m_ends[row], m_ends[column]) == 0)
                continue;
            const double cost = costOf(figure, m_matrix.value(figure, m_ends[row], m_ends[column]));
            m_shades[row * m_names.size() + column] = 1 + std::lround(std::log(cost / m_bestCost) * shadesPerLog);
        }
    }
}

QRect HeatMap::cellArea(const QRect& area, const QFontMetrics& metrics) const
{
    const int names = std::min(metrics.horizontalAdvance(m_longestName) + 16, mostNamePixels);
    const QRect room = area.adjusted(names + 8, 12, -scalePixels, -names - 2);
    const int side = std::max(std::min(room.width(), room.height()), 1);
    return {room.left() + (room.width() - side) / 2, room.top(), side, side};
}

QImage HeatMap::image(const QRect& window, int pixels, const Palette& colours) const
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
        const uchar* const shades = &m_shades[(window.top() + row) * m_names.size() + window.left()];
        for (int column = 0; column < count; ++column)
            line[blockOf[column]] = std::max(line[blockOf[column]], shades[column]);
    }
    // Scaled here, since viewers of SVG and PDF would blur it.
    return picture.scaled(pixels, pixels).convertToFormat(QImage::Format_RGB32);
}

void HeatMap::paint(QPainter& painter, const QRect& area, const QRect& window, const Palette& colours) const
{
    const QRect cells = cellArea(area, painter.fontMetrics());
    painter.save();
    painter.fillRect(area, colours.paper);
    painter.drawImage(cells, image(window, qRound(cells.width() * painter.device()->devicePixelRatio()), colours));
    painter.setRenderHint(QPainter::Antialiasing);
    paintNames(painter, cells, window, colours);
    if (m_median)
        paintScale(painter, cells, colours);
    paintDetails(painter, cells, window);
    painter.restore();
}

void HeatMap::paintNames(QPainter& painter, const QRect& cells, const QRect& window, const Palette& colours) const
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
            painter.drawText(QRectF(-mostNamePixels, middle - height / 2.0, mostNamePixels - 6, height),
                             Qt::AlignRight | Qt::AlignVCenter,
                             painter.fontMetrics().elidedText(QString::fromStdString(m_names[m_ends[place]]),
                                                              Qt::ElideMiddle, mostNamePixels - 8));
        };
        // Slow ends are named first, so that they are named when not all fit.
        for (const SlowSpot& spot : m_slow)
            if (!spot.to)
                name(m_rows[spot.from], QColor(colours.dark ? 0xff8a80 : 0xbd0026));
        const int step = static_cast<int>(std::ceil((pitch < height ? 1.5 : 1) * height / pitch));
        for (int place = first; place < first + window.width(); place += step)
            name(place, colours.text);
        painter.restore();
    }
}

/// Figures in cells that are large enough, and rings round slow links in those that are too small to notice.
void HeatMap::paintDetails(QPainter& painter, const QRect& cells, const QRect& window) const
{
    constexpr int mostRings = 20;
    const double pitch = static_cast<double>(cells.width()) / window.width();
    const auto areaOf = [&](QPoint cell) {
        return QRectF(cells.topLeft() + QPointF(cell - window.topLeft()) * pitch, QSizeF(pitch, pitch));
    };
    painter.setClipRect(cells);
    painter.setPen(QPen(shadeColour(darkestShade), 1.5));
    int rings = 0;
    for (const SlowSpot& spot : m_slow)
        if (pitch < 6 && spot.to && ++rings <= mostRings)
            for (const QPoint cell :
                 {QPoint(m_rows[spot.from], m_rows[*spot.to]), {m_rows[*spot.to], m_rows[spot.from]}})
                painter.drawEllipse(areaOf(cell).center(), 7, 7);
    if (pitch < painter.fontMetrics().horizontalAdvance("0.000 MB/s"))
        return;
    for (int row = window.top(); row <= window.bottom(); ++row) {
        for (int column = window.left(); column <= window.right(); ++column) {
            const int shade = m_shades[row * m_names.size() + column];
            if (shade == 0)
                continue;
            painter.setPen(shade > darkestShade / 2 ? Qt::white : Qt::black);
            painter.drawText(areaOf({column, row}), Qt::AlignCenter,
                             formatFigure(m_figure, m_matrix.value(m_figure, m_ends[row], m_ends[column])).c_str());
        }
    }
}

void HeatMap::paintScale(QPainter& painter, const QRect& cells, const Palette& colours) const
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
        const double cost = m_bestCost * std::pow(m_costRange, static_cast<double>(tick) / ticks);
        painter.drawText(
            QRect(bar.right() + 7, bar.top() + bar.height() * tick / ticks - height / 2, scalePixels, height),
            Qt::AlignVCenter, formatFigure(m_figure, costOf(m_figure, cost)).c_str());
    }
}

std::string HeatMap::describe(QPoint cell) const
{
    const int from = m_ends[cell.y()];
    const int to = m_ends[cell.x()];
    if (from == to)
        return m_names[from];
    const int readings = m_matrix.readings(from, to);
    if (readings == 0)
        return fmt::format("{} and {}: not measured", m_names[from], m_names[to]);
    return fmt::format("{} and {}: {}, {}{}", m_names[from], m_names[to],
                       formatBandwidth(m_matrix.value(PairFigure::Bandwidth, from, to)),
                       formatSeconds(m_matrix.value(PairFigure::Latency, from, to)),
                       readings > 1 ? fmt::format(" (best of {})", readings) : "");
}

} // namespace mpilens
