#include "ui/explore/tabs/tabs.h"

#include "core/view/explore/resulttext.h"
#include "ui/parts/plaintext.h"
#include "ui/parts/richtext.h"
#include "ui/parts/widgets.h"
#include "ui/plot/palette.h"

namespace mpilens
{
namespace
{

QString captionOf(const Finding& finding, bool namesSeries)
{
    QString caption = qt(finding.id);
    if (!finding.sizes.empty())
        caption += "  ·  " + qt(formatSizeRange(finding.sizes.front(), finding.sizes.back()));
    return namesSeries && !finding.series.empty() ? caption + "  ·  " + qt(finding.series) : caption;
}

/// Keeps the rows that there are, so that the selection stays while a run streams in.
void listFindings(QListWidget& list, const Presentation& presentation)
{
    const auto findings = findingsOf(presentation);
    const bool several = presentation.current && presentation.current->analysed->curves.size() > 1;
    while (list.count() > std::ssize(findings))
        delete list.takeItem(list.count() - 1);
    for (int row = 0; row < std::ssize(findings); ++row) {
        QListWidgetItem* item = row < list.count() ? list.item(row) : new QListWidgetItem(&list);
        item->setText(captionOf(findings[row], several));
        item->setIcon(iconOf(findings[row].severity == Severity::Warning ? SeriesStyle{2, "#e69f00"} : SeriesStyle{-1},
                             Palette::of(list.palette())));
        item->setToolTip(qt(nameOf(findings[row].severity)));
    }
}

/// A row of -1 removes the highlight.
void highlightFinding(Store& store, int row)
{
    const auto findings = findingsOf(store.presentation());
    const Finding finding = row >= 0 && row < std::ssize(findings) ? findings[row] : Finding();
    const int id = store.presentation().workspace.current.value_or(SeriesKey()).entry;
    store.edit([&](Workspace& workspace) {
        workspace.highlighted = finding.sizes;
        const Entry* entry = workspace.find(id);
        for (std::size_t index = 0; entry != nullptr && index < entry->series.size(); ++index) {
            if (entry->analysed->run.series[index].name == finding.series) {
                workspace.current = {id, index};
                workspace.show(*workspace.current, true);
            }
        }
    });
}

} // namespace

DetailTab findingsTab(Store& store)
{
    auto* list = named(new QListWidget, "findings", "Findings");
    list->setFrameShape(QFrame::NoFrame);
    list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    QTextBrowser* text = newBrowser("Explanation");

    const auto explain = [=, &store] {
        const auto findings = findingsOf(store.presentation());
        const auto row = static_cast<std::size_t>(std::max(list->currentRow(), 0));
        showHtml(*text, row < findings.size() ? findingHtml(findings[row])
                                              : "<p class='muted'>Nothing to report about this run.</p>");
    };
    QObject::connect(list, &QListWidget::currentRowChanged, text, explain);
    QObject::connect(list, &QListWidget::itemSelectionChanged, text,
                     [list, &store] { highlightFinding(store, list->row(list->selectedItems().value(0))); });
    const auto display = [=, listedEntry = 0](const Presentation& presentation) mutable {
        const QSignalBlocker quiet(list);
        const int entry = presentation.workspace.current.value_or(SeriesKey()).entry;
        const int selected = std::exchange(listedEntry, entry) == entry ? list->currentRow() : -1;
        listFindings(*list, presentation);
        if (selected != list->currentRow())
            list->setCurrentRow(selected);
        explain();
    };
    return {addPanes(new QSplitter, {list, text}, {300, 700}), display};
}

} // namespace mpilens
