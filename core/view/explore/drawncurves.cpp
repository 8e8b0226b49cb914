#include "core/view/explore/drawncurves.h"

#include <algorithm>

namespace mpilens
{

std::vector<DrawnCurve> drawnCurves(const Presentation& presentation)
{
    const auto& shown = presentation.shown;
    if (presentation.sweeps.empty())
        return transformed(shown, [&](const PlottedSeries& one) {
            return DrawnCurve{presentation.workspace.labelOf(one.key), one.style, {one.key}};
        });
    std::vector<DrawnCurve> curves;
    std::vector<SeriesStyle> styles;
    for (const RankSweep& sweep : presentation.sweeps) {
        if (shown[sweep.members.front()].curve().series.ranks <= 0 &&
            !presentation.workspace.view.againstRanksAt.empty())
            continue;
        styles.push_back(styleOfSweep(sweep, shown, styles));
        curves.push_back(
            {sweep.name, styles.back(), transformed(sweep.members, [&](std::size_t one) { return shown[one].key; })});
    }
    return curves;
}

SeriesStyle styleOfSweep(const RankSweep& sweep, std::span<const PlottedSeries> shown,
                         std::span<const SeriesStyle> earlier)
{
    SeriesStyle style = shown[sweep.members.front()].style;
    for (const std::size_t member : sweep.members) {
        const SeriesStyle& own = shown[member].style;
        style.colour = style.colour.empty() ? own.colour : style.colour;
        style.marker = style.marker == Marker::Automatic ? own.marker : style.marker;
        style.line = style.line == LineStyle::Automatic ? own.line : style.line;
    }
    // Series of several colours have none to pass on, so their sweeps take the first colours, which differ most.
    const bool isOneColour = shown[sweep.members.back()].style.index == style.index;
    style.index = unusedStyleIndex(earlier, isOneColour ? style.index : static_cast<int>(earlier.size()));
    return style;
}

void restyle(Workspace& workspace, const DrawnCurve& curve, const std::function<void(SeriesStyle&)>& change)
{
    for (const SeriesKey& key : curve.keys)
        if (SeriesState* state = workspace.stateOf(key))
            change(state->style);
}

void rename(Workspace& workspace, const DrawnCurve& curve, const std::string& name)
{
    for (const SeriesKey& key : curve.keys) {
        SeriesState* state = workspace.stateOf(key);
        if (state == nullptr)
            continue;
        Entry& entry = *workspace.find(key.entry);
        const bool isSweep = curve.keys.size() > 1;
        const bool isWholeRun = std::ranges::count(entry.series, true, &SeriesState::shown) ==
                                std::ranges::count(curve.keys, key.entry, &SeriesKey::entry);
        if (entry.series.size() == 1 || (isSweep && isWholeRun)) {
            entry.rename(name);
            state->name.clear();
        } else {
            // Against size the series of a sweep are curves of their own, and the rank count tells them apart.
            const int ranks = entry.analysed->run.series[key.series].ranks;
            state->name = isSweep ? name + ", " + counted(ranks, "rank", "ranks") : name;
        }
    }
}

} // namespace mpilens
