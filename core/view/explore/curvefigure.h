// The Explore page's figures.
#pragma once

#include "core/view/explore/presentation.h"

namespace mpilens
{

/// Against size or against rank count, as the view asks. The guides that can be dragged come first: they are the
/// current series' breaks, in order.
Figure figureOf(const Presentation& presentation);

Figure sizeFigure(const Presentation& presentation);
Figure rankFigure(const Presentation& presentation, Bytes bytes);

/// Textbook costs are drawn in colours of their own, from here on.
constexpr int firstTextbookStyle = 3;

/// Narrows the band to each spot that has none, so that it is not drawn across as if it were that spot's.
void pinchBand(Trace& trace);

} // namespace mpilens
