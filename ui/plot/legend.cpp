#include "ui/plot/legend.h"

#include <QPainter>

#include <algorithm>

namespace mpilens
{
namespace
{

constexpr double legendRowPitch = 1.25;

/// Whether its swatch shows the curve's line beside the marker.
bool showsLine(const LegendEntry& entry)
{
    return entry.stroke == Stroke::None && entry.style.line != LineStyle::Automatic;
}

} // namespace

Legend::Legend(const QFont& font, std::span<const LegendEntry> entries, QSizeF room, Flow flow)
    : m_line(QFontMetricsF(font).height()), m_swatch((std::ranges::any_of(entries, showsLine) ? 2.5 : 1.4) * m_line)
{
    const QFontMetricsF metrics(font);
    const double row = legendRowPitch * m_line;
    const double lastRow = std::max(std::floor(room.height() / row) - 1, 0.0) * row;
    const double gap = (flow == InRows ? 1 : 0.4) * m_line;
    QPointF at;
    for (const LegendEntry& entry : entries) {
        const QString whole = QString::fromStdString(entry.label).simplified();
        Item item{&entry, metrics.elidedText(whole, Qt::ElideMiddle, room.width() - m_swatch)};
        double width = m_swatch + metrics.horizontalAdvance(item.label);
        if (at.x() > 0 && (flow == InColumn || at.x() + width > room.width()) && at.y() < lastRow - 1)
            at = {0, at.y() + row};
        // The last row keeps room to say how many entries are left out.
        const auto further = &entries.back() - &entry;
        const double reserve = further > 0 ? 6 * m_line : 0;
        if (at.y() >= lastRow - 1 && (flow == InColumn ? further > 0 : at.x() + width + reserve > room.width())) {
            item = {nullptr, QString("and %1 more").arg(further + 1)};
            width = metrics.horizontalAdvance(item.label);
        }
        m_isWhole = m_isWhole && item.label == whole;
        item.corner = at;
        at.rx() += width + gap;
        m_size = m_size.expandedTo({at.x(), at.y() + row});
        if (m_items.emplace_back(item).entry == nullptr)
            break;
    }
}

void Legend::paint(QPainter& painter, QPointF topLeft, const Palette& colours) const
{
    const double row = legendRowPitch * m_line;
    for (const auto& [entry, label, corner] : m_items) {
        QRectF box(topLeft + corner, QSizeF(m_size.width(), row));
        if (entry != nullptr) {
            const QPointF middle = box.topLeft() + QPointF(m_swatch / 2 - 2, row / 2);
            const QPen pen = colours.penOf(entry->style, showsLine(*entry) ? Stroke::Solid : entry->stroke);
            painter.setPen(pen);
            painter.drawLine(middle - QPointF(m_swatch / 2 - 2, 0), middle + QPointF(m_swatch / 2 - 3, 0));
            if (entry->stroke == Stroke::None && (entry->style.marker != Marker::None || pen.style() == Qt::NoPen))
                painter.fillPath(markerOf(entry->style, 0.25 * m_line).translated(middle),
                                 colours.colourOf(entry->style));
            box.translate(m_swatch, 0);
        }
        painter.setPen(entry != nullptr ? colours.text : colours.faint);
        painter.drawText(box, Qt::AlignVCenter, label);
    }
}

} // namespace mpilens
