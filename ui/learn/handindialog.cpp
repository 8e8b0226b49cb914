#include "ui/learn/handindialog.h"

#include "core/base/dates.h"
#include "core/base/error.h"
#include "core/formats/writefile.h"
#include "core/lessons/extraction.h"
#include "core/lessons/mark.h"
#include "ui/learn/lessonsession.h"
#include "ui/parts/notice.h"
#include "ui/parts/plaintext.h"
#include "ui/parts/savedialog.h"
#include "ui/parts/widgets.h"

#include <QFormLayout>
#include <QLineEdit>
#include <QSettings>

namespace mpilens::learn
{
namespace
{

/// What the student may want to put right first.
QStringList gapsOf(const LessonSession& session)
{
    QStringList gaps;
    for (const lessons::AskedQuestion& question : session.questions()) {
        const std::string text = session.progress().answerTo(question).text;
        if (trimmed(text).empty())
            gaps << QString("Question %1 has no answer.").arg(question.number);
        else if (const std::string problem = problemOf([&] { lessons::mark(question, text); }); !problem.empty())
            gaps << qt(fmt::format("The answer to question {} cannot be read: {}", question.number, problem));
    }
    for (const std::string& caution : session.outcome()->lessonText->cautions)
        gaps << qt(caution);
    return gaps;
}

} // namespace

HandInDialog::HandInDialog(const LessonSession& session, std::vector<lessons::SavedPlot> plots, QWidget* parent)
    : QDialog(parent), m_submission(lessons::handedIn(session.progress(), session.questions())),
      m_name(named(new QLineEdit(QSettings().value("studentName").toString()), "studentName", "Name")),
      m_id(named(new QLineEdit(QSettings().value("studentId").toString()), "studentId", "Student ID")),
      m_notice(new Notice("handInNotice"))
{
    constexpr int longestName = 100;
    m_submission.lessonTitle = session.lesson().title;
    m_submission.plots = std::move(plots);
    setWindowTitle("Hand In");
    setMinimumWidth(28 * fontMetrics().height());
    m_name->setMaxLength(longestName);
    m_id->setMaxLength(longestName);
    m_id->setPlaceholderText("optional");
    auto* form = new QFormLayout;
    form->addRow("Name", m_name);
    form->addRow("Student ID", m_id);
    auto* buttons = newButtonBox(this, QDialogButtonBox::Cancel);
    QPushButton* confirm = newButton("saveSubmission", "Save…", {}, "primary");
    buttons->addButton(confirm, QDialogButtonBox::ActionRole);
    confirm->setDefault(true);
    QLabel* about =
        wrappedLabel("This saves one file with your answers, your plots and the runs behind them. The runs "
                     "name your machine and its MPI library. Nothing is sent: give the file to your lecturer.");
    newColumn(this, {about, form, m_notice, buttons})->setSizeConstraint(QLayout::SetMinimumSize);
    about->setMinimumWidth(minimumWidth());
    m_notice->say(gapsOf(session).join('\n'));
    connect(confirm, &QPushButton::clicked, this, &HandInDialog::save);
}

void HandInDialog::save()
{
    m_submission.name = m_name->text().simplified().toStdString();
    m_submission.studentId = m_id->text().simplified().toStdString();
    if (m_submission.name.empty()) {
        m_notice->say("Type your name, so that your lecturer knows whose file it is.");
        m_name->setFocus();
        return;
    }
    QSettings().setValue("studentName", qt(m_submission.name));
    QSettings().setValue("studentId", qt(m_submission.studentId));
    const std::string path = askWhereToSave(
        this, "Hand In", qt("mpilens homework (*" + lessons::submissionExtension + ")"),
        qt(lessons::fileNameFrom(m_submission.name + ' ' + m_submission.lessonTitle) + lessons::submissionExtension));
    m_submission.saved = isoTime(std::time(nullptr));
    if (path.empty() || !m_notice->attempt([&] { writeFile(path, lessons::submissionText(m_submission)); }))
        return;
    emit saved(qt(path));
    accept();
}

} // namespace mpilens::learn
