// Colours, markers and pens. The colours are Okabe and Ito's, which colour-blind readers can tell apart.
#pragma once

#include "ui/plot/figure.h"

#include <QIcon>
#include <QPainterPath>
#include <QPalette>
#include <QPen>

namespace mpilens
{

struct Ink {
    QColor paper;
    QColor text;
    QColor faint; ///< Secondary text, and guides.
    QColor grid;
    bool dark = false;

    static Ink of(const QPalette& palette);
    /// For files and print.
    static Ink onWhite();

    QColor colourOf(const Look& look) const;
    QPen penOf(const Look& look, Stroke stroke) const;
};

/// Centred on the origin.
QPainterPath markerOf(const Look& look, double radius);
QIcon iconOf(const Look& look, const Ink& ink);

} // namespace mpilens
