// The controls above the plot: model, statistic, band, which plots, and their axes.
#pragma once

#include "ui/explore/store.h"

#include <QWidget>

class QComboBox;
class QBoxLayout;
class QMenu;
class QPushButton;

namespace mpilens
{

class ViewBar : public QWidget
{
    Q_OBJECT

public:
    explicit ViewBar(Store& store);

    /// For the menu bar too.
    QMenu* plotsMenu() const { return m_plots; }
    QMenu* axesMenu() const { return m_axes; }
    /// Checked while the figure's settings are wanted beside the plot.
    QAction* figureAction() const { return m_figure; }

private:
    template <typename Value>
    QComboBox* addChoice(const QString& name, const QString& tip, Value ViewOptions::* option,
                         const std::vector<std::pair<QString, Value>>& choices);
    QMenu* addMenu(const QString& name);
    void addToggle(QMenu* menu, const QString& name, bool ViewOptions::* option, const QKeySequence& shortcut = {});
    void listPingPongs(QMenu* menu);
    void askLinkRate();
    void refreshAgainst();
    void listRankSizes();
    void refreshStatistic();

    Store& m_store;
    QBoxLayout* m_row;
    QMenu* m_plots = nullptr;
    QMenu* m_axes = nullptr;
    QAction* m_figure = nullptr;
    QComboBox* m_statistic = nullptr;
    QPushButton* m_against;
};

} // namespace mpilens
