// What follows from a workspace: the fits of the shown series, their comparison, and the figure.
#pragma once

#include "core/analysis/findinggroups.h"
#include "core/analysis/ranking.h"
#include "core/analysis/ranksweeps.h"
#include "core/analysis/textbooksource.h"
#include "core/view/explore/baselinecomparison.h"

namespace mpilens
{

struct PlottedSeries {
    SeriesKey key;
    std::string label;
    SeriesStyle style;
    std::shared_ptr<const AnalysedRun> analysed;
    std::vector<Fit> fits;            ///< One for each of the view's models; always at least one, for the headline.
    std::vector<std::string> caveats; ///< Those that the label ends with.

    const Curve& curve() const { return analysed->curves[key.series]; }
};

struct RankedSeries {
    SeriesKey key;
    RankedCurve curveRank;
};

struct Presentation {
    Workspace workspace;
    std::vector<PlottedSeries> shown;
    std::optional<PlottedSeries> current;   ///< It need not be among the shown.
    std::optional<TextbookSource> pingpong; ///< For the textbook costs of the current series.
    std::string textbookNote; ///< Where those costs come from, or why there are none. Empty if they are not wanted.
    std::vector<BaselineComparison> comparisons;
    std::vector<RankedSeries> ranking; ///< Of the open series that are comparable with the current one, shown or not.
    std::vector<Bytes> rankSweepSizes; ///< At which the shown series can be plotted against the rank count.
    std::vector<RankSweep> sweeps;     ///< Of `shown`; empty unless the plot is against ranks.
    Figure figure;                     ///< A trace's owner is an index into `shown`.

    std::vector<Curve> curves() const { return transformed(shown, &PlottedSeries::curve); }
    /// The sizes that are plotted against the rank count: the view's, or 0 if no curve has sizes. Else empty.
    std::vector<Bytes> ranksAt() const;
};

Presentation present(const Workspace& workspace);

/// What must be known before trusting a run's values: "incomplete", "oversubscribed".
std::vector<std::string> caveatsOf(const Entry& entry);
/// Each in brackets after the label.
std::string withCaveats(std::string label, const std::vector<std::string>& caveats);

/// Its own, and those that it has beside the other open runs.
std::vector<Finding> findingsOf(const Entry& entry, const Workspace& workspace);
/// Those of the current run. A live run is not reported as incomplete.
std::vector<Finding> findingsOfRun(const Presentation& presentation);
/// Those of them that concern the current series, by kind.
std::vector<FindingGroup> findingGroupsOf(const Presentation& presentation);

} // namespace mpilens
