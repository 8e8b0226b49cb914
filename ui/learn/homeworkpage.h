// The lecturer's page: makes the students' copy of a lesson, and marks the files that they hand in.
#pragma once

#include "core/launch/backgroundtask.h"
#include "core/lessons/marks.h"

#include <QPointer>
#include <QTimer>
#include <QWidget>

#include <atomic>

class QComboBox;
class QLabel;
class QProgressBar;
class QPushButton;

namespace mpilens
{
class Notice;
class TextTableView;
} // namespace mpilens

namespace mpilens::learn
{

class SubmissionView;

class HomeworkPage : public QWidget
{
    Q_OBJECT

public:
    HomeworkPage();

    /// Adds a lesson to those that can be chosen, or renames it.
    void offerLesson(const QString& title, const QString& source);
    /// Marks this file together with those that are shown.
    void addSubmission(const QString& path);
    bool busy() const { return m_task != nullptr || m_startTimer.isActive(); }

private:
    QLayout* makeControls();
    std::string chosenLesson() const;
    void browseForLesson();
    void saveCopy(bool forStudents);
    void openFolder();
    void mark();
    void showMarks(std::shared_ptr<const lessons::Marks> marks);
    void saveCsv();
    void extract();
    void updateControls();

    std::vector<std::string> m_paths; ///< Files and folders.
    std::shared_ptr<const lessons::Marks> m_marks;
    QPointer<BackgroundTask> m_task;
    std::shared_ptr<std::atomic<double>> m_share; ///< Of the files, that the task has marked.
    QTimer m_startTimer;
    QTimer m_progressTimer;
    QComboBox* m_lesson;
    QList<QPushButton*> m_needingLesson;
    QList<QPushButton*> m_needingMarks;
    QPushButton* m_again = nullptr;
    QProgressBar* m_bar;
    Notice* m_notice;
    QLabel* m_summary;
    TextTableView* m_table;
    SubmissionView* m_submission;
};

} // namespace mpilens::learn
