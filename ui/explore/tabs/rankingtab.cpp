#include "ui/explore/tabs/tabs.h"

#include "core/view/explore/resulttext.h"
#include "ui/parts/plaintext.h"
#include "ui/parts/texttableview.h"
#include "ui/parts/widgets.h"

#include <QPushButton>

#include <cmath>

namespace mpilens
{
namespace
{

void plotWholeRanking(Store& store)
{
    const auto keys = transformed(store.presentation().ranking, &RankedSeries::key);
    store.edit([&](Workspace& workspace) {
        workspace.showOnly(keys);
        workspace.baseline.reset();
        workspace.current = keys.empty() ? workspace.current : keys.front();
    });
}

void setAgainstTypical(Store& store, int row)
{
    const auto& ranking = store.presentation().ranking;
    if (row >= std::ssize(ranking))
        return;
    const SeriesKey chosen = ranking[row].key;
    const SeriesKey typical = std::ranges::min(ranking, {}, [&](const RankedSeries& one) {
                                  return std::pair(one.key == chosen, std::abs(std::log(one.curveRank.ratio)));
                              }).key;
    store.edit([&](Workspace& workspace) {
        workspace.showOnly({typical, chosen});
        workspace.baseline = typical;
        workspace.current = chosen;
    });
}

} // namespace

DetailTab rankingTab(Store& store)
{
    QLabel* summary = named(wrappedLabel(), "rankingSummary");
    summary->setToolTip(plainTip("Each open curve with this benchmark, rank count and settings is compared with their "
                                 "median at each size. Single runs cannot prove a difference; they show where to look. "
                                 "The Trend page finds the date on which a slowdown began."));
    auto* all = newButton("plotAll", "Plot all");
    auto* compare = newButton("compareWithTypical", "Compare with a typical run",
                              "Plots the selected run, or else the slowest, against the most typical one. "
                              "Double-clicking a row does the same.");
    auto* table = new TextTableView("Ranking");
    auto* tab = new QWidget;
    newColumn(tab, {newRow(nullptr, {{summary, 1}, all, compare}, {8, 4, 8, 4}, 6), {table, 1}}, {}, 0);

    QObject::connect(all, &QPushButton::clicked, tab, [&store] { plotWholeRanking(store); });
    QObject::connect(compare, &QPushButton::clicked, tab,
                     [&store, table] { setAgainstTypical(store, std::max(table->currentIndex().row(), 0)); });
    QObject::connect(table, &QTableView::doubleClicked, tab,
                     [&store](const QModelIndex& index) { setAgainstTypical(store, index.row()); });
    const auto display = [=](const Presentation& presentation) {
        summary->setText(qt(rankingText(presentation)).simplified());
        table->setTable(rankingTable(presentation), 3);
    };
    return {tab, display};
}

} // namespace mpilens
