// Shows the answer of an acceptance test: the result, the machine, and each check with its figure.
#pragma once

#include "core/view/accept/acceptance.h"

#include <QWidget>

class QLabel;
class QTextBrowser;
class QTreeWidget;

namespace mpilens
{

class FigureView;

class AnswerView : public QWidget
{
    Q_OBJECT

public:
    /// `buttons` stand beside the result.
    explicit AnswerView(QLayout* buttons);

    void setAcceptance(std::shared_ptr<const Acceptance> acceptance);

protected:
    void changeEvent(QEvent* event) override;

private:
    void paintResults();
    void showCheck();

    std::shared_ptr<const Acceptance> m_acceptance;
    QLabel* m_result;
    QLabel* m_tally;
    QTreeWidget* m_checks;
    QTextBrowser* m_machine;
    QLabel* m_message;
    FigureView* m_figure;
};

} // namespace mpilens
