#include "ui/window/quitquestions.h"

#include "ui/explore/explorepage.h"
#include "ui/learn/learnpage.h"
#include "ui/parts/widgets.h"
#include "ui/schedule/schedulepage.h"
#include "ui/window/mainwindow.h"
#include "ui/window/workspacedocument.h"

#include <QMessageBox>

namespace mpilens
{

QuitQuestions::QuitQuestions(MainWindow& window) : QObject(&window), m_window(window) {}

bool QuitQuestions::askNext()
{
    const Answered answered = std::exchange(m_answered, Answered::Nothing);
    if (answered < Answered::Measurement && closingStopsMeasurement()) {
        askAboutMeasurement();
        return true;
    }
    if (answered < Answered::Changes && m_window.document().hasUnsavedChanges()) {
        m_window.document().askAboutChanges("mpilens closes", [this] { closeAfter(Answered::Changes); });
        return true;
    }
    return false;
}

bool QuitQuestions::closingStopsMeasurement() const
{
    // A Slurm job goes on without the window, but the runs that are queued behind it do not.
    const RunController& queue = m_window.explore().queue();
    schedule::SchedulePage& schedulePage = m_window.schedulePage();
    return (queue.running() && !queue.followsBatchJob()) || queue.waiting() > 0 || schedulePage.runs().running() ||
           schedulePage.program().running() || m_window.learnPage().isMeasuring();
}

void QuitQuestions::askAboutMeasurement()
{
    auto* box = named(new QMessageBox(QMessageBox::Warning, "Unfinished Measurement",
                                      "A measurement has not finished. If you quit now, it stays incomplete.",
                                      QMessageBox::Yes | QMessageBox::Cancel, &m_window),
                      "unfinishedMeasurement");
    if (m_window.schedulePage().program().running())
        box->setInformativeText(
            "If the recorded program is a Slurm job, it keeps running. The recording's log says how "
            "to collect its results.");
    box->button(QMessageBox::Yes)->setText("Stop and &Quit");
    box->setDefaultButton(QMessageBox::Cancel);
    box->setAttribute(Qt::WA_DeleteOnClose);
    connect(
        box, &QDialog::finished, this,
        [this](int answer) {
            if (answer == QMessageBox::Yes)
                closeAfter(Answered::Measurement);
        },
        Qt::QueuedConnection);
    box->open();
}

void QuitQuestions::closeAfter(Answered answered)
{
    m_answered = answered;
    m_window.close();
}

} // namespace mpilens
