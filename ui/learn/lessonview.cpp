#include "ui/learn/lessonview.h"

#include "ui/learn/bench.h"
#include "ui/learn/narrative.h"

namespace mpilens::learn
{

LessonView::LessonView(const lessons::Lesson& lesson, QWidget* parent)
    : QSplitter(parent), m_sitting(lesson), m_narrative(new Narrative(m_sitting)), m_bench(new Bench(m_sitting))
{
    m_bench->setBackgroundRole(QPalette::Base);
    m_bench->setAutoFillBackground(true);
    m_narrative->setMinimumWidth(300);
    addWidget(m_narrative);
    addWidget(m_bench);
    setHandleWidth(1);
    setChildrenCollapsible(false);
    setSizes({3900, 6100});
    connect(m_narrative, &Narrative::predicted, m_bench, &Bench::unlock);
}

} // namespace mpilens::learn
