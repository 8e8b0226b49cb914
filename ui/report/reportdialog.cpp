#include "ui/report/reportdialog.h"

#include "ui/parts/notice.h"
#include "ui/parts/plaintext.h"
#include "ui/parts/savedialog.h"
#include "ui/parts/widgets.h"
#include "ui/report/publish.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QSettings>

namespace mpilens
{
namespace
{

enum Coverage { TickedRuns, AllRuns, NoRuns };

} // namespace

std::string askAndWriteReport(const ReportRequest& whole, QWidget* parent)
{
    std::string path;
    QDialog dialog(parent);
    dialog.setWindowTitle("Report");
    dialog.setMinimumWidth(480);
    auto* title = named(new QLineEdit, "title");
    title->setPlaceholderText("MPI performance report");
    const auto& entries = whole.workspace.entries;
    const bool hasMaps =
        std::ranges::any_of(entries, [](const Entry& entry) { return !entry.analysed->run.dataSets.empty(); });
    auto* runs = named(new QComboBox, "coverage");
    runs->addItem(QString("The ticked curves (%1)").arg(whole.workspace.shownKeys().size()) +
                  (hasMaps ? " and any map of pairs or timeline" : ""));
    runs->addItem(QString("All open runs (%1)").arg(entries.size()));
    if (!whole.schedule.isEmpty())
        runs->addItem("None");
    auto* withSchedule =
        named(new QCheckBox(whole.schedule.shown ? "Include the s&chedule" : "Include the re&cording"), "withSchedule");
    withSchedule->setChecked(!whole.schedule.isEmpty());
    auto* masks = named(new QCheckBox("&Mask names, and leave out free text"), "mask");
    masks->setChecked(QSettings().value("report/mask").toBool());
    masks->setToolTip(
        plainTip("Hosts, users, files and all words that mpilens does not know become aliases such as host1 and name2. "
                 "Logs, notes and messages are left out. The title stays as you type it, apart from known names."));
    auto* notice = new Notice;
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    buttons->addButton("&Save…", QDialogButtonBox::AcceptRole)->setObjectName("saveReport");

    auto* form = new QFormLayout(&dialog);
    form->addRow(
        wrappedLabel("One HTML or PDF file, with a figure for each benchmark, fits with their intervals, "
                     "comparisons, findings, your notes, the environment, and the command that repeats each run.",
                     "muted"));
    form->addRow("&Title", title);
    form->addRow("&Runs", runs);
    form->addRow("", withSchedule);
    form->addRow("", masks);
    form->addRow(notice);
    form->addRow(buttons);
    form->setRowVisible(runs, !entries.empty());
    form->setRowVisible(withSchedule, withSchedule->isChecked() && !entries.empty());

    QObject::connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
    QObject::connect(buttons, &QDialogButtonBox::accepted, &dialog, [&] {
        path = askWhereToSave(&dialog, "Save Report", "Web page (*.html);;PDF document (*.pdf)", "report");
        if (path.empty())
            return;
        ReportRequest request = whole;
        request.title = title->text().trimmed().toStdString();
        request.masks = masks->isChecked();
        QSettings().setValue("report/mask", request.masks);
        if (runs->currentIndex() == AllRuns)
            request.workspace.showAll();
        else if (runs->currentIndex() == NoRuns)
            request.workspace = {};
        if (!withSchedule->isChecked())
            request.schedule = {};

        dialog.setEnabled(false);
        writeReportLater(&dialog, request, path, [&](const std::string& problem) {
            dialog.setEnabled(true);
            if (problem.empty())
                dialog.accept();
            else
                notice->say(sentence(problem));
        });
    });
    return dialog.exec() == QDialog::Accepted ? path : "";
}

} // namespace mpilens
