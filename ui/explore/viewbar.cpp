#include "ui/explore/viewbar.h"

#include "core/analysis/textbook.h"
#include "core/view/explore/curvenotes.h"
#include "ui/parts/plaintext.h"
#include "ui/parts/widgets.h"

#include <QActionGroup>
#include <QComboBox>
#include <QInputDialog>
#include <QMenu>
#include <QPushButton>
#include <QStandardItemModel>

namespace mpilens
{

ViewBar::ViewBar(Store& store)
    : m_store(store), m_row(newRow(this, {}, {16, 2, 12, 6})),
      m_against(newButton("Against", {}, "Plot time against the number of ranks, at one size or several."))
{
    using enum Model;
    addChoice<std::vector<Model>>(
        "Fit",
        "piecewise: a line for each protocol, by relative error.\nweighted: one line, by relative error.\n"
        "ols: plain least squares, which the largest sizes dominate.",
        &ViewOptions::models,
        {{"piecewise", {Piecewise}},
         {"weighted", {Weighted}},
         {"ols", {Ols}},
         {"all three", {Piecewise, Weighted, Ols}},
         {"none", {}}});
    m_statistic = addChoice<Statistic>(
        "Statistic",
        "Which statistic of each size's samples is plotted and fitted. Other tools' files hold only what those tools "
        "printed.",
        &ViewOptions::statistic,
        {{"median", Statistic::Median}, {"minimum", Statistic::Minimum}, {"mean", Statistic::Mean}});
    addChoice<Band>("Band",
                    "The 95% interval says how well the median is known; the others show how the samples spread.",
                    &ViewOptions::band,
                    {{"95% interval", Band::Interval},
                     {"quartiles", Band::Quartiles},
                     {"5% to 95%", Band::Percentiles},
                     {"min to max", Band::Range},
                     {"none", Band::None}});
    m_row->addStretch();

    m_statistic->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    m_against->setMenu(new QMenu(m_against));
    m_row->addWidget(m_against);
    m_against->hide();
    connect(&store, &Store::presented, this, &ViewBar::refreshStatistic);
    connect(&store, &Store::presented, this, &ViewBar::refreshAgainst);
    connect(m_against->menu(), &QMenu::aboutToShow, this, &ViewBar::listRankSizes);

    m_plots = addMenu("Plots");
    addToggle(m_plots, "&Time", &ViewOptions::time);
    addToggle(m_plots, "&Bandwidth", &ViewOptions::bandwidth);
    addToggle(m_plots, "&Message Rate", &ViewOptions::rate);
    addToggle(m_plots, "&Residuals", &ViewOptions::residuals);
    m_plots->addSeparator();
    addToggle(m_plots, "Te&xtbook Costs of a Collective", &ViewOptions::textbook);
    QMenu* pingpongs = named(m_plots->addMenu("&Ping-Pong for Textbook Costs"), "textbookSource");
    connect(pingpongs, &QMenu::aboutToShow, this, [this, pingpongs] { listPingPongs(pingpongs); });
    addToggle(m_plots, "&Cache Sizes", &ViewOptions::caches);
    m_plots->addAction("Nominal &Link Rate…", this, &ViewBar::askLinkRate);
    m_axes = addMenu("Axes");
    addToggle(m_axes, "Logarithmic &Size", &ViewOptions::logSize, Qt::CTRL | Qt::Key_L);
    addToggle(m_axes, "Logarithmic &Time", &ViewOptions::logTime, Qt::CTRL | Qt::Key_T);
    addToggle(m_axes, "Logarithmic &Bandwidth", &ViewOptions::logBandwidth, Qt::CTRL | Qt::Key_B);
    m_axes->addSeparator();
    m_figure = m_axes->addAction("&Figure Settings", Qt::CTRL | Qt::Key_G);
    m_figure->setCheckable(true);
    QPushButton* figure =
        newButton("figureSettings", "Figure", "Ranges, titles, units, layout and the look of each curve (Ctrl+G).");
    figure->setCheckable(true);
    m_row->addWidget(figure);
    connect(figure, &QPushButton::toggled, m_figure, &QAction::setChecked);
    connect(m_figure, &QAction::toggled, figure, &QPushButton::setChecked);
}

template <typename Value>
QComboBox* ViewBar::addChoice(const QString& name, const QString& tip, Value ViewOptions::* option,
                              const std::vector<std::pair<QString, Value>>& choices)
{
    auto* box = named(new QComboBox, name, {}, plainTip(tip));
    for (const auto& choice : choices)
        box->addItem(choice.first);
    QLabel* label = plainLabel(name, "muted");
    label->setBuddy(box);
    addItems(m_row, {label, box});
    m_row->addSpacing(8);
    connect(box, &QComboBox::activated, this, [this, option, choices](int index) {
        m_store.edit([&](Workspace& workspace) { workspace.view.*option = choices[index].second; });
    });
    connect(&m_store, &Store::changed, box, [this, box, option, choices] {
        const auto chosen =
            std::ranges::find(choices, m_store.workspace().view.*option, &std::pair<QString, Value>::second);
        box->setCurrentIndex(static_cast<int>(chosen - choices.begin()));
    });
    return box;
}

QMenu* ViewBar::addMenu(const QString& name)
{
    auto* button = new QPushButton(name);
    button->setMenu(new QMenu('&' + name, button));
    m_row->addWidget(button);
    return button->menu();
}

void ViewBar::addToggle(QMenu* menu, const QString& name, bool ViewOptions::* option, const QKeySequence& shortcut)
{
    QAction* action = menu->addAction(name, shortcut, this, [this, option](bool on) {
        m_store.edit([&](Workspace& workspace) { workspace.view.*option = on; });
    });
    action->setCheckable(true);
    action->setChecked(m_store.workspace().view.*option);
    connect(&m_store, &Store::changed, action,
            [this, action, option] { action->setChecked(m_store.workspace().view.*option); });
}

void ViewBar::listPingPongs(QMenu* menu)
{
    const Workspace& workspace = m_store.workspace();
    menu->clear();
    delete menu->findChild<QActionGroup*>();
    auto* group = new QActionGroup(menu);
    const auto offer = [&](const QString& name, std::optional<SeriesKey> key) {
        QAction* action = group->addAction(menu->addAction(name, this, [this, key] {
            m_store.edit([&](Workspace& edited) {
                edited.pingpong = key;
                edited.view.textbook = true;
            });
        }));
        action->setCheckable(true);
        action->setChecked(key == workspace.pingpong);
    };
    offer("&Automatic: Same File, Same Folder, or Opened Last", std::nullopt);
    menu->addSeparator();
    for (const Entry& entry : workspace.entries)
        for (std::size_t index = 0; index < entry.series.size(); ++index)
            if (const SeriesKey key{entry.id, index}; whyNotMessageTime(entry.analysed->curves[index], {}).empty())
                offer(plainCaption(qt(workspace.fullNameOf(key))), key);
}

void ViewBar::askLinkRate()
{
    constexpr double bytesPerGigabit = 1e9 / 8;
    bool accepted = false;
    const double gigabits = QInputDialog::getDouble(
        this, "Nominal Link Rate", "Rate in Gbit/s (0 removes the line):",
        m_store.workspace().view.linkBytesPerSecond.value_or(0) / bytesPerGigabit, 0, 1e5, 2, &accepted);
    if (accepted)
        m_store.edit([&](Workspace& workspace) {
            workspace.view.linkBytesPerSecond = gigabits > 0 ? std::optional(gigabits * bytesPerGigabit) : std::nullopt;
        });
}

/// Offered only while the ticked curves hold a sweep over rank counts.
void ViewBar::refreshAgainst()
{
    const Presentation& presentation = m_store.presentation();
    const auto& chosen = presentation.workspace.view.againstRanksAt;
    const std::string sizes = chosen.size() > 2 ? counted(chosen.size(), "size", "sizes") : formatSizeList(chosen);
    m_against->setText(chosen.empty() ? "Against size" : "Ranks at " + qt(sizes));
    m_against->setVisible(!presentation.rankSweepSizes.empty() || !chosen.empty());
}

void ViewBar::listRankSizes()
{
    const auto chosen = m_store.workspace().view.againstRanksAt;
    QMenu* menu = m_against->menu();
    menu->clear();
    const auto offer = [&](const QString& name, bool checked, const std::vector<Bytes>& sizes) {
        QAction* action = menu->addAction(name, this, [this, sizes] {
            m_store.edit([&](Workspace& workspace) {
                // Only a few curves of a long log are ticked at first, which would cut a machine's curve short.
                if (std::exchange(workspace.view.againstRanksAt, sizes).empty() && !sizes.empty())
                    workspace.showAllRankCounts();
            });
        });
        action->setCheckable(true);
        action->setChecked(checked);
        action->setEnabled(sizes.size() <= maxRanksAtSizes);
    };
    offer("Against &Size", chosen.empty(), {});
    menu->addSeparator();
    std::set<Bytes> offered(chosen.begin(), chosen.end());
    offered.insert(m_store.presentation().rankSweepSizes.begin(), m_store.presentation().rankSweepSizes.end());
    for (const Bytes bytes : offered) {
        auto toggled = chosen;
        const bool wasChosen = std::erase(toggled, bytes) > 0;
        if (!wasChosen)
            toggled.insert(std::ranges::upper_bound(toggled, bytes), bytes);
        offer("Against Ranks at " + qt(formatBytes(bytes)), wasChosen, toggled);
    }
}

/// Names what the ticked curves' files really hold, and offers only the statistics that some of them have.
void ViewBar::refreshStatistic()
{
    const auto& shown = m_store.presentation().shown;
    auto* items = qobject_cast<QStandardItemModel*>(m_statistic->model());
    for (int index = 0; const std::string asked : {"median", "minimum", "mean"}) {
        std::set<std::string> drawn;
        for (const PlottedSeries& one : shown)
            drawn.insert(plottedStatistic(one.curve(), static_cast<Statistic>(index)));
        const bool isHeld = drawn.empty() || drawn.contains(asked);
        std::string text = asked;
        if (index == 0 && drawn.size() > 1)
            text = "as in each file";
        else if (!isHeld && index > 0)
            text += " (not in file)";
        else if (!isHeld)
            text = *drawn.begin() + (drawn.contains("as printed") ? "" : ", as printed");
        items->item(index)->setText(qt(text));
        items->item(index)->setEnabled(isHeld || index == 0);
        ++index;
    }
}

} // namespace mpilens
