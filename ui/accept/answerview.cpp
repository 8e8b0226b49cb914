#include "ui/accept/answerview.h"

#include "core/view/accept/acceptancetext.h"
#include "core/view/text/comparisontext.h"
#include "core/view/text/html.h"
#include "ui/parts/plaintext.h"
#include "ui/parts/richtext.h"
#include "ui/parts/widgets.h"
#include "ui/plot/figureview.h"

#include <QEvent>
#include <QHeaderView>
#include <QTreeWidget>

namespace mpilens
{

AnswerView::AnswerView(QLayout* buttons)
    : m_result(named(plainLabel({}, "title"), "acceptResult")), m_tally(wrappedLabel()),
      m_checks(named(new QTreeWidget, "acceptChecks", "Checks")),
      m_machine(named(newBrowser("The machine"), "acceptMachine")), m_message(named(wrappedLabel(), "acceptMessage")),
      m_figure(named(new FigureView, "acceptFigure"))
{
    m_checks->setColumnCount(2);
    m_checks->setHeaderHidden(true);
    m_checks->setRootIsDecorated(false);
    m_checks->setFrameShape(QFrame::NoFrame);
    m_checks->header()->setSectionResizeMode(0, QHeaderView::ResizeToContents);
    m_message->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_message->setMargin(10);
    auto* check = new QWidget;
    check->setBackgroundRole(QPalette::Base);
    check->setAutoFillBackground(true);
    newColumn(check, {m_message, {m_figure, 1}}, {}, 0);
    auto* checks = addPanes(new QSplitter, {m_checks, check}, {340, 640});
    auto* all = addPanes(new QSplitter(Qt::Vertical), {checks, m_machine}, {440, 170});
    newColumn(this, {newRow(nullptr, {m_result, {m_tally, 1}, buttons}, {16, 8, 12, 8}, 16), {all, 1}}, {}, 0);
    connect(m_checks, &QTreeWidget::currentItemChanged, this, &AnswerView::showCheck);
}

void AnswerView::setAcceptance(std::shared_ptr<const Acceptance> acceptance)
{
    m_checks->clear();
    m_acceptance = std::move(acceptance);
    m_result->setText(qt(labelOf(m_acceptance->result)));
    m_tally->setText(qt(tallyOf(*m_acceptance) + ' ' + m_acceptance->standards));
    for (const Check& check : m_acceptance->checks)
        (new QTreeWidgetItem(m_checks, {qt(labelOf(check.result)), qt(check.name)}))
            ->setToolTip(1, plainTip(qt(check.name)));
    const auto first = std::ranges::find_if(m_acceptance->checks, [&](const Check& check) {
        return check.result != CheckResult::Pass || check.comparison || check.limit;
    });
    m_checks->setCurrentItem(m_checks->topLevelItem(
        first == m_acceptance->checks.end() ? 0 : static_cast<int>(first - m_acceptance->checks.begin())));
    std::string html = htmlTable(machineTable(*m_acceptance), 3) + htmlLines(m_acceptance->notes);
    if (!m_acceptance->differences.empty())
        html += "<br>" +
                htmlTable(differenceTable({.differences = m_acceptance->differences}, sideNamesOf(*m_acceptance)), 3);
    showHtml(*m_machine, html, true);
    paintResults();
}

void AnswerView::paintResults()
{
    const bool dark = Palette::of(palette()).dark;
    m_result->setStyleSheet(QString("color: %1").arg(colourOfResult(m_acceptance->result, dark)));
    for (int row = 0; row < m_checks->topLevelItemCount(); ++row)
        m_checks->topLevelItem(row)->setForeground(0, QColor(colourOfResult(m_acceptance->checks[row].result, dark)));
}

void AnswerView::showCheck()
{
    const int row = m_checks->indexOfTopLevelItem(m_checks->currentItem());
    if (row < 0)
        return;
    m_message->setText(qt(m_acceptance->checks[row].message));
    m_figure->setFigure(checkFigure(m_acceptance->checks[row], sideNamesOf(*m_acceptance)));
    m_figure->setZoom({});
}

void AnswerView::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::PaletteChange && m_acceptance)
        paintResults();
}

} // namespace mpilens
