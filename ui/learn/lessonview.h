// One lesson: its text beside its experiment.
#pragma once

#include "ui/learn/lessonsession.h"

#include <QSplitter>

namespace mpilens::learn
{

class ExperimentPane;
class LessonTextPane;

class LessonView : public QSplitter
{
    Q_OBJECT

public:
    explicit LessonView(const lessons::Lesson& lesson);

    LessonSession& session() { return m_session; }
    LessonTextPane& textPane() const { return *m_textPane; }
    ExperimentPane& experimentPane() const { return *m_experimentPane; }

private:
    LessonSession m_session;
    LessonTextPane* m_textPane;
    ExperimentPane* m_experimentPane;
};

} // namespace mpilens::learn
