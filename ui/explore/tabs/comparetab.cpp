#include "ui/explore/tabs/comparetab.h"

#include "core/view/explore/resulttext.h"
#include "ui/parts/plaintext.h"
#include "ui/parts/richtext.h"
#include "ui/parts/widgets.h"

#include <QComboBox>
#include <QDoubleSpinBox>
#include <QFormLayout>
#include <QHBoxLayout>
#include <QTextBrowser>

namespace mpilens
{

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
    nameWidget(m_verdicts, "verdicts", "Verdicts");
    m_differences->setAccessibleName("Differences in the environment");

    auto* form = newLayout<QFormLayout>(nullptr, {8, 8, 8, 0});
    form->setRowWrapPolicy(QFormLayout::WrapAllRows);
    form->addRow("&Baseline", m_baseline);
    form->addRow("Least effect", m_leastEffect);
    auto* row = newLayout<QHBoxLayout>(this, {}, 1);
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

    showHtml(*m_verdicts, verdictsHtml(presentation.comparisons));
    showHtml(*m_differences, differencesHtml(presentation.comparisons), true);
}

} // namespace mpilens
