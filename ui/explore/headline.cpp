#include "ui/explore/headline.h"

#include "core/base/text.h"
#include "core/view/explore/resulttext.h"
#include "core/view/text/glossary.h"
#include "ui/parts/plaintext.h"
#include "ui/parts/widgets.h"

#include <QGridLayout>
#include <QPushButton>

namespace mpilens
{
namespace
{

constexpr int headlineColumns = 3;

} // namespace

QWidget* newHeadline(Store& store, const std::function<void()>& showFindings)
{
    auto* headline = new QWidget;
    auto* grid = newLayout<QGridLayout>(headline, {16, 6, 12, 2});
    grid->setHorizontalSpacing(28);
    grid->setVerticalSpacing(0);
    std::array<QLabel*, headlineColumns> captions{};
    std::array<QLabel*, headlineColumns> values{};
    for (int column = 0; column < headlineColumns; ++column) {
        captions[column] = plainLabel({}, "muted");
        values[column] = named(plainLabel({}, "headline"), QString("headline%1").arg(column));
        values[column]->setTextInteractionFlags(Qt::TextSelectableByMouse);
        grid->addWidget(captions[column], 0, column);
        grid->addWidget(values[column], 1, column);
    }
    QLabel* name = named(clippedLabel("heading"), "headlineName");
    QLabel* meaning = clippedLabel("muted");
    for (QLabel* label : {name, meaning}) {
        label->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
        grid->addWidget(label, label == name ? 0 : 1, headlineColumns);
    }
    grid->setColumnStretch(headlineColumns, 1);
    QPushButton* warnings = newButton({}, {}, {}, "warning");
    warnings->hide();
    grid->addWidget(warnings, 0, headlineColumns + 1, 2, 1);

    QObject::connect(warnings, &QPushButton::clicked, headline, showFindings);
    QObject::connect(&store, &Store::presented, headline, [=, &store] {
        auto rows = headlineOf(store.presentation());
        rows.resize(headlineColumns);
        for (int column = 0; column < headlineColumns; ++column) {
            const ParameterRow& row = rows[column];
            const std::string interval = row.interval.empty() ? "" : "\n95% interval: " + row.interval;
            captions[column]->setText(qt(row.label));
            values[column]->setText(qt(row.value));
            for (QLabel* label : {captions[column], values[column]})
                label->setToolTip(plainTip(qt(definitionOf(row.label) + interval).trimmed()));
        }
        const QString fullName = qt(headlineNameOf(store.presentation())).simplified();
        name->setToolTip(plainTip(fullName));
        const QString fullMeaning = qt(headlineMeaningOf(store.presentation())).simplified();
        meaning->setToolTip(plainTip(fullMeaning));
        const auto groups = findingGroupsOf(store.presentation());
        const auto count = std::ranges::count(groups, Severity::Warning, &FindingGroup::severity);
        warnings->setText(qt(counted(count, "warning", "warnings")));
        warnings->setToolTip(count > 0 ? plainTip(qt(groups.front().title)) : QString());
        warnings->setVisible(count > 0);
        // The room for the name depends on all that stands beside it.
        grid->activate();
        const int room = headline->isVisible() ? name->width() : std::max(name->width(), 280);
        name->setText(name->fontMetrics().elidedText(fullName, Qt::ElideMiddle, room));
        meaning->setText(meaning->fontMetrics().elidedText(fullMeaning, Qt::ElideRight, room));
    });
    return headline;
}

} // namespace mpilens
