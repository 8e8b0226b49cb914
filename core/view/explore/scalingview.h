// The shown curves against their rank counts: the figure, its headline and its table.
#pragma once

#include "core/view/explore/presentation.h"
#include "core/view/text/fittext.h"

namespace mpilens
{

/// A panel for each size, or for a single machine a curve for each.
Figure rankFigure(const Presentation& presentation);
/// Says how many curves have no place against ranks because their count is unknown, and how to give it; else empty.
std::string unknownRanksNote(std::span<const Curve> curves);

/// The sweep that holds the current series, or else the first. Null if the plot is not against ranks.
const RankSweep* currentSweep(const Presentation& presentation);
/// Of that sweep, at the first size that it has: the times on the fewest and the most ranks, and their ratio.
std::vector<ParameterRow> scalingHeadline(const Presentation& presentation);
/// Names that sweep and size.
std::string scalingHeadlineName(const Presentation& presentation);
/// A row for each rank count, and a column for each sweep and size. Machines that measured the same thing as an
/// earlier one also get their ratio to it.
TextTable scalingTable(const Presentation& presentation);

} // namespace mpilens
