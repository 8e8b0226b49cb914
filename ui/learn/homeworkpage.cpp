#include "ui/learn/homeworkpage.h"

#include "core/formats/outputcheck.h"
#include "core/formats/writefile.h"
#include "core/lessons/extraction.h"
#include "core/lessons/studentcopy.h"
#include "core/view/learn/markstext.h"
#include "ui/learn/library.h"
#include "ui/learn/submissionview.h"
#include "ui/parts/notice.h"
#include "ui/parts/plaintext.h"
#include "ui/parts/savedialog.h"
#include "ui/parts/texttableview.h"
#include "ui/parts/widgets.h"

#include <QComboBox>
#include <QFileDialog>
#include <QGridLayout>
#include <QProgressBar>

namespace mpilens::learn
{

HomeworkPage::HomeworkPage()
    : m_lesson(named(new QComboBox, "homeworkLesson", "Lesson", "Your copy of the lesson, with its answers")),
      m_bar(new QProgressBar), m_notice(new Notice("homeworkNotice")), m_summary(named(wrappedLabel(), "marksSummary")),
      m_table(new TextTableView("Marks")), m_submission(new SubmissionView)
{
    setBackgroundRole(QPalette::Base);
    setAutoFillBackground(true);
    m_lesson->addItem("The one that most files are for");
    m_lesson->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_lesson->setMinimumContentsLength(32);
    m_bar->setTextVisible(false);
    m_bar->setAccessibleName("Progress");
    m_summary->setAlignment(Qt::AlignTop);
    auto* panes = addPanes(new QSplitter(Qt::Vertical), {m_table, m_submission}, {4200, 5800});
    panes->setChildrenCollapsible(false);
    newColumn(this, {makeControls(), m_bar, m_notice, m_summary, {panes, 1}}, {20, 14, 12, 8}, 8);

    // The files of a folder that is dropped on the window arrive one by one.
    m_startTimer.setSingleShot(true);
    m_startTimer.setInterval(50);
    m_progressTimer.setInterval(100);
    connect(&m_startTimer, &QTimer::timeout, this, &HomeworkPage::mark);
    connect(&m_progressTimer, &QTimer::timeout, this,
            [this] { m_bar->setValue(static_cast<int>(100 * m_share->load())); });
    connect(m_lesson, &QComboBox::currentIndexChanged, this, &HomeworkPage::mark);
    connect(m_table->selectionModel(), &QItemSelectionModel::currentRowChanged, this, [this](const QModelIndex& row) {
        if (row.isValid())
            m_submission->showSubmission(m_marks, static_cast<std::size_t>(row.row()));
    });
    showMarks(nullptr);
}

QLayout* HomeworkPage::makeControls()
{
    const auto button = [this](const char* name, const char* caption, const char* tip, const auto& action,
                               const char* role = nullptr) {
        QPushButton* made = newButton(name, caption, tip, role);
        connect(made, &QPushButton::clicked, this, action);
        return made;
    };
    auto* browse = button("browseLesson", "Browse…", "Choose a lesson file", &HomeworkPage::browseForLesson);
    m_needingLesson = {button("saveLecturerCopy", "Save a copy to edit…",
                              "Save the whole lesson as a text file, to change its questions",
                              [this] { saveCopy(false); }),
                       button("saveStudentCopy", "Save the students' copy…",
                              "Save the lesson without its answers and solutions", [this] { saveCopy(true); })};
    auto* open = button("openSubmissions", "Open folder…", "Mark the files that students handed in",
                        &HomeworkPage::openFolder, "primary");
    m_again = button("markAgain", "", "", [this] {
        if (m_task == nullptr)
            return mark();
        std::exchange(m_task, nullptr)->cancel();
        updateControls();
    });
    m_needingMarks = {
        button("saveMarks", "Save as CSV…", "Save the marks and all answers for a spreadsheet", &HomeworkPage::saveCsv),
        button("extractSubmissions", "Save runs and plots…",
               "Save each student's runs and plots in a folder of their own", &HomeworkPage::extract)};
    auto* grid = newLayout<QGridLayout>(nullptr, {}, 6);
    grid->addWidget(plainLabel("Homework", "headline"), 0, 0, 1, 2);
    int line = 0;
    for (const auto& [name, row] : {std::pair{"Lesson", newRow(nullptr, {m_lesson, browse})},
                                    {"Set", newRow(nullptr, {m_needingLesson[0], m_needingLesson[1]})},
                                    {"Mark", newRow(nullptr, {open, m_again, m_needingMarks[0], m_needingMarks[1]})}}) {
        row->setSpacing(8);
        row->addStretch();
        grid->addWidget(plainLabel(name, "step"), ++line, 0);
        grid->addLayout(row, line, 1);
    }
    grid->setColumnStretch(1, 1);
    grid->setHorizontalSpacing(12);
    return grid;
}

void HomeworkPage::offerLesson(const QString& title, const QString& source)
{
    if (m_lesson->findData(source) < 0)
        m_lesson->addItem(title, source);
    m_lesson->setItemText(m_lesson->findData(source), title);
    m_lesson->setItemData(m_lesson->findData(source), plainTip(source.startsWith(":/") ? "Built in" : source),
                          Qt::ToolTipRole);
}

std::string HomeworkPage::chosenLesson() const
{
    return m_lesson->currentData().toString().toStdString();
}

void HomeworkPage::browseForLesson()
{
    const QString path = QFileDialog::getOpenFileName(this, "Choose Lesson", {}, "Lessons (*.lesson);;All files (*)");
    if (path.isEmpty())
        return;
    m_notice->attempt([&] {
        offerLesson(qt(lessonLibrary().open(path.toStdString()).title) + " (" + QFileInfo(path).fileName() + ")", path);
        m_lesson->setCurrentIndex(m_lesson->findData(path));
    });
}

void HomeworkPage::saveCopy(bool forStudents)
{
    const QString stem = QFileInfo(qt(chosenLesson())).completeBaseName();
    const std::string path =
        askWhereToSave(this, forStudents ? "Save the Students' Copy" : "Save a Copy to Edit", "Lessons (*.lesson)",
                       stem + (forStudents ? "-students.lesson" : "-edited.lesson"));
    if (path.empty())
        return;
    m_notice->attempt([&] {
        std::string notes = "Edit it in a text editor, and then choose it with Browse.";
        if (forStudents)
            notes = joined(lessons::saveStudentCopy(lessonLibrary(), chosenLesson(), path), " ");
        else
            lessons::saveLecturerCopy(lessonLibrary(), chosenLesson(), path);
        m_notice->say(qt("Wrote " + path + ". " + notes));
    });
}

void HomeworkPage::openFolder()
{
    if (const QString folder = QFileDialog::getExistingDirectory(this, "Open the Folder of Submissions");
        !folder.isEmpty()) {
        m_paths = {folder.toStdString()};
        mark();
    }
}

void HomeworkPage::addSubmission(const QString& path)
{
    std::erase_if(m_paths, [&](const std::string& shown) { return qt(shown) == path || QFileInfo(qt(shown)).isDir(); });
    m_paths.push_back(path.toStdString());
    m_startTimer.start();
}

void HomeworkPage::mark()
{
    if (m_task != nullptr)
        std::exchange(m_task, nullptr)->cancel();
    m_notice->hide();
    if (!m_paths.empty()) {
        m_share = std::make_shared<std::atomic<double>>(0);
        const auto work = [paths = m_paths, lesson = chosenLesson(), share = m_share] {
            return std::make_shared<const lessons::Marks>(
                lessons::markSubmissions(lessonLibrary(), lesson, lessons::submissionFiles(paths, {&lesson, 1}),
                                         [share](double done) { *share = done; }));
        };
        m_task = inBackground(
            this, work,
            [this](std::shared_ptr<const lessons::Marks> marks) {
                m_task = nullptr;
                showMarks(std::move(marks));
            },
            [this](const std::string& problem) {
                m_task = nullptr;
                m_notice->say(sentence(problem));
                updateControls();
            });
    }
    showMarks(nullptr);
}

void HomeworkPage::showMarks(std::shared_ptr<const lessons::Marks> marks)
{
    m_marks = std::move(marks);
    m_table->setTable({});
    m_submission->setVisible(m_marks != nullptr);
    if (m_marks) {
        m_summary->setText(qt(marksSummary(*m_marks)) +
                           (m_marks->lesson ? "" : " Choose your copy of the lesson above."));
        m_table->setTable(marksTable(*m_marks), 4);
        m_table->selectRow(0);
    } else {
        m_summary->setText(
            m_paths.empty()
                ? "To set homework, choose a lesson and save the students' copy, which holds no answers. "
                  "Each student opens it and saves one file with Hand in. To mark, open the folder of those files. "
                  "Each answer is checked against that student's own runs."
                : "");
    }
    updateControls();
}

void HomeworkPage::saveCsv()
{
    const auto marks = m_marks;
    const std::string path = askWhereToSave(this, "Save Marks", "CSV (*.csv)", "marks.csv");
    if (path.empty())
        return;
    m_notice->attempt([&] {
        std::vector inputs = {marks->lesson ? marks->lesson->source : ""};
        if (extensionOf(path) != ".csv")
            std::ranges::transform(marks->submissions, std::back_inserter(inputs), &lessons::MarkedSubmission::path);
        requireOutputIsNoInput(path, inputs);
        writeFile(path, marksCsv(*marks));
        m_notice->tellOfFile(qt(path));
    });
}

void HomeworkPage::extract()
{
    const auto marks = m_marks;
    const QString folder = QFileDialog::getExistingDirectory(this, "Choose a Folder for the Runs and Plots");
    if (folder.isEmpty())
        return;
    inBackground(
        this, [marks, folder] { return lessons::extractSubmissions(*marks, folder.toStdString()); },
        [this, folder](std::size_t /*count*/) { m_notice->tellOfFile(folder); },
        [this](const std::string& problem) { m_notice->say(sentence(problem)); });
}

void HomeworkPage::updateControls()
{
    const bool marking = m_task != nullptr;
    for (QPushButton* button : std::as_const(m_needingLesson))
        button->setEnabled(!chosenLesson().empty());
    for (QPushButton* button : std::as_const(m_needingMarks))
        button->setEnabled(m_marks != nullptr);
    m_again->setText(marking ? "Cancel" : "Mark again");
    m_again->setToolTip(marking ? "Stop marking" : "Read the lesson and the files again");
    m_again->setEnabled(!m_paths.empty());
    m_bar->setVisible(marking);
    if (marking)
        m_progressTimer.start();
    else
        m_progressTimer.stop();
}

} // namespace mpilens::learn
