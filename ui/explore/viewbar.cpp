#include "ui/explore/viewbar.h"

#include "core/analysis/textbook.h"
#include "ui/parts/plaintext.h"
#include "ui/parts/widgets.h"

#include <QActionGroup>
#include <QComboBox>
#include <QInputDialog>
#include <QMenu>
#include <QPushButton>

namespace mpilens
{

ViewBar::ViewBar(Store& store)
    : m_store(store), m_row(newRow(this, {}, {16, 2, 12, 6})),
      m_against(named(new QComboBox, "Against", "Plot against"))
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
    addChoice<Statistic>("Statistic", "Which statistic of each size's samples is plotted and fitted.",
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

    m_against->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    m_row->addWidget(m_against);
    m_against->hide();
    connect(&store, &Store::presented, this, &ViewBar::refreshAgainst);
    connect(m_against, &QComboBox::activated, this, [this](int index) {
        m_store.edit([&](Workspace& workspace) {
            workspace.view.againstRanksAt =
                index == 0 ? std::nullopt : std::optional<Bytes>(m_against->itemData(index).toLongLong());
        });
    });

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
}

template <typename Value>
void ViewBar::addChoice(const QString& name, const QString& tip, Value ViewOptions::* option,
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
    m_against->clear();
    m_against->addItem("against size");
    for (const Bytes bytes : presentation.rankSweepSizes)
        m_against->addItem("against ranks at " + qt(formatBytes(bytes)), QVariant::fromValue<qlonglong>(bytes));
    m_against->setCurrentIndex(chosen ? m_against->findData(QVariant::fromValue<qlonglong>(*chosen)) : 0);
    m_against->setVisible(m_against->count() > 1 || chosen);
}

} // namespace mpilens
