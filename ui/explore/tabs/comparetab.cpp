#include "ui/explore/tabs/tabs.h"

#include "core/view/explore/resulttext.h"
#include "ui/parts/plaintext.h"
#include "ui/parts/richtext.h"
#include "ui/parts/widgets.h"

#include <QComboBox>
#include <QDoubleSpinBox>
#include <QFormLayout>

namespace mpilens
{
namespace
{

/// The first choice is to have no baseline.
std::vector<std::optional<SeriesKey>> baselineChoices(const Workspace& workspace)
{
    std::vector<std::optional<SeriesKey>> choices(1);
    for (const Entry& entry : workspace.entries)
        for (std::size_t index = 0; index < entry.series.size(); ++index)
            if (const SeriesKey key{entry.id, index}; entry.series[index].shown || key == workspace.baseline)
                choices.emplace_back(key);
    return choices;
}

} // namespace

DetailTab compareTab(Store& store)
{
    auto* baseline = named(new QComboBox, "baseline");
    baseline->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    baseline->setMinimumContentsLength(14);
    baseline->setToolTip(plainTip("Every other ticked curve is compared with this one. Runs put in one group count "
                                  "as launches of one configuration."));
    auto* leastEffect = new QDoubleSpinBox;
    leastEffect->setRange(0, 1000);
    leastEffect->setDecimals(1);
    leastEffect->setSuffix("%");
    leastEffect->setKeyboardTracking(false);
    leastEffect->setToolTip(plainTip("The smallest difference that matters. Two curves count as the same if the band "
                                     "of their ratio is within it at every size."));
    auto* verdicts = named(newBrowser("Verdicts"), "verdicts");
    auto* differences = newBrowser("Differences in the environment");

    auto* form = newLayout<QFormLayout>(nullptr, {8, 8, 8, 0});
    form->setRowWrapPolicy(QFormLayout::WrapAllRows);
    form->addRow("&Baseline", baseline);
    form->addRow("Least effect", leastEffect);
    auto* tab = new QWidget;
    newRow(tab, {form, {addPanes(new QSplitter, {verdicts, differences}, {490, 320}), 1}}, {}, 1);

    QObject::connect(baseline, &QComboBox::activated, tab, [&store](int index) {
        const auto choices = baselineChoices(store.presentation().workspace);
        if (index < std::ssize(choices))
            store.edit([&](Workspace& workspace) { workspace.baseline = choices[index]; });
    });
    QObject::connect(leastEffect, &QDoubleSpinBox::valueChanged, tab, [&store](double percent) {
        store.edit([&](Workspace& workspace) { workspace.view.leastEffect = percent / 100; });
    });
    const auto display = [=](const Presentation& presentation) {
        const Workspace& workspace = presentation.workspace;
        baseline->clear();
        for (const auto& key : baselineChoices(workspace)) {
            baseline->addItem(key ? qt(workspace.labelOf(*key)) : "None");
            if (key == workspace.baseline)
                baseline->setCurrentIndex(baseline->count() - 1);
        }
        if (!leastEffect->hasFocus()) {
            const QSignalBlocker quiet(leastEffect);
            leastEffect->setValue(100 * workspace.view.leastEffect);
        }
        showHtml(*verdicts, verdictsHtml(presentation.comparisons));
        showHtml(*differences, differencesHtml(presentation.comparisons), true);
    };
    return {tab, display};
}

} // namespace mpilens
