// A search as pictures: a map of size by candidate, and the candidates' curves.
#pragma once

#include "core/analysis/tuning/tuning.h"
#include "core/view/figure/figure.h"

namespace mpilens::tuning
{

/// A cell's colour is its speed-up over the default, and the winner of each size is outlined. A cell's owner is its
/// row: 0 for the default, and then the candidates.
Figure mapFigure(const Subject& subject);
/// The same numbers, with a row for each size. A winner's cell has a star.
TextTable mapTable(const Subject& subject);

/// The times and speed-ups of the default, the winners and this row of the map; of all rows if it is 0.
Figure curvesFigure(const Subject& subject, std::size_t row);

} // namespace mpilens::tuning
