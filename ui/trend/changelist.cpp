#include "ui/trend/changelist.h"

#include "core/view/trend/trendtext.h"
#include "ui/parts/plaintext.h"
#include "ui/parts/widgets.h"

namespace mpilens
{

ChangeList::ChangeList()
{
    setObjectName("changes");
    setAccessibleName("Changes");
    setWidgetResizable(true);
    setFrameShape(QFrame::NoFrame);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
}

void ChangeList::setTrend(const SeriesTrend& trend, std::span<const std::string> notes)
{
    auto* all = new QWidget;
    auto* column = newColumn(all, {}, {0, 4, 4, 0}, 8);
    const auto addText = [&](const std::string& text, const char* role) {
        QLabel* label = wrappedLabel(qt(text), role);
        label->setMinimumWidth(50);
        label->setTextInteractionFlags(Qt::TextSelectableByMouse);
        column->addWidget(label);
    };
    const auto& changes = trend.found.changes;
    // The newest comes first.
    for (std::size_t index = changes.size(); index-- > 0;) {
        addText(describe(trend, changes[index]), "heading");
        auto* compare = newButton("compareChange", "Compare before with after");
        connect(compare, &QPushButton::clicked, this, [this, index] { emit comparisonWanted(index); });
        column->addWidget(compare, 0, Qt::AlignLeft);
        column->addSpacing(4);
    }
    for (const std::string& remark : remarksOn(trend))
        addText(remark, nullptr);
    addText(describeNights(trend), "muted");
    for (const std::string& note : notes)
        addText(note, "muted");
    column->addStretch();
    setWidget(all);
}

} // namespace mpilens
