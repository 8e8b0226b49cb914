#include "ui/plot/look.h"

#include <QPainter>

#include <array>

namespace mpilens
{
namespace
{

QColor blend(const QColor& from, const QColor& to, float share)
{
    return QColor::fromRgbF(std::lerp(from.redF(), to.redF(), share), std::lerp(from.greenF(), to.greenF(), share),
                            std::lerp(from.blueF(), to.blueF(), share));
}

Ink inkOf(const QColor& paper, const QColor& text)
{
    return {paper, text, blend(paper, text, 0.66F), blend(paper, text, 0.10F), paper.lightness() < 128};
}

} // namespace

Ink Ink::of(const QPalette& palette)
{
    return inkOf(palette.color(QPalette::Base), palette.color(QPalette::Text));
}

Ink Ink::onWhite()
{
    return inkOf(Qt::white, QColor(0x1f2430));
}

QColor Ink::colourOf(const Look& look) const
{
    static constexpr std::array<QRgb, 7> onLight = {0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7,
                                                    0xe69f00, 0x56b4e9, 0x444444};
    static constexpr std::array<QRgb, 7> onDark = {0x56b4e9, 0xf07f2d, 0x1fc394, 0xe092bd,
                                                   0xf0e442, 0x4f8fe0, 0xcccccc};
    if (!look.colour.empty())
        return {QString::fromStdString(look.colour)};
    return look.index < 0 ? faint : QColor((dark ? onDark : onLight)[look.index % onLight.size()]);
}

QPen Ink::penOf(const Look& look, Stroke stroke) const
{
    QPen pen(colourOf(look), stroke == Stroke::Solid ? 1.6 : stroke == Stroke::Thin ? 1 : 1.3);
    pen.setCapStyle(Qt::FlatCap);
    pen.setStyle(stroke == Stroke::None     ? Qt::NoPen
                 : stroke == Stroke::Dashed ? Qt::DashLine
                 : stroke == Stroke::Dotted ? Qt::DotLine
                                            : Qt::SolidLine);
    return pen;
}

QPainterPath markerOf(const Look& look, double radius)
{
    // Five shapes and seven colours give 35 looks before one repeats.
    static const std::array<QPolygonF, 5> shapes = {
        QPolygonF(), QPolygonF({{-0.9, -0.9}, {0.9, -0.9}, {0.9, 0.9}, {-0.9, 0.9}}),
        QPolygonF({{0, -1.3}, {1.2, 0.9}, {-1.2, 0.9}}), QPolygonF({{0, -1.3}, {1.3, 0}, {0, 1.3}, {-1.3, 0}}),
        QPolygonF({{0, 1.3}, {1.2, -0.9}, {-1.2, -0.9}})};
    const QPolygonF& shape = shapes[std::max(look.index, 0) % shapes.size()];
    QPainterPath path;
    if (shape.isEmpty())
        path.addEllipse(QPointF(), radius, radius);
    else
        path.addPolygon(QTransform::fromScale(radius, radius).map(shape));
    path.closeSubpath();
    return path;
}

QIcon iconOf(const Look& look, const Ink& ink)
{
    QPixmap pixmap(32, 32);
    pixmap.fill(Qt::transparent);
    QPainter painter(&pixmap);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.translate(16, 16);
    painter.fillPath(markerOf(look, 11.5), ink.paper);
    painter.fillPath(markerOf(look, 9), ink.colourOf(look));
    painter.end();
    QIcon icon(pixmap);
    icon.addPixmap(pixmap, QIcon::Selected);
    return icon;
}

} // namespace mpilens
