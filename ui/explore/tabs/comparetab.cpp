#include "ui/explore/tabs/comparetab.h"

#include "ui/parts/html.h"
#include "ui/parts/plaintext.h"

#include <QComboBox>
#include <QDoubleSpinBox>
#include <QFormLayout>
#include <QHBoxLayout>
#include <QTextBrowser>

namespace mpilens
{
namespace
{

QString verdictHtml(const std::string& label, const std::string& verdict, const std::string& launches,
                    const std::string& grounds)
{
    return "<p><b>" + htmlText(label + ": " + verdict) + "</b> &nbsp;<span class='muted'>" + htmlText(launches) +
           "</span><br>" + htmlText(grounds) + "</p>";
}

/// A run that is under way has no verdict, and that it is incomplete is no news.
std::string progressOf(const Comparison& comparison)
{
    const auto& sizes = comparison.series.front().sizes;
    return fmt::format("So far {} of {} decided.",
                       std::ssize(sizes) - std::ranges::count(sizes, Verdict::Undecided, &SizeComparison::verdict),
                       counted(sizes.size(), "size is", "sizes are"));
}

} // namespace

CompareTab::CompareTab(Store& store, QWidget* parent)
    : QWidget(parent), m_baseline(new QComboBox), m_leastEffect(new QDoubleSpinBox), m_verdicts(new QTextBrowser),
      m_differences(new QTextBrowser)
{
    m_baseline->setObjectName("baseline");
    m_baseline->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_baseline->setMinimumContentsLength(14);
    m_baseline->setToolTip(plainTip("Every other ticked curve is compared with this one. Runs put in one group count "
                                    "as launches of one configuration."));
    m_leastEffect->setRange(0, 1000);
    m_leastEffect->setDecimals(1);
    m_leastEffect->setSuffix("%");
    m_leastEffect->setKeyboardTracking(false);
    m_leastEffect->setToolTip(
        plainTip("Two curves are the same when the band of their ratio lies within this at every size."));
    m_verdicts->setObjectName("verdicts");
    m_verdicts->setAccessibleName("Verdicts");
    m_differences->setAccessibleName("Differences in the environment");

    auto* form = new QFormLayout;
    form->setContentsMargins(8, 8, 8, 0);
    form->setRowWrapPolicy(QFormLayout::WrapAllRows);
    form->addRow("&Baseline", m_baseline);
    form->addRow("Least effect", m_leastEffect);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(0, 0, 0, 0);
    row->setSpacing(1);
    row->addLayout(form);
    for (QTextBrowser* browser : {m_verdicts, m_differences}) {
        browser->setFrameShape(QFrame::NoFrame);
        row->addWidget(browser, browser == m_verdicts ? 2 : 1);
    }
    connect(m_baseline, &QComboBox::activated, this, [this, &store](int index) {
        store.edit([&](Workspace& workspace) { workspace.baseline = m_choices[index]; });
    });
    connect(m_leastEffect, &QDoubleSpinBox::valueChanged, this, [&store](double percent) {
        store.edit([&](Workspace& workspace) { workspace.view.leastEffect = percent / 100; });
    });
}

void CompareTab::display(const Presentation& presentation)
{
    const Workspace& workspace = presentation.workspace;
    m_choices = {std::nullopt};
    m_baseline->clear();
    m_baseline->addItem("None");
    for (const Entry& entry : workspace.entries) {
        for (std::size_t index = 0; index < entry.series.size(); ++index) {
            const SeriesKey key{entry.id, index};
            if (!entry.series[index].shown && key != workspace.baseline)
                continue;
            m_choices.emplace_back(key);
            m_baseline->addItem(qt(workspace.labelOf(key)));
            if (key == workspace.baseline)
                m_baseline->setCurrentIndex(m_baseline->count() - 1);
        }
    }
    if (!m_leastEffect->hasFocus()) {
        const QSignalBlocker quiet(m_leastEffect);
        m_leastEffect->setValue(100 * workspace.view.leastEffect);
    }

    QString verdicts;
    QString tables;
    QString differences;
    std::set<const Comparison*> wholesShown;
    for (const BaselineComparison& compared : presentation.comparisons)
        if (compared.whole && !compared.live && wholesShown.insert(compared.whole.get()).second)
            verdicts += verdictHtml(compared.wholeLabel + ", as a whole", nameOf(compared.whole->verdict), "",
                                    describe(*compared.whole));
    for (const BaselineComparison& compared : presentation.comparisons) {
        const QString heading = "<p><b>" + htmlText(compared.label) + "</b></p>";
        if (!compared.comparison) {
            verdicts += heading + htmlLines({compared.live ? "Waiting for results of both sides." : compared.refusal});
            continue;
        }
        const Comparison& comparison = *compared.comparison;
        const std::string launches = describeLaunches(comparison.series.front());
        verdicts += compared.live
                        ? verdictHtml(compared.label, "measuring", launches, progressOf(comparison))
                        : verdictHtml(compared.label, nameOf(comparison.verdict), launches, describe(comparison)) +
                              htmlLines(comparison.warnings);
        if (presentation.comparisons.size() <= 4)
            tables += (presentation.comparisons.size() > 1 ? heading : "") +
                      htmlTable(comparisonTable(comparison.series.front()));
        differences += (presentation.comparisons.size() > 1 ? heading : "") +
                       (comparison.differences.empty() ? "<p class='muted'>The recorded environments do not differ.</p>"
                                                       : htmlTable(differenceTable(comparison), 3));
    }
    showHtml(*m_verdicts, verdicts.isEmpty()
                              ? "<p class='muted'>Choose a baseline and tick another run. A verdict needs at least "
                                "4 launches of each; Run ▸ A/B Run lets them take turns until it has one.</p>"
                              : verdicts + tables);
    showHtml(*m_differences, differences, true);
}

} // namespace mpilens
