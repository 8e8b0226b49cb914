// Colours, markers and pens. The colours are seven of Okabe and Ito's, which colour-blind readers can tell apart, and a
// purple.
#pragma once

#include "core/view/figure/figure.h"

#include <QIcon>
#include <QPainterPath>
#include <QPalette>
#include <QPen>

namespace mpilens
{

struct Palette {
    QColor paper;
    QColor text;
    QColor faint; ///< Secondary text, and guides.
    QColor grid;
    bool dark = false;

    static Palette of(const QPalette& palette);
    /// For files and print.
    static Palette onWhite();

    QColor colourOf(const SeriesStyle& style) const;
    QPen penOf(const SeriesStyle& style, Stroke stroke) const;
};

/// `share` is that of `to`, from 0 to 1.
QColor blend(const QColor& from, const QColor& to, float share);
/// Centred on the origin.
QPainterPath markerOf(const SeriesStyle& style, double radius);
QIcon iconOf(const SeriesStyle& style, const Palette& colours);

} // namespace mpilens
