#include "ui/plot/palette.h"

#include <QPainter>

#include <array>

namespace mpilens
{
namespace
{

Palette paletteOf(const QColor& paper, const QColor& text)
{
    return {paper, text, blend(paper, text, 0.66F), blend(paper, text, 0.10F), paper.lightness() < 128};
}

QPolygonF plusShape()
{
    QPolygonF shape;
    for (const int degrees : {0, 90, 180, 270})
        shape << QTransform().rotate(degrees).map(QPolygonF({{0.35, -0.35}, {1.4, -0.35}, {1.4, 0.35}}));
    return shape;
}

QPolygonF starShape()
{
    QPolygonF shape;
    for (int corner = 0; corner < 10; ++corner)
        shape << QLineF::fromPolar(corner % 2 == 0 ? 1.6 : 0.65, 90 + 36 * corner).p2();
    return shape;
}

} // namespace

QColor blend(const QColor& from, const QColor& to, float share)
{
    return QColor::fromRgbF(std::lerp(from.redF(), to.redF(), share), std::lerp(from.greenF(), to.greenF(), share),
                            std::lerp(from.blueF(), to.blueF(), share));
}

Palette Palette::of(const QPalette& palette)
{
    return paletteOf(palette.color(QPalette::Base), palette.color(QPalette::Text));
}

Palette Palette::onWhite()
{
    return paletteOf(Qt::white, QColor(0x1f2430));
}

QColor Palette::colourOf(const SeriesStyle& style) const
{
    static constexpr std::array<QRgb, paletteSize> onLight = {0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7,
                                                              0xe69f00, 0x56b4e9, 0x444444, 0x882255};
    static constexpr std::array<QRgb, paletteSize> onDark = {0x56b4e9, 0xf07f2d, 0x1fc394, 0xe092bd,
                                                             0xf0e442, 0x4f8fe0, 0xcccccc, 0xb38cff};
    if (!style.colour.empty())
        return {QString::fromStdString(style.colour)};
    const auto& colours = dark ? onDark : onLight;
    return style.index < 0 ? faint : QColor(colours[style.index % colours.size()]);
}

QPen Palette::penOf(const SeriesStyle& style, Stroke stroke) const
{
    // By Stroke.
    constexpr std::array widths = {1.3, 1.0, 1.6, 1.3, 1.3};
    constexpr std::array patterns = {Qt::NoPen, Qt::SolidLine, Qt::SolidLine, Qt::DashLine, Qt::DotLine};
    QPen pen(colourOf(style), widths[static_cast<int>(stroke)], patterns[static_cast<int>(stroke)], Qt::FlatCap);
    if (pen.style() != Qt::SolidLine)
        return pen;
    // By LineStyle, from Dashed on. The lengths are the same for a thin line as for a thick one.
    static const std::array<QList<double>, 5> dashes = {
        {{6, 3}, {1.6, 2.4}, {7, 2.5, 1.6, 2.5}, {13, 3.5}, {7, 2.2, 1.6, 2.2, 1.6, 2.2}}};
    if (style.line == LineStyle::None) {
        pen.setStyle(Qt::NoPen);
    } else if (style.line >= LineStyle::Dashed) {
        pen.setWidthF(std::max(pen.widthF(), 1.3));
        QList<double> pattern = dashes[static_cast<int>(style.line) - static_cast<int>(LineStyle::Dashed)];
        for (double& length : pattern)
            length /= pen.widthF();
        pen.setDashPattern(pattern);
    }
    return pen;
}

QPainterPath markerOf(const SeriesStyle& style, double radius)
{
    // By Marker, from Circle on.
    static const std::array<QPolygonF, paletteSize> shapes = {
        QPolygonF(),
        QPolygonF({{-0.9, -0.9}, {0.9, -0.9}, {0.9, 0.9}, {-0.9, 0.9}}),
        QPolygonF({{0, -1.3}, {1.2, 0.9}, {-1.2, 0.9}}),
        QPolygonF({{0, -1.3}, {1.3, 0}, {0, 1.3}, {-1.3, 0}}),
        QPolygonF({{0, 1.3}, {1.2, -0.9}, {-1.2, -0.9}}),
        plusShape(),
        QTransform().rotate(45).map(plusShape()),
        starShape()};
    const bool chosen = style.marker != Marker::Automatic && style.marker != Marker::None;
    const QPolygonF& shape =
        shapes[chosen ? static_cast<int>(style.marker) - 1 : markerIndexOf(std::max(style.index, 0))];
    QPainterPath path;
    if (shape.isEmpty())
        path.addEllipse(QPointF(), radius, radius);
    else
        path.addPolygon(QTransform::fromScale(radius, radius).map(shape));
    path.closeSubpath();
    return path;
}

QIcon iconOf(const SeriesStyle& style, const Palette& colours)
{
    QPixmap pixmap(32, 32);
    pixmap.fill(Qt::transparent);
    QPainter painter(&pixmap);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.translate(16, 16);
    painter.fillPath(markerOf(style, 11.5), colours.paper);
    painter.fillPath(markerOf(style, 9), colours.colourOf(style));
    painter.end();
    QIcon icon(pixmap);
    icon.addPixmap(pixmap, QIcon::Selected);
    return icon;
}

} // namespace mpilens
