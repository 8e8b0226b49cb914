// Asks for the student's name, says what is still unanswered, and saves the file that is handed in.
#pragma once

#include "core/lessons/submission.h"

#include <QDialog>

class QLineEdit;

namespace mpilens
{
class Notice;
}

namespace mpilens::learn
{

class LessonSession;

class HandInDialog : public QDialog
{
    Q_OBJECT

public:
    HandInDialog(const LessonSession& session, std::vector<lessons::SavedPlot> plots, QWidget* parent);

signals:
    void saved(const QString& path);

private:
    void save();

    lessons::Submission m_submission;
    QLineEdit* m_name;
    QLineEdit* m_id;
    Notice* m_notice;
};

} // namespace mpilens::learn
