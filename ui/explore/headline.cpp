#include "ui/explore/headline.h"

#include "core/analysis/timings.h"
#include "core/base/text.h"
#include "core/view/text/fittext.h"
#include "core/view/text/glossary.h"
#include "ui/explore/tabs/findingstab.h"
#include "ui/parts/plaintext.h"
#include "ui/parts/widgets.h"

#include <QGridLayout>
#include <QPushButton>

namespace mpilens
{

Headline::Headline(QWidget* parent)
    : QWidget(parent), m_name(plainLabel({}, "heading")), m_meaning(plainLabel({}, "muted")),
      m_warnings(new QPushButton)
{
    auto* grid = newLayout<QGridLayout>(this, {16, 6, 12, 2});
    grid->setHorizontalSpacing(28);
    grid->setVerticalSpacing(0);
    int column = 0;
    for (Cell& cell : m_cells) {
        cell = {plainLabel({}, "muted"), plainLabel({}, "figure")};
        cell.value->setObjectName(QString("headline%1").arg(column));
        cell.value->setTextInteractionFlags(Qt::TextSelectableByMouse);
        grid->addWidget(cell.caption, 0, column);
        grid->addWidget(cell.value, 1, column++);
    }
    for (QLabel* label : {m_name, m_meaning}) {
        label->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
        label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        grid->addWidget(label, label == m_name ? 0 : 1, column);
    }
    grid->setColumnStretch(column, 1);
    m_warnings->setProperty("role", "warning");
    m_warnings->hide();
    grid->addWidget(m_warnings, 0, column + 1, 2, 1);
    connect(m_warnings, &QPushButton::clicked, this, &Headline::findingsWanted);
}

void Headline::display(const Presentation& presentation)
{
    const auto& current = presentation.current;
    const auto points = current ? communicatingPoints(current->curve()) : std::span<const Summary>();
    std::vector<ParameterRow> rows;
    if (current && current->fits.front().ok())
        rows = headlineRows(current->fits.front());
    else if (points.size() == 1 && points.front().time)
        rows = {{"Time", formatSeconds(*points.front().timeBy(presentation.workspace.view.statistic))}};
    else
        rows = {{"Latency", "–"}, {"Peak bandwidth", "–"}};
    rows.resize(m_cells.size());
    for (std::size_t i = 0; i < m_cells.size(); ++i) {
        m_cells[i].caption->setText(qt(rows[i].label));
        m_cells[i].value->setText(qt(rows[i].value));
        const QString tip = plainTip((qt(definitionOf(rows[i].label)) +
                                      (rows[i].interval.empty() ? "" : "\n95% interval: " + qt(rows[i].interval)))
                                         .trimmed());
        m_cells[i].caption->setToolTip(tip);
        m_cells[i].value->setToolTip(tip);
    }
    m_name->setText(m_name->fontMetrics().elidedText(current ? qt(current->label).simplified() : QString(),
                                                     Qt::ElideMiddle, std::max(m_name->width(), 280)));
    m_meaning->setText(current ? "Time: " + qt(describe(current->curve().series.traits)) : QString());

    const auto warnings = std::ranges::count(findingsOf(presentation), Severity::Warning, &Finding::severity);
    m_warnings->setText(qt(counted(warnings, "warning", "warnings")));
    m_warnings->setVisible(warnings > 0);
}

} // namespace mpilens
