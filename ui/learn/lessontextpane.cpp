#include "ui/learn/lessontextpane.h"

#include "core/base/error.h"
#include "core/view/text/html.h"
#include "ui/learn/lessonsession.h"
#include "ui/parts/plaintext.h"
#include "ui/parts/widgets.h"

#include <QBoxLayout>
#include <QLineEdit>
#include <QPushButton>
#include <QScrollBar>
#include <QTimer>

namespace mpilens::learn
{
namespace
{

/// The values are bold, and stay on one line with their units.
QString htmlWithValues(const lessons::FilledText& filled)
{
    QString html;
    for (std::size_t part = 0; part < filled.size(); ++part)
        html += part % 2 == 0
                    ? qt(htmlText(filled[part]))
                    : "<b>" + qt(htmlText(filled[part])).replace(' ', "&nbsp;").replace('/', "/&#x2060;") + "</b>";
    return html;
}

QString htmlParagraph(const QString& html)
{
    return "<p style='margin:8px 0; line-height:112%'>" + html + "</p>";
}

QLabel* proseLabel(const char* name, const QString& html = {}, const char* role = nullptr)
{
    QLabel* label = named(wrappedLabel({}, role), name);
    label->setTextFormat(Qt::RichText);
    label->setText(html);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    return label;
}

template <typename Layout>
QWidget* grouped(std::initializer_list<BoxItem> parts)
{
    auto* group = new QWidget;
    addItems(newLayout<Layout>(group, {}, 8), parts);
    return group;
}

void expect(QLineEdit& field, const lessons::Amount& like)
{
    const QString hint = qt(lessons::unitHint(like));
    field.setPlaceholderText(hint.isEmpty() ? "a number" : "in " + hint);
    field.setToolTip(hint.isEmpty() ? "A number" : "A number and its unit, such as " + hint);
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
        newColumn(sheet, {title, proseLabel("intro", intro), makePrediction(), makeExplanation(), makeQuestion()},
                  {20, 16, 18, 16}, 16);
    column->addStretch(1);
    setWidget(sheet);
    connect(&session, &LessonSession::outcomeChanged, this, &LessonTextPane::showOutcome);
}

QWidget* LessonTextPane::makePrediction()
{
    const lessons::Lesson& lesson = m_session.lesson();
    auto* field = named(new QLineEdit, "prediction", "Your prediction");
    field->setAccessibleDescription(qt(lesson.predictionAsk));
    expect(*field, lesson.predicted.like);
    QPushButton* commit =
        newButton("predict", "Predict", "Commit to this prediction. A rough guess will do.", "primary");
    QPushButton* skip = newButton("skip", "Skip", "Go on without predicting");
    m_predicting = grouped<QHBoxLayout>({field, commit, skip});
    m_predictionRemark = proseLabel("predictionRemark");
    m_predictionRemark->hide();
    connect(field, &QLineEdit::returnPressed, commit, &QPushButton::click);
    connect(skip, &QPushButton::clicked, this, [this] { predict(std::nullopt); });
    connect(commit, &QPushButton::clicked, this, [this, field] {
        try {
            predict(lessons::readAnswer(field->text().toStdString(), m_session.lesson().predicted.like));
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

QWidget* LessonTextPane::makeQuestion()
{
    m_question = proseLabel("question");
    m_answer = named(new QLineEdit, "answer", "Your answer");
    QPushButton* checkIt = newButton("check", "Check", "Check the answer against these measurements", "primary");
    QPushButton* reveal = newButton("reveal", "Solution", "Show how it is worked out");
    m_answering = grouped<QHBoxLayout>({m_answer, checkIt, reveal});
    m_answerRemark = proseLabel("answerRemark", {}, "card");
    m_next = newButton("nextLesson", "Next", "Go to the next entry of the list", "primary");
    QPushButton* restart = newButton("startOver", "Start over", "Forget the prediction and the measurements");
    QWidget* onward = grouped<QHBoxLayout>({m_next, restart});
    qobject_cast<QBoxLayout*>(onward->layout())->addStretch();
    m_asking = grouped<QVBoxLayout>({plainLabel("4  Check", "step"), m_question, m_answering, m_answerRemark, onward});
    m_asking->hide();
    connect(m_answer, &QLineEdit::returnPressed, this, &LessonTextPane::check);
    connect(checkIt, &QPushButton::clicked, this, &LessonTextPane::check);
    connect(reveal, &QPushButton::clicked, this, [this] { conclude({}); });
    connect(m_next, &QPushButton::clicked, this, &LessonTextPane::nextWanted);
    connect(restart, &QPushButton::clicked, this, &LessonTextPane::restartWanted);
    return m_asking;
}

void LessonTextPane::predict(std::optional<double> value)
{
    m_predicted = value;
    lessons::Amount amount = m_session.lesson().predicted.like;
    amount.value = value.value_or(NAN);
    m_predictionRemark->setText(value ? htmlWithValues({"Your prediction: ", lessons::format(amount)})
                                      : "No prediction.");
    m_predictionRemark->show();
    emit predicted();
    m_predicting->hide();
}

void LessonTextPane::showOutcome()
{
    const auto& lessonText = m_session.outcome()->lessonText;
    m_explaining->setVisible(lessonText.has_value());
    m_asking->setVisible(lessonText.has_value());
    if (!lessonText)
        return;
    m_comparison->setText(htmlWithValues(lessons::compareWithPrediction(m_predicted, lessonText->result)));
    m_cautions->setText(qt(htmlLines(lessonText->cautions)));
    m_cautions->setVisible(!lessonText->cautions.empty());
    QString html;
    for (const lessons::FilledText& filled : lessonText->explanation)
        html += htmlParagraph(htmlWithValues(filled));
    m_explanation->setText(html);

    const auto& question = lessonText->question;
    m_question->setText(htmlParagraph(question ? htmlWithValues(question->ask)
                                               : "These measurements lack the values that the question needs. Run the "
                                                 "experiment to its end, or open a recording."));
    m_answering->setVisible(question.has_value());
    m_answer->clear();
    if (question)
        expect(*m_answer, question->answer);
    m_answerRemark->hide();
    m_next->hide();
    scrollTo(m_explaining, true);
}

void LessonTextPane::check()
{
    const lessons::AskedQuestion& question = *m_session.outcome()->lessonText->question;
    try {
        const lessons::Mark mark = lessons::mark(question, m_answer->text().toStdString());
        if (mark.right) {
            conclude("<b>" + qt(htmlText(mark.remark)) + "</b> ");
            emit passed();
            return;
        }
        m_answerRemark->setText(qt(htmlText(mark.remark)) + " " + htmlWithValues(question.hint));
    } catch (const InputError& error) {
        m_answerRemark->setText(sentence(error.what()).toHtmlEscaped());
    }
    m_answerRemark->show();
    scrollTo(m_answerRemark, false);
}

void LessonTextPane::conclude(const QString& html)
{
    m_answerRemark->setText(html + htmlWithValues(m_session.outcome()->lessonText->question->solution));
    m_answerRemark->show();
    m_next->show();
    m_next->setFocus();
    scrollTo(m_next, false);
}

void LessonTextPane::scrollTo(QWidget* part, bool toTop)
{
    // Text that has just changed has no height until nested layouts have each had a turn.
    constexpr int layoutMilliseconds = 30;
    QTimer::singleShot(layoutMilliseconds, this, [this, part, toTop] {
        if (toTop)
            verticalScrollBar()->setValue(part->y() - 16);
        else
            ensureWidgetVisible(part);
    });
}

} // namespace mpilens::learn
