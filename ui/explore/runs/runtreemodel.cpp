#include "ui/explore/runs/runtreemodel.h"

#include "core/base/text.h"
#include "core/view/explore/drawncurves.h"
#include "core/view/explore/resulttext.h"
#include "ui/parts/plaintext.h"
#include "ui/plot/palette.h"

#include <QApplication>

namespace mpilens
{
namespace
{

enum Role { EntryRole = Qt::UserRole + 2, SeriesRole, SeriesCountRole, StyleRole, NameRole, SuffixRole };

/// A run with more series than this groups them by benchmark.
constexpr std::size_t mostUngrouped = 8;

QStandardItem* newItem(int entry, std::optional<std::size_t> series = {})
{
    auto* row = new QStandardItem;
    row->setCheckable(true);
    row->setData(entry, EntryRole);
    if (series)
        row->setData(static_cast<qulonglong>(*series), SeriesRole);
    return row;
}

} // namespace

RunTreeModel::RunTreeModel(Store& store) : m_store(store)
{
    connect(&store, &Store::changed, this, &RunTreeModel::refresh);
}

int RunTreeModel::entryAt(const QModelIndex& index) const
{
    return data(index, EntryRole).toInt();
}

std::vector<SeriesKey> RunTreeModel::keysAt(const QModelIndex& index) const
{
    if (const QVariant series = data(index, SeriesRole); series.isValid())
        return {{entryAt(index), series.toULongLong()}};
    std::vector<SeriesKey> keys;
    for (int row = 0; row < rowCount(index); ++row)
        std::ranges::copy(keysAt(this->index(row, 0, index)), std::back_inserter(keys));
    return keys;
}

QModelIndex RunTreeModel::indexOf(const SeriesKey& key) const
{
    QModelIndex found;
    for (int row = 0; row < rowCount(found); ++row) {
        const QModelIndex child = index(row, 0, found);
        if (entryAt(child) == key.entry && (!found.isValid() || std::ranges::count(keysAt(child), key) > 0)) {
            found = child;
            row = -1;
        }
    }
    return found;
}

QVariant RunTreeModel::data(const QModelIndex& index, int role) const
{
    const QVariant value = QStandardItemModel::data(index, role);
    return role == Qt::DisplayRole ? value.toString() + QStandardItemModel::data(index, SuffixRole).toString() : value;
}

bool RunTreeModel::setData(const QModelIndex& index, const QVariant& value, int role)
{
    const auto keys = keysAt(index);
    const std::string name = value.toString().trimmed().toStdString();
    if (role != Qt::CheckStateRole && (role != Qt::EditRole || name.empty()))
        return false;
    if (role == Qt::EditRole && !index.parent().isValid()) {
        const int id = entryAt(index);
        if (m_store.workspace().find(id)->title == name)
            return true;
        // Against ranks, several runs can be the points of one curve, which another name for one of them would split.
        auto curves = drawnCurves(m_store.presentation());
        std::erase_if(curves, [&](const DrawnCurve& curve) {
            const auto own = std::ranges::count(curve.keys, id, &SeriesKey::entry);
            return own == 0 || own == std::ssize(curve.keys);
        });
        m_store.edit([&](Workspace& workspace) {
            workspace.find(id)->rename(name);
            if (curves.size() == 1)
                rename(workspace, curves.front(), name);
        });
        return true;
    }
    m_store.edit([&](Workspace& workspace) {
        if (role == Qt::EditRole) {
            workspace.stateOf(keys.front())->name = name;
            return;
        }
        for (const SeriesKey& key : keys)
            workspace.show(key, value.toInt() == Qt::Checked);
        if (value.toInt() == Qt::Checked && !keys.empty())
            workspace.current = keys.front();
    });
    return true;
}

void RunTreeModel::addSeriesRows(QStandardItem& row, const Entry& entry)
{
    const auto& all = entry.analysed->run.series;
    row.removeRows(0, row.rowCount());
    row.setData(static_cast<qulonglong>(all.size()), SeriesCountRole);
    row.setData(all.size() == 1 ? QVariant(qulonglong{0}) : QVariant(), SeriesRole);
    if (all.size() == 1)
        return;
    std::map<std::string, std::vector<std::size_t>> kinds;
    for (std::size_t index = 0; index < all.size(); ++index)
        kinds[all.size() > mostUngrouped ? listGroupOf(all[index]) : ""].push_back(index);
    for (auto& [kind, indices] : kinds) {
        QStandardItem* parent = &row;
        if (kinds.size() > 1) {
            parent = newItem(entry.id);
            row.appendRow(parent);
            parent->setEditable(false);
            parent->setData(qt(kind), NameRole);
            std::ranges::stable_sort(indices, {}, [&](std::size_t index) { return all[index].ranks; });
        }
        for (const std::size_t index : indices)
            parent->appendRow(newItem(entry.id, index));
    }
}

void RunTreeModel::refreshRow(QStandardItem& row, const Entry& entry, const QString& above)
{
    const Workspace& workspace = m_store.workspace();
    const auto keys = keysAt(row.index());
    const bool isSeries = row.data(SeriesRole).isValid();
    QString text = row.data(NameRole).toString();
    QStringList facts;
    if (row.parent() == nullptr) {
        text = qt(entry.title);
        facts = {qt(entry.analysed->run.source), qt(entry.analysed->run.tool),
                 qt(entry.group.empty() ? "" : "Group: " + entry.group), qt(entry.note)};
        facts << qt(joined(caveatsOf(entry), ", "));
    }
    QString suffix;
    if (isSeries) {
        const SeriesState& state = entry.series[keys.front().series];
        const Series& series = entry.analysed->run.series[keys.front().series];
        if (row.parent() != nullptr)
            text = qt(state.name.empty() ? series.name : state.name);
        facts << qt(series.name) << (series.ranks > 0 ? QString("%1 ranks").arg(series.ranks) : "")
              << qt(capitalised(describe(series.traits)));
        // The runs of one machine share its name, and differ in their rank counts.
        const bool sharesName = row.parent() == nullptr && entry.renamed && m_runsByTitle[entry.title] > 1;
        if ((sharesName || !workspace.view.againstRanksAt.empty()) && series.ranks > 0 && !text.contains("rank"))
            suffix = ", " + qt(counted(series.ranks, "rank", "ranks"));
    }
    row.setData(suffix, SuffixRole);
    if (isSeries && workspace.view.againstRanksAt.empty()) {
        const SeriesState& state = entry.series[keys.front().series];
        const Palette colours = Palette::of(QApplication::palette());
        const QString style = QString::asprintf("%d %d ", state.style.index, static_cast<int>(state.style.marker)) +
                              colours.colourOf(state.style).name();
        if (row.data(StyleRole) != style)
            row.setIcon(iconOf(state.style, colours));
        row.setData(style, StyleRole);
    } else {
        row.setData({}, Qt::DecorationRole);
        row.setData({}, StyleRole);
    }
    facts.removeAll("");
    QFont font;
    font.setBold(isSeries && keys.front() == workspace.baseline);
    font.setItalic(entry.live || !caveatsOf(entry).empty());
    const auto shown =
        std::ranges::count_if(keys, [&](const SeriesKey& key) { return entry.series[key.series].shown; });
    row.setText(text);
    row.setFont(font);
    row.setToolTip(plainTip(facts.join('\n')));
    const Qt::CheckState ticked = shown == std::ssize(keys) ? Qt::Checked : Qt::PartiallyChecked;
    row.setCheckState(shown == 0 ? Qt::Unchecked : ticked);
    if (!entry.analysed->run.dataSets.empty() && keys.empty())
        row.setData({}, Qt::CheckStateRole); // A data set shows while its run is the current one.
    row.setData(above + ' ' + text + ' ' + facts.join(' '), searchRole);
    for (int child = 0; child < row.rowCount(); ++child)
        refreshRow(*row.child(child), entry, row.data(searchRole).toString());
}

void RunTreeModel::refresh()
{
    const Workspace& workspace = m_store.workspace();
    m_runsByTitle.clear();
    for (const Entry& entry : workspace.entries)
        ++m_runsByTitle[entry.title];
    for (int row = rowCount() - 1; row >= 0; --row)
        if (workspace.find(entryAt(index(row, 0))) == nullptr)
            removeRow(row);
    for (int row = 0; row < std::ssize(workspace.entries); ++row) {
        const Entry& entry = workspace.entries[row];
        if (entryAt(index(row, 0)) != entry.id)
            insertRow(row, newItem(entry.id));
        if (item(row)->data(SeriesCountRole).toULongLong() != entry.series.size())
            addSeriesRows(*item(row), entry);
        refreshRow(*item(row), entry, {});
    }
}

} // namespace mpilens
