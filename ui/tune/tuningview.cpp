#include "ui/tune/tuningview.h"

#include "core/base/text.h"
#include "core/view/tune/tuningfigures.h"
#include "core/view/tune/tuningreport.h"
#include "core/view/tune/tuningscope.h"
#include "core/view/tune/tuningtext.h"
#include "ui/parts/plaintext.h"
#include "ui/parts/richtext.h"
#include "ui/parts/texttableview.h"
#include "ui/parts/widgets.h"
#include "ui/plot/figureview.h"

#include <QComboBox>
#include <QTabWidget>

namespace mpilens
{

TuningView::TuningView(QLayout* buttons)
    : m_headline(named(wrappedLabel({}, "headline"), "tuneHeadline")), m_warning(named(wrappedLabel(), "tuneWarning")),
      m_subject(named(new QComboBox, "tuneSubject", "Collective and ranks")),
      m_conclusion(named(wrappedLabel({}, "muted"), "tuneConclusion")), m_tabs(named(new QTabWidget, "tuneTabs")),
      m_map(named(new FigureView, "tuneMap")), m_curves(named(new FigureView, "tuneCurves")),
      m_winners(new TextTableView("tuneWinners")), m_report(named(newBrowser("The report"), "tuneReport"))
{
    m_subject->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    m_tabs->setDocumentMode(true);
    m_tabs->addTab(m_map, "Map");
    m_tabs->addTab(m_curves, "Curves");
    m_tabs->addTab(m_winners, "Winners");
    m_tabs->addTab(m_report, "Report");
    m_tabs->setCornerWidget(m_subject);
    auto* top = newColumn(nullptr, {newRow(nullptr, {{m_headline, 1}, buttons}, {}, 16), m_warning, m_conclusion},
                          {16, 8, 12, 6}, 4);
    newColumn(this, {top, {m_tabs, 1}}, {}, 0);
    connect(m_subject, &QComboBox::activated, this, [this] { m_followsSearch = false; });
    connect(m_subject, &QComboBox::currentIndexChanged, this, [this] {
        m_row = 0;
        showSubject();
    });
    connect(m_map, &FigureView::boxClicked, this, [this](int row) {
        m_row = row;
        m_followsSearch = false;
        showSubject();
        m_tabs->setCurrentWidget(m_curves);
    });
}

void TuningView::setTuning(std::shared_ptr<const tuning::Tuning> tuning)
{
    const bool isAnother = !m_tuning || m_tuning->command != tuning->command;
    m_tuning = std::move(tuning);
    const auto& subjects = m_tuning->subjects;
    const bool isDone = m_tuning->stage == tuning::Tuning::Done;
    if (isAnother) {
        const QSignalBlocker blocker(m_subject);
        m_subject->clear();
        for (const tuning::Subject& subject : subjects)
            m_subject->addItem(qt(titleOf(subject)));
        m_row = 0;
        m_followsSearch = true;
        m_tabs->setCurrentWidget(m_map);
    }
    // While it runs, the latest to have results; afterwards, the first that has a rule.
    for (int index = 0; index < std::ssize(subjects) && m_followsSearch; ++index) {
        const int at = isDone ? static_cast<int>(subjects.size()) - 1 - index : index;
        if (isDone ? !subjects[at].rules.empty() : !subjects[at].table.defaultSeconds.empty())
            m_subject->setCurrentIndex(at);
    }
    m_headline->setText(qt(headlineOf(*m_tuning)));
    auto warnings = isDone ? warningsOf(*m_tuning) : std::vector<std::string>();
    for (const std::string& ofRuns : m_tuning->warnings)
        warnings.push_back(capitalised(ofRuns));
    m_warning->setText(qt("Warning: " + joined(warnings, " ")));
    m_warning->setVisible(!warnings.empty());
    m_winners->setTable(winnersTable(*m_tuning), 6);
    m_tabs->setTabEnabled(m_tabs->indexOf(m_report), isDone);
    showHtml(*m_report, isDone ? reportDocument(*m_tuning, false).html : "", true);
    showSubject();
}

void TuningView::showInterrupted()
{
    m_headline->setText("The tuning was not finished, and no settings were written.");
}

void TuningView::showSubject()
{
    const tuning::Subject& subject = m_tuning->subjects.at(m_subject->currentIndex());
    m_conclusion->setText(
        m_tuning->stage == tuning::Tuning::Done
            ? qt(conclusionOf(subject, *m_tuning))
            : "The map shows the search, whose gains are not checked yet. Click a cell for its curves.");
    m_map->setFigure(mapFigure(subject));
    m_curves->setFigure(curvesFigure(subject, m_row));
}

} // namespace mpilens
