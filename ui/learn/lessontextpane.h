// The half of a lesson that is read: its introduction, the prediction, the explanation and the question.
#pragma once

#include <QScrollArea>

#include <optional>

class QLabel;
class QLineEdit;
class QPushButton;

namespace mpilens::learn
{

class LessonSession;

class LessonTextPane : public QScrollArea
{
    Q_OBJECT

public:
    explicit LessonTextPane(LessonSession& session);

signals:
    /// Or skipped.
    void predicted();
    void passed();
    void nextWanted();
    void restartWanted();

private:
    QWidget* makePrediction();
    QWidget* makeExplanation();
    QWidget* makeQuestion();
    void predict(std::optional<double> value);
    void showOutcome();
    void check();
    void conclude(const QString& html);
    void scrollTo(QWidget* part, bool toTop);

    LessonSession& m_session;
    std::optional<double> m_predicted;
    QWidget* m_predicting = nullptr;
    QLabel* m_predictionRemark = nullptr;
    QWidget* m_explaining = nullptr;
    QLabel* m_comparison = nullptr;
    QLabel* m_cautions = nullptr;
    QLabel* m_explanation = nullptr;
    QWidget* m_asking = nullptr;
    QLabel* m_question = nullptr;
    QWidget* m_answering = nullptr;
    QLineEdit* m_answer = nullptr;
    QLabel* m_answerRemark = nullptr;
    QPushButton* m_next = nullptr;
};

} // namespace mpilens::learn
