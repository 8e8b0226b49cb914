// The options that say what a figure of curves shows, and how it looks.
#pragma once

#include "core/plan/option.h"
#include "core/view/explore/presentation.h"

namespace mpilens
{

Option ranksAtOption();
Option unitsOption();
/// What is drawn, with ranksAtOption.
std::vector<Option> viewOptions();
/// Ranges, titles, units, layout and styles, with unitsOption.
std::vector<Option> lookOptions();
std::vector<Option> pageOptions();

// Each changes only what `typed` has an option for, and throws InputError.

void applyViewOptions(ViewOptions& view, const Settings& typed);
/// All of lookOptions but the curves' styles.
void applyLookOptions(FigureSettings& figure, const Settings& typed);
/// The curves' styles, in the order of the presentation's legend. Returns whether there were any.
bool applyCurveStyles(Workspace& workspace, const Presentation& presentation, const Settings& typed);
void applyPageOptions(Page& page, const Settings& typed);

/// Refuses options for axes that the figure lacks, and ranges that its axes cannot have or that hide every point.
void requireAxesFit(const Figure& figure, const FigureSettings& settings, const Settings& typed);
/// Refuses a figure against ranks that lacks one of its sizes or has nothing to draw.
void requireRankSizes(const Presentation& presentation);

} // namespace mpilens
