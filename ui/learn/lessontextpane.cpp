#include "ui/learn/lessontextpane.h"

#include "core/base/error.h"
#include "core/view/text/html.h"
#include "ui/learn/lessonsession.h"
#include "ui/learn/prose.h"
#include "ui/learn/questionview.h"
#include "ui/learn/taborder.h"
#include "ui/parts/plaintext.h"
#include "ui/parts/widgets.h"

#include <QBoxLayout>
#include <QFileInfo>
#include <QLineEdit>
#include <QMessageBox>
#include <QPushButton>
#include <QScrollBar>
#include <QTimer>

namespace mpilens::learn
{
namespace
{

template <typename Layout>
QWidget* grouped(std::initializer_list<BoxItem> parts)
{
    auto* group = new QWidget;
    addItems(newLayout<Layout>(group, {}, 8), parts);
    return group;
}

} // namespace

LessonTextPane::LessonTextPane(LessonSession& session) : m_session(session)
{
    setFrameShape(NoFrame);
    setWidgetResizable(true);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setAccessibleName("Lesson text");
    QLabel* title = wrappedLabel(qt(session.lesson().title), "headline");
    QString intro;
    for (const std::string& paragraph : session.lesson().intro)
        intro += htmlParagraph(qt(htmlText(paragraph)));
    auto* sheet = new QWidget;
    sheet->setBackgroundRole(QPalette::Base);
    auto* column =
        newColumn(sheet, {title, proseLabel("intro", intro), makePrediction(), makeExplanation(), makeQuestions()},
                  {20, 16, 18, 16}, 16);
    column->addStretch(1);
    setWidget(sheet);
    connect(&session, &LessonSession::predicted, this, &LessonTextPane::showPrediction);
    connect(&session, &LessonSession::outcomeChanged, this, &LessonTextPane::showOutcome);
}

QWidget* LessonTextPane::makePrediction()
{
    const lessons::Lesson& lesson = m_session.lesson();
    auto* field = named(new QLineEdit, "prediction", "Your prediction");
    field->setAccessibleDescription(qt(lesson.predictionAsk));
    showUnitHint(*field, lesson.predicted.like);
    QPushButton* commit =
        newButton("predict", "Predict", "Record this prediction. A rough estimate is enough.", "primary");
    QPushButton* skip = newButton("skip", "Skip", "Continue without a prediction");
    m_predicting = grouped<QHBoxLayout>({field, commit, skip});
    m_predictionRemark = proseLabel("predictionRemark");
    m_predictionRemark->hide();
    connect(field, &QLineEdit::returnPressed, commit, &QPushButton::click);
    connect(skip, &QPushButton::clicked, this, [this] { m_session.predict(""); });
    connect(commit, &QPushButton::clicked, this, [this, field] {
        try {
            // An empty field must not count as skipping.
            lessons::readAnswer(field->text().toStdString(), m_session.lesson().predicted.like);
            m_session.predict(field->text().toStdString());
        } catch (const InputError& error) {
            m_predictionRemark->setText(sentence(error.what()).toHtmlEscaped());
            m_predictionRemark->show();
            scrollTo(m_predictionRemark, false);
        }
    });
    return grouped<QVBoxLayout>({plainLabel("1  Predict", "step"),
                                 proseLabel("predictionAsk", htmlParagraph(qt(htmlText(lesson.predictionAsk)))),
                                 m_predicting, m_predictionRemark});
}

QWidget* LessonTextPane::makeExplanation()
{
    m_comparison = proseLabel("comparison", {}, "card");
    m_cautions = proseLabel("cautions", {}, "muted");
    m_explanation = proseLabel("explanation");
    m_explaining = grouped<QVBoxLayout>({plainLabel("3  Explain", "step"), m_comparison, m_cautions, m_explanation});
    m_explaining->hide();
    return m_explaining;
}

QWidget* LessonTextPane::makeQuestions()
{
    const bool withheld = m_session.lesson().withholdsSolutions;
    m_aboutQuestions = named(wrappedLabel({}, "muted"), "aboutQuestions");
    m_questions = newColumn(nullptr, {}, {}, 8);
    QPushButton* handIn =
        newButton("handIn", "Hand in…", "Save your answers, plots and runs in one file for your lecturer",
                  withheld ? "primary" : nullptr);
    QPushButton* next = newButton("nextLesson", "Next", "Go to the next entry in the list");
    QPushButton* restart =
        newButton("startOver", "Start over", "Discard the prediction, the measurements and the answers");
    QWidget* onward = grouped<QHBoxLayout>({handIn, next, restart});
    qobject_cast<QBoxLayout*>(onward->layout())->addStretch();
    m_handIn = handIn;
    m_handedIn = named(wrappedLabel({}, "card"), "handedIn");
    m_handedIn->setMinimumWidth(100);
    m_asking =
        grouped<QVBoxLayout>({plainLabel("4  Answer", "step"), m_aboutQuestions, m_questions, onward, m_handedIn});
    m_asking->hide();
    connect(handIn, &QPushButton::clicked, this, &LessonTextPane::handInWanted);
    connect(next, &QPushButton::clicked, this, &LessonTextPane::nextWanted);
    connect(restart, &QPushButton::clicked, this, &LessonTextPane::startOver);
    return m_asking;
}

void LessonTextPane::showPrediction()
{
    lessons::Amount amount = m_session.lesson().predicted.like;
    amount.value = m_session.prediction().value_or(NAN);
    m_predictionRemark->setText(amount.known() ? htmlWithValues({"Your prediction: ", lessons::format(amount)})
                                               : "You made no prediction.");
    m_predictionRemark->show();
    m_predicting->hide();
}

void LessonTextPane::showOutcome()
{
    const auto& lessonText = m_session.outcome()->lessonText;
    m_explaining->setVisible(lessonText.has_value());
    m_asking->setVisible(lessonText.has_value());
    if (!lessonText)
        return;
    m_comparison->setText(htmlWithValues(lessons::compareWithPrediction(m_session.prediction(), lessonText->result)));
    m_cautions->setText(qt(htmlLines(lessonText->cautions)));
    m_cautions->setVisible(!lessonText->cautions.empty());
    QString html;
    for (const lessons::FilledText& filled : lessonText->explanation)
        html += htmlParagraph(htmlWithValues(filled));
    m_explanation->setText(html);
    showQuestions();
    scrollTo(m_explaining, true);
}

void LessonTextPane::showQuestions()
{
    qDeleteAll(m_asking->findChildren<QuestionView*>());
    QWidget* previous = m_handIn->previousInFocusChain();
    for (const lessons::AskedQuestion& question : m_session.questions()) {
        auto* view = new QuestionView(m_session, question);
        m_questions->addWidget(view);
        previous = tabAfter(previous, view);
        connect(view, &QuestionView::remarkShown, this, [this](QWidget* remark) { scrollTo(remark, false); });
    }
    QStringList about;
    if (m_session.questions().empty())
        about << "These measurements lack the values that the questions need. Run the experiment to its end, or open a "
                 "recording.";
    else if (m_session.questions().size() < m_session.lesson().questions.size())
        about << "Questions that do not apply to these measurements are left out.";
    if (m_session.lesson().withholdsSolutions)
        about << "This is homework, so answers are not checked here. They are kept as you type.";
    m_aboutQuestions->setText(about.join(' '));
    m_aboutQuestions->setVisible(!about.isEmpty());
    m_handedIn->hide();
}

void LessonTextPane::showHandedIn(const QString& path)
{
    m_handedIn->setText("Saved " + QFileInfo(path).fileName() +
                        ". Give this file to your lecturer. If you change an answer, hand in again.");
    m_handedIn->setToolTip(plainTip(path));
    m_handedIn->show();
    scrollTo(m_handedIn, false);
}

void LessonTextPane::startOver()
{
    const bool hasAnswers =
        std::ranges::any_of(m_session.progress().answers, [](const auto& answer) { return !answer.text.empty(); });
    if (hasAnswers &&
        QMessageBox::question(this, "Start Over", "Discard your answers to this lesson?",
                              QMessageBox::Discard | QMessageBox::Cancel, QMessageBox::Cancel) != QMessageBox::Discard)
        return;
    m_session.forgetProgress();
    emit restartWanted();
}

void LessonTextPane::scrollTo(QWidget* part, bool toTop)
{
    const auto scroll = [this, part, toTop] {
        if (toTop)
            verticalScrollBar()->setValue(part->y() - 16);
        else
            ensureWidgetVisible(part);
    };
    // Text that has just changed has no height until nested layouts have each had a turn, so it is followed for a
    // while.
    constexpr int layoutMilliseconds = 30;
    constexpr int followMilliseconds = 500;
    auto* following = new QObject(part);
    connect(verticalScrollBar(), &QScrollBar::rangeChanged, following, scroll, Qt::QueuedConnection);
    QTimer::singleShot(layoutMilliseconds, following, scroll);
    QTimer::singleShot(followMilliseconds, following, &QObject::deleteLater);
}

} // namespace mpilens::learn
