#include "ui/explore/tabs/rankingtab.h"

#include "core/view/explore/resulttext.h"
#include "ui/parts/plaintext.h"
#include "ui/parts/texttableview.h"
#include "ui/parts/widgets.h"

#include <QBoxLayout>
#include <QPushButton>

#include <cmath>

namespace mpilens
{

RankingTab::RankingTab(Store& store, QWidget* parent)
    : QWidget(parent), m_store(store), m_summary(plainLabel()), m_table(new TextTableView("Ranking"))
{
    m_summary->setObjectName("rankingSummary");
    m_summary->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_summary->setToolTip(plainTip("Each open curve of this benchmark, rank count and settings, against the median of "
                                   "them all at each size. Single runs cannot prove a difference; they show where to "
                                   "look."));
    auto* all = newButton("plotAll", "Plot all");
    auto* compare = newButton("compareWithTypical", "Compare with a typical one",
                              "The selected row, or else the slowest. Double-clicking a row does the same.");
    auto* row = newLayout<QHBoxLayout>(nullptr, {8, 4, 8, 4}, 6);
    row->addWidget(m_summary, 1);
    row->addWidget(all);
    row->addWidget(compare);
    auto* column = newLayout<QVBoxLayout>(this, {}, 0);
    column->addLayout(row);
    column->addWidget(m_table, 1);

    connect(all, &QPushButton::clicked, this, [this] {
        std::vector<SeriesKey> keys;
        std::ranges::transform(m_ranking, std::back_inserter(keys), &RankedSeries::key);
        m_store.edit([&](Workspace& workspace) {
            workspace.showOnly(keys);
            workspace.baseline.reset();
            workspace.current = keys.empty() ? workspace.current : keys.front();
        });
    });
    connect(compare, &QPushButton::clicked, this,
            [this] { setAgainstTypical(std::max(m_table->currentIndex().row(), 0)); });
    connect(m_table, &QTableView::doubleClicked, this,
            [this](const QModelIndex& index) { setAgainstTypical(index.row()); });
}

void RankingTab::display(const Presentation& presentation)
{
    m_ranking = presentation.ranking;
    m_summary->setText(qt(rankingText(presentation)).simplified());
    m_table->setTable(rankingTable(presentation), 3);
}

void RankingTab::setAgainstTypical(int row)
{
    if (row >= std::ssize(m_ranking))
        return;
    const SeriesKey chosen = m_ranking[row].key;
    const SeriesKey typical = std::ranges::min(m_ranking, {}, [&](const RankedSeries& one) {
                                  return std::pair(one.key == chosen, std::abs(std::log(one.curveRank.ratio)));
                              }).key;
    m_store.edit([&](Workspace& workspace) {
        workspace.showOnly({typical, chosen});
        workspace.baseline = typical;
        workspace.current = chosen;
    });
}

} // namespace mpilens
