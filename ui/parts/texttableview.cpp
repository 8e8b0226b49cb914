#include "ui/parts/texttableview.h"

#include "core/view/text/glossary.h"
#include "core/view/text/spreadsheet.h"
#include "ui/parts/plaintext.h"

#include <QAction>
#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>
#include <QKeyEvent>
#include <QRegularExpression>
#include <QScrollBar>

namespace mpilens
{
namespace
{

/// A spreadsheet would run a cell that begins like a formula; a signed number is safe.
QString inertCell(const std::string& cell)
{
    static const QRegularExpression formula(R"(^(?:[=@"]|[+-](?!$|[\d.,]+(?:e[+-]\d+|[ %]?[\w/µ]*)$)))");
    const QString text = qt(cell).simplified();
    return formula.match(text).hasMatch() ? '\'' + text : text;
}

} // namespace

void copyTables(const std::vector<TextTable>& tables)
{
    // A spreadsheet reads pasted numbers by the user's locale.
    const char decimalMark = QLocale::system().decimalPoint() == "," ? ',' : '.';
    QString text;
    for (const TextTable& table : tables) {
        text += text.isEmpty() ? "" : "\n";
        for (const auto& row : withPlainNumbers(table, decimalMark)) {
            QStringList cells;
            for (const auto& cell : row)
                cells << inertCell(cell);
            text += cells.join('\t') + '\n';
        }
    }
    QGuiApplication::clipboard()->setText(text);
}

void TextTableModel::setTable(TextTable table, int leftColumns)
{
    beginResetModel();
    m_table = std::move(table);
    m_leftColumns = leftColumns;
    endResetModel();
}

int TextTableModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() || m_table.empty() ? 0 : static_cast<int>(m_table.size()) - 1;
}

int TextTableModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() || m_table.empty() ? 0 : static_cast<int>(m_table.front().size());
}

QVariant TextTableModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid() || index.column() >= std::ssize(m_table[index.row() + 1]))
        return {};
    const QString cell = qt(m_table[index.row() + 1][index.column()]);
    if (role == Qt::TextAlignmentRole)
        return headerData(index.column(), Qt::Horizontal, role);
    if (role == Qt::ToolTipRole && cell.size() > 40)
        return plainTip(cell);
    return role == Qt::DisplayRole ? cell : QVariant();
}

QVariant TextTableModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal || section < 0 || section >= columnCount())
        return {};
    if (role == Qt::TextAlignmentRole)
        return static_cast<int>(Qt::AlignVCenter | (section < m_leftColumns ? Qt::AlignLeft : Qt::AlignRight));
    if (role == Qt::ToolTipRole)
        return plainTip(qt(definitionOf(m_table.front()[section])));
    return role == Qt::DisplayRole ? qt(m_table.front()[section]) : QVariant();
}

TextTableView::TextTableView(const QString& name)
{
    setModel(&m_model);
    setObjectName(name);
    setAccessibleName(name);
    setSelectionBehavior(SelectRows);
    setHorizontalScrollMode(ScrollPerPixel);
    setAlternatingRowColors(true);
    setShowGrid(false);
    setWordWrap(false);
    setTabKeyNavigation(false);
    setFrameShape(NoFrame);
    verticalHeader()->hide();
    verticalHeader()->setMinimumSectionSize(1);
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 5);
    horizontalHeader()->setHighlightSections(false);
    horizontalHeader()->setResizeContentsPrecision(80);
    horizontalHeader()->setMaximumSectionSize(700);
    setContextMenuPolicy(Qt::ActionsContextMenu);
    addAction("Copy", this, &TextTableView::copy);
}

void TextTableView::setTable(TextTable table, int leftColumns)
{
    if (table == m_model.table())
        return;
    const int scrolled = verticalScrollBar()->value();
    m_model.setTable(std::move(table), leftColumns);
    resizeColumnsToContents();
    for (int column = 0; column < m_model.columnCount(); ++column)
        setColumnWidth(column, columnWidth(column) + 10);
    verticalScrollBar()->setValue(scrolled);
}

void TextTableView::copy() const
{
    TextTable rows;
    for (int row = 0; row < std::ssize(table()); ++row)
        if (row == 0 || !selectionModel()->hasSelection() || selectionModel()->isRowSelected(row - 1))
            rows.push_back(table()[row]);
    copyTables({rows});
}

void TextTableView::keyPressEvent(QKeyEvent* event)
{
    if (event->matches(QKeySequence::Copy))
        copy();
    else
        QTableView::keyPressEvent(event);
}

} // namespace mpilens
