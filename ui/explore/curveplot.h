// The main plot, with the gestures that change the current series' fit.
#pragma once

#include "ui/explore/store.h"
#include "ui/plot/figureview.h"

class QMenu;

namespace mpilens
{

class CurvePlot : public FigureView
{
    Q_OBJECT

public:
    explicit CurvePlot(Store& store);

signals:
    /// A point was clicked, and its series is now the current one.
    void sizeChosen(mpilens::Bytes bytes);

private:
    /// The series that a pick concerns: that of the point, or else the current one.
    const PlottedSeries* subjectOf(const Pick& pick) const;
    void addFitActions(QMenu& menu, const Pick& pick, const PlottedSeries& subject);
    void editFit(const SeriesKey& key, const std::function<void(FitOptions&)>& change);

    Store& m_store;
};

} // namespace mpilens
