#include "ui/report/reportdialog.h"

#include "ui/parts/notice.h"
#include "ui/parts/plaintext.h"
#include "ui/parts/savedialog.h"
#include "ui/report/publish.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>
#include <QSettings>

namespace mpilens
{
namespace
{

enum Coverage { TickedRuns, AllRuns, NoRuns };

} // namespace

ReportDialog::ReportDialog(ReportRequest request, QWidget* parent)
    : QDialog(parent), m_request(std::move(request)), m_title(new QLineEdit), m_runs(new QComboBox),
      m_schedule(new QCheckBox("Include the s&chedule")),
      m_masks(new QCheckBox("&Mask names, and leave out free text")), m_notice(new Notice)
{
    setWindowTitle("Report");
    m_title->setObjectName("title");
    m_title->setPlaceholderText("MPI performance report");
    m_runs->setObjectName("coverage");
    const bool hasMaps = std::ranges::any_of(m_request.workspace.entries,
                                             [](const Entry& entry) { return !entry.analysed->run.dataSets.empty(); });
    m_runs->addItems({QString("The ticked curves (%1)").arg(m_request.workspace.shownKeys().size()) +
                          (hasMaps ? " and the maps of pairs" : ""),
                      QString("All open runs (%1)").arg(m_request.workspace.entries.size())});
    if (m_request.schedule.shown)
        m_runs->addItem("None");
    m_schedule->setObjectName("withSchedule");
    m_schedule->setChecked(m_request.schedule.shown != nullptr);
    m_masks->setObjectName("mask");
    m_masks->setChecked(QSettings().value("report/mask").toBool());
    m_masks->setToolTip(
        plainTip("Hosts, users, files and all words that mpilens does not know become aliases such as host1 and name2. "
                 "Logs, notes and messages are left out. The title stays as you type it, apart from known names."));
    QLabel* contents = plainLabel("One HTML or PDF file, with a figure for each benchmark, fits with their intervals, "
                                  "comparisons, findings, your "
                                  "notes, the environment, and the command that repeats each run.",
                                  "muted");
    contents->setWordWrap(true);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    buttons->addButton("&Save…", QDialogButtonBox::AcceptRole)->setObjectName("saveReport");
    auto* form = new QFormLayout(this);
    form->addRow(contents);
    form->addRow("&Title", m_title);
    form->addRow("&Runs", m_runs);
    form->addRow("", m_schedule);
    form->addRow("", m_masks);
    form->addRow(m_notice);
    form->addRow(buttons);
    form->setRowVisible(m_runs, !m_request.workspace.entries.empty());
    form->setRowVisible(m_schedule, m_schedule->isChecked() && !m_request.workspace.entries.empty());
    setMinimumWidth(480);
    connect(buttons, &QDialogButtonBox::accepted, this, &ReportDialog::write);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
}

void ReportDialog::write()
{
    const std::string path = askWhereToSave(this, "Save Report", "Web page (*.html);;PDF document (*.pdf)", "report");
    if (path.empty())
        return;
    ReportRequest request = m_request;
    request.title = m_title->text().trimmed().toStdString();
    request.masks = m_masks->isChecked();
    QSettings().setValue("report/mask", request.masks);
    if (m_runs->currentIndex() == AllRuns)
        request.workspace.showAll();
    else if (m_runs->currentIndex() == NoRuns)
        request.workspace = {};
    if (!m_schedule->isChecked())
        request.schedule = {};
    setEnabled(false);
    writeReportLater(this, request, path, [this, path](const std::string& problem) {
        setEnabled(true);
        if (!problem.empty()) {
            m_notice->say(sentence(problem));
            return;
        }
        emit written(qt(path));
        accept();
    });
}

} // namespace mpilens
