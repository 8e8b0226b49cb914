#include "ui/learn/lessonview.h"

#include "ui/learn/experimentpane.h"
#include "ui/learn/handindialog.h"
#include "ui/learn/lessontextpane.h"
#include "ui/parts/widgets.h"

namespace mpilens::learn
{

LessonView::LessonView(const lessons::Lesson& lesson)
    : m_session(lesson), m_textPane(new LessonTextPane(m_session)), m_experimentPane(new ExperimentPane(m_session))
{
    m_experimentPane->setBackgroundRole(QPalette::Base);
    m_experimentPane->setAutoFillBackground(true);
    m_textPane->setMinimumWidth(300);
    addPanes(this, {m_textPane, m_experimentPane}, {3900, 6100});
    setChildrenCollapsible(false);
    connect(m_textPane, &LessonTextPane::handInWanted, this, [this] {
        auto* dialog = new HandInDialog(m_session, m_experimentPane->pictures(), window());
        dialog->setAttribute(Qt::WA_DeleteOnClose);
        connect(dialog, &HandInDialog::saved, m_textPane, &LessonTextPane::showHandedIn);
        dialog->open();
    });
}

} // namespace mpilens::learn
