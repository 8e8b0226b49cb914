// Lays out and paints a figure's legend.
#pragma once

#include "ui/plot/palette.h"

#include <QFont>

namespace mpilens
{

class Legend
{
public:
    enum Flow { InRows, InColumn };

    /// Entries that do not fit into `room` give way to their count. `entries` must outlive it.
    Legend(const QFont& font, std::span<const LegendEntry> entries, QSizeF room, Flow flow);

    QSizeF size() const { return m_size; }
    /// Whether it holds every entry with its whole name.
    bool isWhole() const { return m_isWhole; }
    void paint(QPainter& painter, QPointF topLeft, const Palette& colours) const;

private:
    struct Item {
        const LegendEntry* entry = nullptr; ///< Null for the count of those left out.
        QString label;
        QPointF corner;
    };

    double m_line;
    double m_swatch;
    std::vector<Item> m_items;
    QSizeF m_size{0, 0};
    bool m_isWhole = true;
};

} // namespace mpilens
