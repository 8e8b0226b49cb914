// All open curves that are comparable with the current one, slowest first. Choosing a row plots it beside the most
// typical.
#pragma once

#include "ui/explore/store.h"

#include <QWidget>

class QLabel;

namespace mpilens
{

class TextTableView;

class RankingTab : public QWidget
{
    Q_OBJECT

public:
    explicit RankingTab(Store& store, QWidget* parent = nullptr);

    void display(const Presentation& presentation);

private:
    void setAgainstTypical(int row);

    Store& m_store;
    QLabel* m_summary;
    TextTableView* m_table;
    std::vector<RankedSeries> m_ranking;
};

} // namespace mpilens
