#include "ui/learn/questionview.h"

#include "core/base/error.h"
#include "core/lessons/mark.h"
#include "ui/learn/lessonsession.h"
#include "ui/learn/prose.h"
#include "ui/parts/plaintext.h"
#include "ui/parts/widgets.h"

#include <QLineEdit>
#include <QPlainTextEdit>
#include <QRadioButton>

namespace mpilens::learn
{
namespace
{

using lessons::QuestionKind;

/// The caption of a radio button, which cannot break its own into lines.
class ChoiceLabel : public QLabel
{
public:
    ChoiceLabel(const QString& html, QRadioButton* button) : m_button(button)
    {
        setTextFormat(Qt::RichText);
        setWordWrap(true);
        setText(html);
    }

protected:
    void mousePressEvent(QMouseEvent* /*event*/) override { m_button->click(); }

private:
    QRadioButton* m_button;
};

} // namespace

QuestionView::QuestionView(LessonSession& session, lessons::AskedQuestion question)
    : m_session(session), m_question(std::move(question)), m_answer(session.progress().answerTo(m_question)),
      m_withheld(session.lesson().withholdsSolutions),
      m_remark(proseLabel("answerRemark", {}, m_withheld ? "muted" : "card"))
{
    setObjectName(QString("question%1").arg(m_question.number));
    QString heading = QString("Question %1").arg(m_question.number);
    if (m_withheld)
        heading += QString(" (%1 %2)").arg(m_question.points).arg(m_question.points == 1 ? "point" : "points");
    auto* column = newColumn(this, {plainLabel(heading, "heading"), proseLabel("ask", htmlWithValues(m_question.ask))},
                             {0, 6, 0, 6}, 6);
    auto* row = newRow(nullptr, {}, {}, 8);
    if (m_question.kind == QuestionKind::Number)
        row->addWidget(makeNumberField(), 1);
    else
        column->addWidget(m_question.kind == QuestionKind::Choice ? makeChoices() : makeTextField());
    addButtons(row);
    row->addStretch();
    addItems(column, {row, m_remark});
    m_remark->setText(remarkHtml());
    if (m_remark->text().isEmpty())
        m_remark->hide();
}

QWidget* QuestionView::makeNumberField()
{
    auto* field =
        named(new QLineEdit(qt(m_answer.text)), "answer", QString("Answer to question %1").arg(m_question.number));
    showUnitHint(*field, m_question.answer);
    connect(field, &QLineEdit::textChanged, this, &QuestionView::setText);
    if (!m_withheld)
        connect(field, &QLineEdit::returnPressed, this, &QuestionView::check);
    return field;
}

QWidget* QuestionView::makeChoices()
{
    auto* group = new QWidget;
    auto* column = newColumn(group, {}, {}, 6);
    int number = 0;
    for (const lessons::FilledText& choice : m_question.choices) {
        const QString text = QString::number(++number);
        auto* button = named(new QRadioButton(group), "choice" + text, qt(joined(choice, "")));
        button->setChecked(qt(m_answer.text) == text);
        auto* row = newRow(nullptr, {{new ChoiceLabel(htmlWithValues(choice), button), 1}}, {}, 6);
        row->insertWidget(0, button, 0, Qt::AlignTop);
        column->addLayout(row);
        connect(button, &QRadioButton::toggled, this, [this, text](bool chosen) {
            if (chosen)
                setText(text);
        });
    }
    return group;
}

QWidget* QuestionView::makeTextField()
{
    auto* field =
        named(new QPlainTextEdit(qt(m_answer.text)), "answer", QString("Answer to question %1").arg(m_question.number));
    field->setPlaceholderText("Answer in your own words.");
    field->setTabChangesFocus(true);
    field->setFixedHeight(6 * fontMetrics().height());
    connect(field, &QPlainTextEdit::textChanged, this, [this, field] { setText(field->toPlainText()); });
    return field;
}

void QuestionView::addButtons(QLayout* row)
{
    const bool checks = !m_withheld && m_question.kind != QuestionKind::FreeText;
    const auto add = [&](QPushButton* button, const auto& action) {
        row->addWidget(button);
        connect(button, &QPushButton::clicked, this, action);
    };
    if (checks)
        add(newButton("check", "Check", "Check the answer against these measurements", "primary"),
            &QuestionView::check);
    if (!checks && !m_question.hint.empty())
        add(newButton("hint", "Hint", "Show the hint"), [this] {
            m_hintWanted = true;
            store();
            emit remarkShown(m_remark);
        });
    if (checks || (!m_withheld && !m_question.solution.empty()))
        add(newButton("reveal", checks ? "Solution" : "Model answer", "Show the answer and how it is worked out"),
            &QuestionView::reveal);
}

void QuestionView::setText(const QString& text)
{
    m_answer.text = text.toStdString();
    m_answer.checked = false;
    store();
}

void QuestionView::check()
{
    m_answer.checked = true;
    store();
    emit remarkShown(m_remark);
}

void QuestionView::reveal()
{
    bool right = false;
    problemOf([&] { right = lessons::mark(m_question, m_answer.text).result == lessons::Mark::Result::Right; });
    m_answer.checked = m_answer.checked || right;
    m_answer.solutionShown = m_answer.solutionShown || !right;
    store();
    emit remarkShown(m_remark);
}

void QuestionView::store()
{
    m_session.setAnswer(m_answer);
    m_remark->setText(remarkHtml());
    m_remark->setVisible(!m_remark->text().isEmpty());
}

QString QuestionView::remarkHtml() const
{
    QStringList parts;
    bool showsHint = m_hintWanted;
    bool showsSolution = m_answer.solutionShown && !m_withheld;
    const std::string problem = problemOf([&] {
        if (m_withheld && m_question.kind == QuestionKind::Number && !m_answer.text.empty()) {
            const lessons::Amount given{lessons::valueOfAnswer(m_question, m_answer.text), m_question.answer.unit,
                                        m_question.answer.percent};
            parts << htmlWithValues({"Your answer is read as ", lessons::format(given), "."});
        } else if (!m_withheld && m_answer.checked) {
            const lessons::Mark mark = lessons::mark(m_question, m_answer.text);
            const QString remark = qt(mark.remark).toHtmlEscaped();
            parts << (mark.result == lessons::Mark::Result::Right ? "<b>" + remark + "</b>" : remark);
            (mark.result == lessons::Mark::Result::Wrong ? showsHint : showsSolution) = true;
        }
    });
    parts << sentence(problem).toHtmlEscaped();
    if (showsSolution && m_question.kind != QuestionKind::FreeText && m_answer.solutionShown)
        parts << htmlWithValues({"The answer is ",
                                 m_question.kind == QuestionKind::Choice
                                     ? "choice " + lessons::format(m_question.answer)
                                     : lessons::format(m_question.answer),
                                 "."});
    if (showsSolution)
        parts << htmlWithValues(m_question.solution);
    else if (showsHint)
        parts << htmlWithValues(m_question.hint);
    parts.removeAll(QString());
    return parts.join(' ');
}

} // namespace mpilens::learn
