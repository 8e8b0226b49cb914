// How data that is not a curve is shown: in a terminal, in a figure, in the window and in a report.
#pragma once

#include "core/base/text.h"
#include "core/result/dataset.h"
#include "core/view/figure/picture.h"

namespace mpilens
{

/// A kind ignores what does not apply to it.
struct PictureChoice {
    std::vector<PairMetric> values = {PairMetric::Bandwidth, PairMetric::Latency};
    EndOrder order = EndOrder::AsLaunched;
};

/// It refers to its data set, which must outlive it.
class DataSetView
{
public:
    virtual ~DataSetView() = default;

    /// Whole lines, for a terminal.
    virtual std::string text() const = 0;
    /// All its values, for the window.
    virtual TextTable table() const = 0;
    /// One line for a report's summary, without a full stop.
    virtual std::string summary() const = 0;
    /// At least one; the first is the most important.
    virtual std::vector<Picture> pictures(const PictureChoice& choice) const = 0;
};

/// Calls `viewOfKind(const Kind&)`, which each kind's file in this folder defines.
std::unique_ptr<DataSetView> viewOf(const DataSet& data);

} // namespace mpilens
