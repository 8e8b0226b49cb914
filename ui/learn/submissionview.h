// One student's answers beside their plots.
#pragma once

#include "core/launch/backgroundtask.h"
#include "core/lessons/marks.h"

#include <QSplitter>

class QTabWidget;
class QTextBrowser;

namespace mpilens::learn
{

class SubmissionView : public QSplitter
{
    Q_OBJECT

public:
    SubmissionView();

    void showSubmission(const std::shared_ptr<const lessons::Marks>& marks, std::size_t index);

private:
    QTextBrowser* m_answers;
    QTabWidget* m_plots;
    LatestOnlyJob m_reading;
    int m_request = 0; ///< Counts the requests, so that one student's plots never stand beside another's answers.
};

} // namespace mpilens::learn
