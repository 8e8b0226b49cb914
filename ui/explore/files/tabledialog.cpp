#include "ui/explore/files/tabledialog.h"

#include "core/analysis/curve.h"
#include "core/formats/open.h"
#include "ui/parts/plaintext.h"
#include "ui/parts/widgets.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QFileInfo>
#include <QHeaderView>
#include <QSpinBox>
#include <QTableWidget>

#include <algorithm>

namespace mpilens
{
namespace
{

constexpr std::size_t previewBytes = 256 * kibibyte;

QStringList unitsFor(ColumnRole role)
{
    if (role == ColumnRole::Size)
        return {"B", "KiB", "MiB", "GiB", "floats", "doubles", "log2"};
    if (role == ColumnRole::Bandwidth)
        return {"B/s", "kB/s", "MB/s", "MiB/s", "GB/s", "GiB/s", "Mbit/s", "Gbit/s"};
    const bool isTime = role == ColumnRole::Time || role == ColumnRole::Minimum || role == ColumnRole::Maximum;
    return isTime ? QStringList{"s", "ms", "us", "ns"} : QStringList();
}

QString pointText(const Summary& point)
{
    return qt(formatBytes(point.bytes)) + (point.time ? " takes " + qt(formatSeconds(*point.time)) : QString()) +
           (point.bandwidth && point.bytes > 0 ? " (" + qt(formatBandwidth(*point.bandwidth)) + ")" : QString());
}

/// The last sentence of a refusal concerns the command line's flags.
std::string withoutFlags(const std::string& problem)
{
    return problem.substr(0, problem.rfind(". ", problem.rfind(" --")));
}

QString introductionTo(const TableGuess& guess)
{
    if (guess.problem.empty())
        return "This file does not state the meaning of every column. Check each role and unit.";
    return QString("This table cannot be read as a curve yet: %1. To open it, give each column its role and unit. "
                   "Times are divided by a column with the role 'iterations'.")
        .arg(qt(withoutFlags(guess.problem)));
}

} // namespace

TableDialog::TableDialog(const std::string& path, const std::string& text, const ReadOptions& options, QWidget* parent)
    : QDialog(parent), m_path(path),
      m_start(text.size() > previewBytes ? text.substr(0, text.rfind('\n', previewBytes) + 1) : text),
      m_guess(guessTable(text, options).value()),
      m_roundTrip(named(new QCheckBox("The times are &round trips: halve them"), "roundTrip")),
      m_divisor(named(new QSpinBox, "divisor")), m_reading(named(wrappedLabel({}, "heading"), "reading"))
{
    setWindowTitle("Columns of " + QFileInfo(qt(path)).fileName());
    auto* table = new QTableWidget(static_cast<int>(m_guess.rows.size()) + 2, static_cast<int>(m_guess.columns.size()));
    table->setAccessibleName("Preview");
    table->setEditTriggers(QAbstractItemView::NoEditTriggers);
    table->setSelectionMode(QAbstractItemView::NoSelection);
    table->horizontalHeader()->setDefaultSectionSize(140);
    table->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 10);
    QStringList rowNames = {"Role", "Unit"};
    rowNames.resize(table->rowCount(), " ");
    table->setVerticalHeaderLabels(rowNames);
    for (int column = 0; column < table->columnCount(); ++column) {
        const TableColumn& guessed = m_guess.columns[column];
        const QString heading = guessed.heading.empty() ? QString("Column %1").arg(column + 1) : qt(guessed.heading);
        table->setHorizontalHeaderItem(column, new QTableWidgetItem(heading + (guessed.guessed ? "\n(a guess)" : "")));
        for (int row = 0; row < std::ssize(m_guess.rows); ++row)
            if (column < std::ssize(m_guess.rows[row]))
                table->setItem(row + 2, column, new QTableWidgetItem(qt(m_guess.rows[row][column])));

        table->setColumnHidden(
            column, guessed.heading.empty() &&
                        std::ranges::all_of(m_guess.rows, [&](const auto& row) { return row[column].empty(); }));
        auto* role = named(new QComboBox, QString("role%1").arg(column), "Role of " + heading);
        for (const auto& name : columnRoleNames)
            role->addItem(qt(name));
        role->setCurrentIndex(static_cast<int>(guessed.role));
        QComboBox* unit = m_units.emplace_back(new QComboBox);
        named(unit, QString("unit%1").arg(column), "Unit of " + heading);
        table->setCellWidget(0, column, role);
        table->setCellWidget(1, column, unit);
        offerUnits(column);
        connect(role, &QComboBox::activated, this, [this, column](int index) {
            TableColumn& chosen = m_guess.columns[column];
            const QStringList before = unitsFor(std::exchange(chosen.role, static_cast<ColumnRole>(index)));
            if (unitsFor(chosen.role) != before)
                chosen.unit = unitsFor(chosen.role).value(0).toStdString();
            offerUnits(column);
            showReading();
        });
        connect(unit, &QComboBox::textActivated, this, [this, column](const QString& name) {
            m_guess.columns[column].unit = name.toStdString();
            showReading();
        });
    }

    auto* buttons = newButtonBox(this, QDialogButtonBox::Open | QDialogButtonBox::Cancel);
    m_open = buttons->button(QDialogButtonBox::Open);
    m_roundTrip->setChecked(options.roundTrip);
    m_divisor->setRange(1, 1'000'000'000);
    m_divisor->setValue(static_cast<int>(std::clamp(m_guess.divisor, 1.0, 1e9)));
    m_divisor->setToolTip("If a column counts the operations, give that column the role 'iterations' instead.");
    auto* divisorLabel = new QLabel("O&perations in each time:");
    divisorLabel->setBuddy(m_divisor);
    QBoxLayout* corrections = newRow(nullptr, {{m_roundTrip, 1}, divisorLabel, m_divisor}, {});
    // Return must not turn a refused text into a curve.
    if (!m_guess.problem.empty())
        buttons->button(QDialogButtonBox::Cancel)->setDefault(true);
    newColumn(
        this,
        {named(wrappedLabel(introductionTo(m_guess)), "introduction"), {table, 1}, corrections, m_reading, buttons});
    connect(m_divisor, &QSpinBox::valueChanged, this, [this](int operations) {
        m_guess.divisor = operations;
        showReading();
    });
    connect(m_roundTrip, &QCheckBox::toggled, this, &TableDialog::showReading);
    resize(680, 460);
    showReading();
}

ReadOptions TableDialog::options() const
{
    ReadOptions chosen = m_guess.options();
    chosen.roundTrip = m_roundTrip->isChecked();
    return chosen;
}

void TableDialog::offerUnits(std::size_t column)
{
    QStringList units = unitsFor(m_guess.columns[column].role);
    const QString unit = qt(m_guess.columns[column].unit);
    if (!units.isEmpty() && !unit.isEmpty() && !units.contains(unit))
        units.prepend(unit);
    m_units[column]->clear();
    m_units[column]->setPlaceholderText(units.isEmpty() ? "" : "Choose a unit");
    m_units[column]->addItems(units);
    m_units[column]->setCurrentIndex(static_cast<int>(units.indexOf(unit)));
    m_units[column]->setEnabled(!units.isEmpty());
}

void TableDialog::showReading()
{
    try {
        const Curve curve = summarise(readRun(m_start, m_path, options())).at(0);
        m_reading->setText(
            QString("Read like this, %1, and %2.").arg(pointText(curve.points.at(0)), pointText(curve.points.back())));
        m_open->setEnabled(true);
    } catch (const std::exception& error) {
        std::string cause = withoutFlags(error.what());
        cause.erase(0, cause.starts_with(m_path + ": ") ? m_path.size() + 2 : 0);
        m_reading->setText(cause == withoutFlags(m_guess.problem) ? QString() : sentence(cause));
        m_open->setEnabled(false);
    }
}

} // namespace mpilens
