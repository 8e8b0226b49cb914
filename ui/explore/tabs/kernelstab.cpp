#include "ui/explore/tabs/kernelstab.h"

#include "core/base/error.h"
#include "core/plan/catalogue.h"
#include "core/view/explore/applicationfigures.h"
#include "ui/explore/tabs/ownership.h"
#include "ui/parts/plaintext.h"
#include "ui/parts/widgets.h"
#include "ui/plot/figureview.h"

#include <QHBoxLayout>

namespace mpilens
{
namespace
{

/// Nothing for CTF's output, which does not say, or for a file whose options have been tampered with.
std::optional<TensorPlan> planBehind(const PlottedSeries& shown)
{
    const auto& launches = shown.analysed->run.launches;
    const std::string& benchmark = shown.curve().series.benchmark;
    const auto launch = std::ranges::find(launches, benchmark, &Launch::benchmark);
    try {
        if (launch != launches.end())
            return tensorPlanOf(checked(engineOptions(benchmarkNamed(benchmark)), launch->options),
                                shown.curve().series.ranks);
    } catch (const InputError&) { // NOLINT(bugprone-empty-catch): the picture is left out
    }
    return std::nullopt;
}

} // namespace

KernelsTab::KernelsTab(QWidget* parent)
    : QWidget(parent), m_list(newSizeList()), m_boxes(new FigureView), m_ownership(new Ownership)
{
    m_list->setToolTip("One rank's share of the tensor");
    nameWidget(m_boxes, "boxes", "Box plot of each kernel");
    auto* row = newLayout<QHBoxLayout>(this, {}, 0);
    row->addWidget(m_list);
    row->addWidget(m_boxes, 1);
    row->addWidget(m_ownership);
    connect(m_list, &QListWidget::currentRowChanged, this, [this](int index) {
        m_chosen = index >= 0 ? std::optional(m_sizes[index]) : std::nullopt;
        draw();
    });
}

void KernelsTab::display(const Presentation& presentation)
{
    if (!presentation.current)
        return;
    m_entry = *presentation.workspace.find(presentation.current->key.entry);
    m_sizes = kernelSizes(m_entry.analysed->curves);
    m_ownership->setPlan(planBehind(*presentation.current));
    const QSignalBlocker quiet(m_list);
    m_list->clear();
    for (const Bytes bytes : m_sizes) {
        m_list->addItem(qt(formatRoughBytes(static_cast<double>(bytes))));
        if (!m_chosen || bytes <= m_chosen || m_list->count() == 1)
            m_list->setCurrentRow(m_list->count() - 1);
    }
    draw();
}

void KernelsTab::draw()
{
    m_boxes->setFigure(m_list->currentRow() < 0
                           ? Figure()
                           : boxFigure(kernelsAt(m_entry.analysed->curves, m_sizes[m_list->currentRow()]), m_entry));
}

} // namespace mpilens
