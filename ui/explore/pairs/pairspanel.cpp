#include "ui/explore/pairs/pairspanel.h"

#include "core/view/text/pairmaptext.h"
#include "ui/parts/plaintext.h"
#include "ui/parts/widgets.h"
#include "ui/plot/heatmap/heatmapview.h"

#include <QComboBox>
#include <QGridLayout>

#include <fmt/format.h>

namespace mpilens
{

PairsPanel::PairsPanel(Store& store)
    : m_store(store), m_maps(new QComboBox), m_base(new QComboBox), m_metric(new QComboBox), m_order(new QComboBox),
      m_readout(named(clippedLabel(), "pairsReadout")), m_view(new HeatMapView)
{
    auto* headline = newLayout<QGridLayout>(nullptr, {16, 6, 12, 2});
    headline->setHorizontalSpacing(28);
    headline->setVerticalSpacing(0);
    for (int column = 0; column < std::ssize(m_values); ++column) {
        m_captions[column] = plainLabel({}, "muted");
        headline->addWidget(m_captions[column], 0, column);
        m_values[column] = named(plainLabel({}, "headline"), QString("pairsHeadline%1").arg(column));
        headline->addWidget(m_values[column], 1, column);
    }
    m_values.back()->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    headline->setColumnStretch(2, 1);

    m_metric->addItems({"Bandwidth", "Latency"});
    m_order->addItems({"As launched", "By name", "Slowest first"});
    auto* bar = newLayout<QHBoxLayout>(nullptr, {16, 4, 12, 4}, 8);
    for (const auto& [box, name] :
         {std::pair{m_maps, "Map"}, {m_metric, "Metric"}, {m_order, "Order"}, {m_base, "Base"}}) {
        box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
        bar->addWidget(named(box, QString("pairs") + name, name));
        connect(box, &QComboBox::currentIndexChanged, this, &PairsPanel::rebuild);
    }
    m_readout->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    bar->addWidget(m_readout, 1);

    newColumn(this, {headline, bar, {m_view, 1}}, {}, 0);
    connect(&store, &Store::changed, this, &PairsPanel::followStore);
    connect(m_view, &HeatMapView::pointed, this, [this](const QString& pair) {
        m_readout->setEnabled(!pair.isEmpty());
        m_readout->setText(
            pair.isEmpty()
                ? "Point at a pair to see its values. Scroll to zoom, drag to move, and double-click to reset."
                : pair);
    });
}

std::pair<int, int> PairsPanel::metricAndOrder() const
{
    return {m_metric->currentIndex(), m_order->currentIndex()};
}

void PairsPanel::setMetricAndOrder(int metric, int order)
{
    m_metric->setCurrentIndex(metric);
    m_order->setCurrentIndex(order);
}

void PairsPanel::followStore()
{
    const Entry* entry = m_store.workspace().currentEntry();
    const auto analysed = entry != nullptr && !entry->analysed->run.all<PairMap>().empty() ? entry->analysed : nullptr;
    const QVariant base = m_base->currentData();
    listBases();
    if ((std::exchange(m_analysed, analysed) == analysed && base == m_base->currentData()) || !analysed)
        return;
    // The newest map is shown, unless the user has chosen an earlier one.
    const QSignalBlocker quiet(m_maps);
    const QString chosen = m_maps->currentIndex() + 1 < m_maps->count() ? m_maps->currentText() : QString();
    m_maps->clear();
    for (const PairMap* map : analysed->run.all<PairMap>())
        m_maps->addItem(qt(map->name));
    m_maps->setCurrentIndex(m_maps->count() - 1);
    m_maps->setCurrentText(chosen);
    m_maps->setVisible(m_maps->count() > 1);
    rebuild();
}

void PairsPanel::listBases()
{
    const QSignalBlocker quiet(m_base);
    const QVariant chosen = m_base->currentData();
    m_base->clear();
    m_base->addItem("Not compared");
    constexpr int longestTitle = 30;
    for (const Entry& entry : m_store.workspace().entries)
        if (&entry != m_store.workspace().currentEntry() && !entry.analysed->run.all<PairMap>().empty())
            m_base->addItem("Against " + qt(entry.title).left(longestTitle), entry.id);
    m_base->setCurrentIndex(std::max(m_base->findData(chosen), 0));
    m_base->setVisible(m_base->count() > 1);
}

void PairsPanel::rebuild()
{
    if (!m_analysed)
        return;
    using Built = std::pair<std::shared_ptr<const HeatMap>, std::optional<PairMapComparison>>;
    const Entry* base = m_store.workspace().find(m_base->currentData().toInt());
    m_building.ask(
        [analysed = m_analysed, base = base != nullptr ? base->analysed : nullptr, index = m_maps->currentIndex(),
         metric = static_cast<PairMetric>(m_metric->currentIndex()),
         order = static_cast<EndOrder>(m_order->currentIndex()),
         effect = m_store.workspace().view.leastEffect]() -> Built {
            const PairMap* map = analysed->run.all<PairMap>()[index];
            if (!base)
                return {std::make_shared<const HeatMap>(*map, metric, order), std::nullopt};
            const auto compared = comparePairMaps(base->run.all<PairMap>(), {&map, 1}, effect, slowLinkFactor);
            return {std::make_shared<const HeatMap>(HeatMap::ofRatios(compared, metric, order)), compared};
        },
        [this](const Built& built) {
            m_view->setMap(built.first);
            summarise(built.second);
        },
        [this](const std::string& problem) {
            m_readout->setText(sentence(problem));
            const QSignalBlocker quiet(m_base);
            m_base->setCurrentIndex(0);
        });
}

void PairsPanel::summarise(const std::optional<PairMapComparison>& compared)
{
    const HeatMap& map = *m_view->map();
    const PairMatrix& matrix = map.matrix();
    std::string slow = matrix.size() < 3 ? "too few to compare" : "none";
    if (!map.slow().empty()) {
        const SlowSpot& worst = map.slow().front();
        slow = map.nameOfEnd(worst.from) + (worst.to ? " – " + map.nameOfEnd(*worst.to) : "") +
               (map.slow().size() > 1 ? fmt::format(" and {} more", map.slow().size() - 1) : "");
    }
    if (compared)
        slow = briefVerdictOf(*compared);
    m_values.back()->setToolTip(compared ? plainTip(qt(describe(*compared))) : QString());
    const std::array<std::pair<std::string, std::string>, 3> cells = {
        {{map.caption() + ", median", map.median() ? map.format(*map.median()) : "–"},
         {"Pairs measured", fmt::format("{} of {}", matrix.measuredPairs(), matrix.allPairs())},
         {compared ? "Verdict" : "Slow", slow}}};
    for (std::size_t column = 0; column < cells.size(); ++column) {
        m_captions[column]->setText(qt(cells[column].first));
        m_values[column]->setText(qt(cells[column].second));
    }
}

} // namespace mpilens
