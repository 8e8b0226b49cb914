// The curves that a figure draws, as the user names and styles them. Against ranks, one is made of several series.
#pragma once

#include "core/view/explore/presentation.h"

namespace mpilens
{

struct DrawnCurve {
    std::string name;
    SeriesStyle style;
    std::vector<SeriesKey> keys;
};

/// In the order of the legend.
std::vector<DrawnCurve> drawnCurves(const Presentation& presentation);

/// With whatever the user chose for any of its series, and in a colour that no earlier sweep has.
SeriesStyle styleOfSweep(const RankSweep& sweep, std::span<const PlottedSeries> shown,
                         std::span<const SeriesStyle> earlier);

/// Changes the style of each of its series.
void restyle(Workspace& workspace, const DrawnCurve& curve, const std::function<void(SeriesStyle&)>& change);
/// Names each of its series, or their run where that shows nothing else.
void rename(Workspace& workspace, const DrawnCurve& curve, const std::string& name);

} // namespace mpilens
