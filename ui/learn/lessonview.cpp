#include "ui/learn/lessonview.h"

#include "ui/learn/experimentpane.h"
#include "ui/learn/lessontextpane.h"

namespace mpilens::learn
{

LessonView::LessonView(const lessons::Lesson& lesson, QWidget* parent)
    : QSplitter(parent), m_session(lesson), m_textPane(new LessonTextPane(m_session)),
      m_experimentPane(new ExperimentPane(m_session))
{
    m_experimentPane->setBackgroundRole(QPalette::Base);
    m_experimentPane->setAutoFillBackground(true);
    m_textPane->setMinimumWidth(300);
    addWidget(m_textPane);
    addWidget(m_experimentPane);
    setHandleWidth(1);
    setChildrenCollapsible(false);
    setSizes({3900, 6100});
    connect(m_textPane, &LessonTextPane::predicted, m_experimentPane, &ExperimentPane::unlock);
}

} // namespace mpilens::learn
