#include "ui/explore/runs/runlist.h"

#include "ui/parts/plaintext.h"
#include "ui/parts/widgets.h"
#include "ui/plot/palette.h"

#include <QColorDialog>
#include <QEvent>
#include <QHeaderView>
#include <QInputDialog>
#include <QLineEdit>
#include <QMenu>
#include <QScopedValueRollback>
#include <QSpinBox>
#include <QTreeView>

namespace mpilens
{

RunList::RunList(Store& store)
    : m_store(store), m_model(store), m_heading(named(plainLabel("Runs", "heading"), "runCount")),
      m_filter(named(new QLineEdit, "filter", "Filter the runs")), m_tree(named(new QTreeView, "runs", "Runs")),
      m_menu(new QMenu("&Edit", this))
{
    m_filtered.setSourceModel(&m_model);
    m_filtered.setRecursiveFilteringEnabled(true);
    m_filtered.setFilterRole(RunTreeModel::searchRole);
    m_filter->setPlaceholderText("Filter");
    m_filter->setClearButtonEnabled(true);
    m_tree->setModel(&m_filtered);
    m_tree->header()->hide();
    m_tree->setIndentation(14);
    m_tree->setUniformRowHeights(true);
    m_tree->setTextElideMode(Qt::ElideMiddle);
    m_tree->setSelectionMode(QAbstractItemView::ExtendedSelection);
    m_tree->setEditTriggers(QAbstractItemView::NoEditTriggers);
    m_tree->setContextMenuPolicy(Qt::CustomContextMenu);

    auto* top = newRow(nullptr, {m_heading, m_filter});
    top->insertSpacing(1, 24);
    newColumn(this, {top, m_tree}, {10, 8, 10, 10});
    QAction* find = addAction("Filter the Runs", QKeySequence::Find, m_filter, qOverload<>(&QWidget::setFocus));
    m_filter->setToolTip("Lists only the runs whose names, notes or paths contain all these words (" +
                         find->shortcut().toString() + ").");
    buildMenu();

    connect(m_filter, &QLineEdit::textChanged, this, [this](const QString& text) {
        // Every word must occur, in any order.
        QString pattern = "^";
        for (const QString& word : text.split(' ', Qt::SkipEmptyParts))
            pattern += "(?=.*" + QRegularExpression::escape(word) + ")";
        const QScopedValueRollback following(m_following, true);
        m_filtered.setFilterRegularExpression(QRegularExpression(
            pattern, QRegularExpression::CaseInsensitiveOption | QRegularExpression::DotMatchesEverythingOption));
        if (!text.isEmpty())
            m_tree->expandAll();
        showCount();
        // Qt moves the cursor when the filter hides its row. The menu would then act on a run that nobody chose.
        m_followed.reset();
        followCurrent();
    });
    connect(m_tree, &QWidget::customContextMenuRequested, this,
            [this](QPoint at) { m_menu->popup(m_tree->viewport()->mapToGlobal(at)); });
    connect(m_tree->selectionModel(), &QItemSelectionModel::currentChanged, this, [this](const QModelIndex& index) {
        if (m_following || !index.isValid())
            return;
        const QModelIndex source = m_filtered.mapToSource(index);
        const auto keys = m_model.keysAt(source);
        m_followed = keys.empty() ? SeriesKey{m_model.entryAt(source), 0} : keys.front();
        // Queued, since this also fires while the model is removing rows.
        QMetaObject::invokeMethod(
            this,
            [this, key = *m_followed] {
                if (m_store.workspace().find(key.entry) != nullptr && m_store.workspace().current != key)
                    m_store.edit([&](Workspace& workspace) {
                        workspace.current = key;
                        workspace.highlighted.clear();
                    });
            },
            Qt::QueuedConnection);
    });
    for (const auto update : {&RunList::revealNewRuns, &RunList::followCurrent, &RunList::showCount})
        connect(&store, &Store::changed, this, update);
}

QString RunList::filter() const
{
    return m_filter->text();
}

void RunList::setFilter(const QString& words)
{
    m_filter->setText(words);
}

void RunList::reveal(const SeriesKey& key)
{
    const QModelIndex source = m_model.indexOf(key);
    if (source.isValid() && !m_filtered.mapFromSource(source).isValid())
        m_filter->clear();
    m_tree->scrollTo(m_filtered.mapFromSource(source));
}

void RunList::revealNewRuns()
{
    const Workspace& workspace = m_store.workspace();
    const std::set<int> earlier = std::exchange(m_listed, {});
    const int current = workspace.current ? workspace.current->entry : 0;
    const int before = std::exchange(m_currentEntry, current);
    // After a removal, another run becomes the current one without being chosen.
    const bool chosen = current != before && (before == 0 || workspace.find(before) != nullptr);
    for (int row = 0; row < std::ssize(workspace.entries); ++row) {
        const int id = workspace.entries[row].id;
        m_listed.insert(id);
        if ((!earlier.contains(id) || (chosen && id == current)) &&
            !m_filtered.mapFromSource(m_model.index(row, 0)).isValid())
            m_filter->clear();
    }
}

void RunList::showCount()
{
    const int listed = m_filtered.rowCount();
    const int all = m_model.rowCount();
    m_heading->setText(listed == all ? "Runs" : QString("Runs: %1 of %2").arg(listed).arg(all));
}

void RunList::followCurrent()
{
    const auto& current = m_store.workspace().current;
    if (!current || (current == m_followed && m_tree->currentIndex().isValid()))
        return;
    const QScopedValueRollback following(m_following, true);
    const QModelIndex source = m_model.indexOf(*current);
    m_tree->setCurrentIndex(m_filtered.mapFromSource(source));
    // A run that has no series yet is looked for again when it has.
    m_followed = m_model.keysAt(source).empty() ? std::nullopt : current;
}

void RunList::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::PaletteChange)
        m_model.refresh();
}

std::vector<int> RunList::selectedEntries() const
{
    std::set<int> ids;
    for (const QModelIndex& index : m_tree->selectionModel()->selectedRows())
        ids.insert(m_model.entryAt(m_filtered.mapToSource(index)));
    return {ids.begin(), ids.end()};
}

std::vector<SeriesKey> RunList::selectedKeys() const
{
    std::vector<SeriesKey> keys;
    for (const QModelIndex& index : m_tree->selectionModel()->selectedRows())
        std::ranges::copy(m_model.keysAt(m_filtered.mapToSource(index)), std::back_inserter(keys));
    return keys;
}

std::vector<SeriesKey> RunList::keysWithoutStatedRanks() const
{
    auto keys = selectedKeys();
    std::erase_if(keys, [this](const SeriesKey& key) {
        const Entry* entry = m_store.workspace().find(key.entry);
        if (entry == nullptr || entry->live || entry->analysed->run.source == "-" || key.series >= entry->series.size())
            return true;
        return entry->analysed->run.series[key.series].ranks > 0 &&
               std::ranges::count(entry->reading.ranks, key.series, &GivenRanks::index) == 0;
    });
    return keys;
}

void RunList::askRanks()
{
    const auto seriesOf = [this](const SeriesKey& key) -> const Series& {
        return m_store.workspace().find(key.entry)->analysed->run.series[key.series];
    };
    const auto asked = keysWithoutStatedRanks();
    if (asked.empty())
        return;
    QInputDialog dialog(this);
    dialog.setWindowTitle("Set Ranks");
    dialog.setLabelText(
        QString("How many ranks took part in %1?\nThe count is kept in the workspace, and the file is not changed.")
            .arg(asked.size() == 1 ? "this series" : QString("each of these %1 series").arg(asked.size())));
    dialog.setIntRange(0, maxGivenRanks);
    dialog.setIntValue(seriesOf(asked.front()).ranks);
    auto* number = dialog.findChild<QSpinBox*>();
    number->setSpecialValueText("unknown");
    number->selectAll();
    if (dialog.exec() != QDialog::Accepted)
        return;
    // A followed file may have changed while the dialog was open.
    std::map<int, std::vector<GivenRanks>> byEntry;
    for (const SeriesKey& key : keysWithoutStatedRanks()) {
        auto& ranks = byEntry.try_emplace(key.entry, m_store.workspace().find(key.entry)->reading.ranks).first->second;
        const Series& series = seriesOf(key);
        const auto earlier = std::ranges::find(ranks, key.series, &GivenRanks::index);
        const std::string name = series.ranks > 0 && earlier != ranks.end() ? earlier->series : pooledName(series);
        std::erase_if(ranks, [&](const GivenRanks& given) { return given.index == key.series; });
        if (dialog.intValue() > 0)
            ranks.push_back({key.series, name, dialog.intValue()});
    }
    for (const auto& [entry, ranks] : byEntry)
        emit ranksChosen(entry, ranks);
}

void RunList::buildMenu()
{
    QAction* undo = m_menu->addAction("&Undo Removal", QKeySequence::Undo, &m_store, &Store::undoRemoval);
    m_menu->addSeparator();
    const QList<QAction*> needSelection = {
        m_menu->addAction(
            "Show &Only These", this,
            [this] { m_store.edit([keys = selectedKeys()](Workspace& workspace) { workspace.showOnly(keys); }); }),
        m_menu->addAction("Use as &Baseline", this,
                          [this] {
                              m_store.edit([](Workspace& workspace) {
                                  workspace.baseline =
                                      workspace.baseline == workspace.current ? std::nullopt : workspace.current;
                              });
                          }),
        m_menu->addAction("Run A&gain with Changes", Qt::CTRL | Qt::SHIFT | Qt::Key_R, this, &RunList::repeatWanted),
        m_menu->addSeparator(),
        m_menu->addAction("Re&name", Qt::Key_F2, this, [this] { m_tree->edit(m_tree->currentIndex()); }),
        m_menu->addAction("&Colour…", this, &RunList::chooseColour),
        m_menu->addAction(
            "No&te…", this,
            [this] { askText("Note", "A note, kept in the workspace and shown in reports:", &Entry::note); }),
        m_menu->addAction("Grou&p…", this,
                          [this] {
                              askText("Group",
                                      "Runs in one group count as launches of one configuration when compared.\nName "
                                      "of the group (empty for none):",
                                      &Entry::group);
                          }),
        m_menu->addAction("&Remove", QKeySequence::Delete, this, [this] { m_store.remove(selectedEntries()); })};
    needSelection[1]->setCheckable(true);
    auto* setRanks = new QAction("&Set Ranks…", m_menu);
    m_menu->insertAction(needSelection.back(), setRanks);
    connect(setRanks, &QAction::triggered, this, &RunList::askRanks);
    const auto enable = [this, undo, needSelection, setRanks] {
        const Workspace& workspace = m_store.workspace();
        undo->setEnabled(isVisible() && m_store.canUndoRemoval());
        for (QAction* action : needSelection)
            action->setEnabled(isVisible() && m_tree->selectionModel()->hasSelection());
        setRanks->setEnabled(isVisible() && !keysWithoutStatedRanks().empty());
        needSelection[1]->setChecked(workspace.baseline && workspace.baseline == workspace.current);
    };
    connect(&m_store, &Store::changed, this, enable);
    connect(this, &RunList::visibilityChanged, m_menu, enable);
    connect(m_tree->selectionModel(), &QItemSelectionModel::selectionChanged, this, enable);
    enable();
}

void RunList::askText(const QString& title, const QString& prompt, std::string Entry::* field)
{
    const auto ids = selectedEntries();
    bool accepted = false;
    const QString text = QInputDialog::getText(this, title, prompt, QLineEdit::Normal,
                                               qt(m_store.workspace().find(ids.front())->*field), &accepted);
    if (accepted)
        m_store.edit([&](Workspace& workspace) {
            for (const int id : ids)
                if (Entry* entry = workspace.find(id))
                    entry->*field = text.trimmed().toStdString();
        });
}

void RunList::chooseColour()
{
    const auto keys = selectedKeys();
    if (keys.empty())
        return;
    const SeriesStyle style = m_store.workspace().find(keys.front().entry)->series[keys.front().series].style;
    const QColor colour = QColorDialog::getColor(Palette::of(palette()).colourOf(style), this);
    if (colour.isValid())
        m_store.edit([&](Workspace& workspace) {
            for (const SeriesKey& key : keys)
                if (SeriesState* state = workspace.stateOf(key))
                    state->style.colour = colour.name().toStdString();
        });
}

} // namespace mpilens
