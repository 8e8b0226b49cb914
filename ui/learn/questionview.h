// One question, with the field for its answer and what is said about that answer.
#pragma once

#include "core/lessons/submission.h"

#include <QWidget>

class QLabel;

namespace mpilens::learn
{

class LessonSession;

class QuestionView : public QWidget
{
    Q_OBJECT

public:
    QuestionView(LessonSession& session, lessons::AskedQuestion question);

signals:
    /// It may lie below what is visible.
    void remarkShown(QWidget* remark);

private:
    QWidget* makeNumberField();
    QWidget* makeChoices();
    QWidget* makeTextField();
    void addButtons(QLayout* row);
    void setText(const QString& text);
    void check();
    void reveal();
    void store();
    QString remarkHtml() const;

    LessonSession& m_session;
    lessons::AskedQuestion m_question;
    lessons::GivenAnswer m_answer;
    bool m_withheld;
    bool m_hintWanted = false;
    QLabel* m_remark;
};

} // namespace mpilens::learn
