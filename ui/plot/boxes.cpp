#include "ui/plot/boxes.h"

#include <QPainter>

#include <algorithm>

namespace mpilens
{
namespace
{

constexpr double nameGap = 8;

/// At least two pixels wide, and a pixel high, so that a small value still shows.
QRectF boxPixels(const Box& box, const Frame& frame)
{
    QRectF pixels(frame.pixelOf({box.x.low, box.y.high}), frame.pixelOf({box.x.high, box.y.low}));
    pixels.setWidth(std::max(pixels.width(), 2.0));
    pixels.setTop(std::min(pixels.top(), pixels.bottom() - 1));
    return pixels & frame.area;
}

} // namespace

double rowNamesWidth(const QPainter& painter, const Figure& figure, double usualMargin, double pageWidth)
{
    const QFontMetricsF metrics(painter.font());
    double widest = 0;
    for (const Panel& panel : figure.panels)
        for (const auto& name : panel.rows)
            widest = std::max(widest, metrics.horizontalAdvance(QString::fromStdString(name).simplified()));
    return std::max(std::min(widest + nameGap + 2 * metrics.height(), pageWidth / 3) - usualMargin, 0.0);
}

void paintBoxes(QPainter& painter, const Panel& panel, const Frame& frame, const Palette& colours)
{
    const QFontMetricsF metrics(painter.font());
    for (const Box& box : panel.boxes) {
        const QRectF pixels = boxPixels(box, frame);
        if (box.isOutline) {
            QPainterPath outline;
            outline.addRect(pixels);
            painter.strokePath(outline, QPen(colours.text, 2.5));
            continue;
        }
        const QColor fill = colours.colourOf(box.style);
        painter.fillRect(pixels, fill);
        const QString text = QString::fromStdString(box.text);
        if (text.isEmpty() || metrics.horizontalAdvance(text) + 4 > pixels.width() ||
            metrics.ascent() > pixels.height())
            continue;
        painter.setPen(qGray(fill.rgb()) < 130 ? Qt::white : Qt::black);
        painter.drawText(pixels, Qt::AlignCenter | Qt::TextDontClip, text);
    }

    const double width = frame.area.left() - nameGap - 1.6 * metrics.height();
    double taken = frame.area.top() - metrics.height();
    painter.setPen(colours.text);
    for (std::size_t row = 0; row < panel.rows.size(); ++row) {
        const double middle = frame.pixelY(rowCentre(row));
        if (middle < frame.area.top() || middle > frame.area.bottom() || middle - taken < 0.85 * metrics.height())
            continue;
        taken = middle;
        const QString name = QString::fromStdString(panel.rows[row]).simplified();
        painter.drawText(
            QRectF(frame.area.left() - nameGap - width, middle - metrics.height(), width, 2 * metrics.height()),
            Qt::AlignRight | Qt::AlignVCenter, metrics.elidedText(name, Qt::ElideMiddle, width + 1));
    }
}

const Box* boxAt(const Panel& panel, const Frame& frame, QPointF position)
{
    const auto found = std::find_if(panel.boxes.rbegin(), panel.boxes.rend(), [&](const Box& box) {
        return !box.isOutline && boxPixels(box, frame).adjusted(-1, -1, 1, 1).contains(position);
    });
    return found == panel.boxes.rend() ? nullptr : &*found;
}

} // namespace mpilens
