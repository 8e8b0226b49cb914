// The numbers behind a figure, with a column for each curve.
#pragma once

#include "core/view/figure/figure.h"

namespace mpilens
{

/// A row for each x, and a column for each measured curve of each panel. Headings give the units: those that the
/// axes are fixed to, or else B, µs and MB/s. Fits, textbook costs and residuals are left out.
std::string columnsCsv(const Figure& figure);

} // namespace mpilens
