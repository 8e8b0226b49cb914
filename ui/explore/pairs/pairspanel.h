// Takes the place of the headline and the plot while the current run is a map of pairs.
#pragma once

#include "ui/explore/store.h"

#include <QWidget>

class QComboBox;
class QLabel;

namespace mpilens
{

class HeatMapView;

class PairsPanel : public QWidget
{
    Q_OBJECT

public:
    explicit PairsPanel(Store& store);

    /// Whether the current run has a map.
    bool wanted() const { return m_analysed != nullptr; }
    /// As PairMetric and EndOrder.
    std::pair<int, int> metricAndOrder() const;
    void setMetricAndOrder(int metric, int order);

private:
    void followStore();
    void rebuild();
    void listBases();
    /// `compared` is set for a map of ratios.
    void summarise(const std::optional<PairMapComparison>& compared);

    Store& m_store;
    std::shared_ptr<const AnalysedRun> m_analysed;
    QComboBox* m_maps;
    QComboBox* m_base; ///< The other open maps, by the ids of their entries.
    QComboBox* m_metric;
    QComboBox* m_order;
    std::array<QLabel*, 3> m_captions{};
    std::array<QLabel*, 3> m_values{};
    QLabel* m_readout;
    HeatMapView* m_view;
    LatestOnlyJob m_building;
};

} // namespace mpilens
