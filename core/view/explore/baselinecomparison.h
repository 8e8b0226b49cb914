// The comparisons of open runs. A curve's verdict is the one that 'mpilens compare' gives it for the same files, which
// depends on all that those files hold, since their curves share the chance of a false verdict.
#pragma once

#include "core/analysis/compare.h"
#include "core/view/explore/workspace.h"

namespace mpilens
{

/// Some series against the baseline.
struct BaselineComparison {
    std::string label;
    SeriesStyle style;
    std::optional<Comparison> comparison;
    std::string refusal; ///< Why there is no comparison.
    /// Of the two runs or groups as a whole, if that covers more than `comparison`. Their comparisons share it.
    std::shared_ptr<const Comparison> whole;
    std::string wholeLabel; ///< "after against before".
    bool live = false;
};

struct WholeComparison {
    std::shared_ptr<const Comparison> comparison;
    std::string refusal; ///< Why there is none.
};

class BaselineComparisons
{
public:
    explicit BaselineComparisons(const Workspace& workspace) : m_workspace(workspace) {}

    /// `base` and `other` are each of one run, or of one group.
    BaselineComparison between(const std::vector<SeriesKey>& base, const std::vector<SeriesKey>& other,
                               const std::string& label);
    /// One for each of these series, with its namesakes in its group and the tables that repeat it.
    std::vector<BaselineComparison> withBaseline(const std::vector<std::pair<SeriesKey, std::string>>& labelled);
    /// Of all the series of the two runs, or of their groups. Neither member is set if they are one.
    WholeComparison whole(const Entry& base, const Entry& other);

private:
    const Series& seriesAt(const SeriesKey& key) const;
    std::vector<SeriesKey> launchesOf(const SeriesKey& key, const SeriesKey& against) const;
    ComparedSide sideOfKeys(const std::vector<SeriesKey>& keys) const;
    ComparedSide wholeSideOf(const Entry& own) const;

    const Workspace& m_workspace;
    std::map<std::pair<const Run*, const Run*>, WholeComparison> m_wholes;
};

/// The name of its group, or else its title.
const std::string& sideNameOf(const Entry& entry);
/// "after against before".
std::string wholeLabelOf(const Entry& base, const Entry& other);

} // namespace mpilens
