#include "ui/explore/runs/historydialog.h"

#include "core/base/cancellation.h"
#include "core/launch/backgroundtask.h"
#include "ui/parts/plaintext.h"
#include "ui/parts/texttableview.h"
#include "ui/parts/widgets.h"

#include <QDialogButtonBox>
#include <QHeaderView>
#include <QLineEdit>
#include <QPushButton>

namespace mpilens
{

HistoryDialog::HistoryDialog(QWidget* parent)
    : QDialog(parent), m_search(named(new QLineEdit, "search", "Search")), m_table(new TextTableView("Past runs")),
      m_count(plainLabel("Reading…", "muted"))
{
    setWindowTitle("History");
    m_search->setPlaceholderText("Search by benchmark, option, host, MPI version, date or file name");
    m_search->setClearButtonEnabled(true);
    m_table->setFrameShape(QFrame::StyledPanel);
    m_table->horizontalHeader()->setMaximumSectionSize(380);
    auto* buttons = newButtonBox(this, QDialogButtonBox::Close);
    QPushButton* repeat =
        named(buttons->addButton("&Run Again with Changes", QDialogButtonBox::ActionRole), "repeatPast");
    QPushButton* open = named(buttons->addButton("&Open", QDialogButtonBox::AcceptRole), "openPast");
    open->setDefault(true);
    newColumn(this, {m_search, {m_table, 1}, newRow(nullptr, {{m_count, 1}, buttons})});
    resize(1040, 480);

    const auto enable = [=, this] {
        open->setEnabled(!chosenPaths().isEmpty());
        repeat->setEnabled(chosenPaths().size() == 1);
    };
    enable();
    connect(m_table->selectionModel(), &QItemSelectionModel::selectionChanged, this, enable);
    connect(m_table->model(), &QAbstractItemModel::modelReset, this, enable);
    connect(m_search, &QLineEdit::textChanged, this, &HistoryDialog::showMatches);
    connect(m_table, &QTableView::doubleClicked, this, &QDialog::accept);
    connect(this, &QDialog::accepted, this, [this] { emit openWanted(chosenPaths()); });
    connect(repeat, &QPushButton::clicked, this, [this] {
        emit repeatWanted(chosenPaths().front());
        reject();
    });
    inBackground(
        this, [] { return std::make_shared<HistoryIndex>(); },
        [this](const std::shared_ptr<HistoryIndex>& index) { readFrom(index, 0); },
        std::bind_front(&HistoryDialog::showProblem, this));
}

void HistoryDialog::readFrom(const std::shared_ptr<HistoryIndex>& index, std::size_t first)
{
    // Batches double, so that showing them all costs no more than showing the last.
    const std::size_t end = std::min(2 * first + 20, index->files().size());
    const auto read = [=] {
        std::vector<PastRun> runs;
        for (std::size_t next = first; next < end && !currentStopToken.stop_requested(); ++next)
            if (const PastRun& run = index->at(index->files()[next]); !run.cells.empty())
                runs.push_back(run);
        index->save();
        return runs;
    };
    inBackground(
        this, read,
        [=, this](const std::vector<PastRun>& runs) {
            m_runs.insert(m_runs.end(), runs.begin(), runs.end());
            m_settled = end == index->files().size();
            showMatches();
            if (!m_settled)
                readFrom(index, end);
        },
        std::bind_front(&HistoryDialog::showProblem, this));
}

void HistoryDialog::showProblem(const std::string& problem)
{
    m_settled = true;
    m_count->setText(sentence(problem));
}

void HistoryDialog::showMatches()
{
    const QStringList chosen = chosenPaths();
    const std::string words = m_search->text().toStdString();
    TextTable table = {pastRunHeadings};
    m_listed.clear();
    for (const PastRun& run : m_runs) {
        if (run.matches(words)) {
            table.push_back(run.cells);
            m_listed << qt(run.path);
        }
    }
    m_table->setTable(std::move(table), pastRunTextColumns);
    for (const QString& path : chosen)
        m_table->selectionModel()->select(m_table->model()->index(static_cast<int>(m_listed.indexOf(path)), 0),
                                          QItemSelectionModel::Select | QItemSelectionModel::Rows);
    if (chosenPaths().isEmpty())
        m_table->selectRow(0);
    if (m_runs.empty() || !m_settled)
        m_count->setText(m_settled ? "Every run that you make is listed here." : "Reading…");
    else
        m_count->setText(QString("%1 of %2 runs").arg(m_listed.size()).arg(m_runs.size()));
}

QStringList HistoryDialog::chosenPaths() const
{
    QStringList paths;
    for (const QModelIndex& index : m_table->selectionModel()->selectedRows())
        paths << m_listed.value(index.row());
    return paths;
}

} // namespace mpilens
