#include "ui/explore/tabs/findingstab.h"

#include "core/view/explore/resulttext.h"
#include "ui/parts/plaintext.h"
#include "ui/parts/richtext.h"
#include "ui/parts/widgets.h"
#include "ui/plot/palette.h"

#include <QListWidget>
#include <QTextBrowser>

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

} // namespace

std::vector<Finding> findingsOf(const Presentation& presentation)
{
    const auto& current = presentation.workspace.current;
    const Entry* entry = current ? presentation.workspace.find(current->entry) : nullptr;
    if (entry == nullptr)
        return {};
    auto findings = entry->analysed->findings;
    std::erase_if(findings, [&](const Finding& finding) { return entry->live && finding.id == "incomplete"; });
    return findings;
}

FindingsTab::FindingsTab(Store& store, QWidget* parent)
    : QSplitter(parent), m_store(store), m_list(new QListWidget), m_text(new QTextBrowser)
{
    nameWidget(m_list, "findings", "Findings");
    m_list->setFrameShape(NoFrame);
    m_list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_text->setAccessibleName("Explanation");
    m_text->setFrameShape(NoFrame);
    addWidget(m_list);
    addWidget(m_text);
    setHandleWidth(1);
    setSizes({300, 700});
    connect(m_list, &QListWidget::currentRowChanged, this, &FindingsTab::explain);
    connect(m_list, &QListWidget::itemSelectionChanged, this, &FindingsTab::highlight);
}

void FindingsTab::display(const Presentation& presentation)
{
    const QSignalBlocker quiet(m_list);
    const int entry = presentation.workspace.current ? presentation.workspace.current->entry : 0;
    const int selected = std::exchange(m_entry, entry) == entry ? m_list->currentRow() : -1;
    m_findings = findingsOf(presentation);
    const bool several = presentation.current && presentation.current->analysed->curves.size() > 1;
    while (m_list->count() > std::ssize(m_findings))
        delete m_list->takeItem(m_list->count() - 1);
    for (int row = 0; row < std::ssize(m_findings); ++row) {
        if (row == m_list->count())
            m_list->addItem(QString());
        m_list->item(row)->setText(captionOf(m_findings[row], several));
        m_list->item(row)->setIcon(
            iconOf(m_findings[row].severity == Severity::Warning ? SeriesStyle{2, "#e69f00"} : SeriesStyle{-1},
                   Palette::of(palette())));
        m_list->item(row)->setToolTip(qt(nameOf(m_findings[row].severity)));
    }
    if (selected != m_list->currentRow())
        m_list->setCurrentRow(selected);
    explain();
}

void FindingsTab::explain()
{
    if (m_findings.empty()) {
        showHtml(*m_text, "<p class='muted'>Nothing to report about this run.</p>");
        return;
    }
    const Finding& finding =
        m_findings[std::clamp<int>(m_list->currentRow(), 0, static_cast<int>(m_findings.size()) - 1)];
    showHtml(*m_text, findingHtml(finding));
}

void FindingsTab::highlight()
{
    const int row = m_list->selectedItems().isEmpty() ? -1 : m_list->row(m_list->selectedItems().first());
    const Finding finding = row < 0 ? Finding() : m_findings[row];
    m_store.edit([&](Workspace& workspace) {
        workspace.highlighted = finding.sizes;
        const Entry* entry = workspace.find(m_entry);
        for (std::size_t index = 0; entry != nullptr && index < entry->series.size(); ++index) {
            if (entry->analysed->run.series[index].name == finding.series) {
                workspace.current = {m_entry, index};
                workspace.show(*workspace.current, true);
            }
        }
    });
}

} // namespace mpilens
