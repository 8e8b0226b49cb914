// The Explore page's figures.
#pragma once

#include "core/view/explore/presentation.h"

namespace mpilens
{

/// Against size or against rank count, as the view asks. The guides that can be dragged come first: they are the
/// current series' breaks, in order.
Figure figureOf(const Presentation& presentation);

Figure sizeFigure(const Presentation& presentation);

/// For the next textbook cost: a colour that the figure's legend does not have yet.
SeriesStyle textbookStyleIn(const Figure& figure);

/// Gives the band zero width at each point that has none, so that its neighbours' band is not drawn across it.
void fillBandGaps(Trace& trace);

} // namespace mpilens
