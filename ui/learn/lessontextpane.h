// The half of a lesson that is read: its introduction, the prediction, the explanation and the questions.
#pragma once

#include <QScrollArea>

class QBoxLayout;
class QLabel;

namespace mpilens::learn
{

class LessonSession;

class LessonTextPane : public QScrollArea
{
    Q_OBJECT

public:
    explicit LessonTextPane(LessonSession& session);

    void showHandedIn(const QString& path);

signals:
    void handInWanted();
    void nextWanted();
    void restartWanted();

private:
    QWidget* makePrediction();
    QWidget* makeExplanation();
    QWidget* makeQuestions();
    void showPrediction();
    void showOutcome();
    void showQuestions();
    void startOver();
    void scrollTo(QWidget* part, bool toTop);

    LessonSession& m_session;
    QWidget* m_predicting = nullptr;
    QLabel* m_predictionRemark = nullptr;
    QWidget* m_explaining = nullptr;
    QLabel* m_comparison = nullptr;
    QLabel* m_cautions = nullptr;
    QLabel* m_explanation = nullptr;
    QWidget* m_asking = nullptr;
    QLabel* m_aboutQuestions = nullptr;
    QBoxLayout* m_questions = nullptr;
    QWidget* m_handIn = nullptr;
    QLabel* m_handedIn = nullptr;
};

} // namespace mpilens::learn
