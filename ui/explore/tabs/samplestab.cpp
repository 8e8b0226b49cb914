#include "ui/explore/tabs/samplestab.h"

#include "core/view/explore/samplefigures.h"
#include "ui/parts/plaintext.h"
#include "ui/parts/widgets.h"
#include "ui/plot/figureview.h"

namespace mpilens
{

SamplesTab::SamplesTab() : m_sizes(newSizeList()), m_histogram(new FigureView), m_sequence(new FigureView)
{
    named(m_histogram, "histogram", "Histogram of the samples");
    m_sequence->setAccessibleName("Samples in order");
    newRow(this, {m_sizes, {m_histogram, 1}, {m_sequence, 1}}, {}, 0);
    connect(m_sizes, &QListWidget::currentRowChanged, this, [this](int index) {
        if (index >= 0)
            choose(m_shown->curve().points[index].bytes);
    });
}

void SamplesTab::display(const Presentation& presentation)
{
    m_shown = presentation.current;
    m_whyEmpty = !m_shown && presentation.workspace.currentDataSet() != nullptr
                     ? "This run has no curve, so it has no samples by size."
                     : "This file contains no raw samples.";
    const QSignalBlocker quiet(m_sizes);
    m_sizes->clear();
    for (const Summary& point : m_shown ? m_shown->curve().points : std::vector<Summary>())
        m_sizes->addItem(m_shown->curve().series.hasSizes() ? qt(formatBytes(point.bytes)) : "all");
    draw();
}

void SamplesTab::choose(Bytes bytes)
{
    m_bytes = bytes;
    m_histogram->setZoom({});
    m_sequence->setZoom({});
    draw();
}

void SamplesTab::draw()
{
    Figure histogram{.note = m_whyEmpty};
    Figure sequence;
    if (m_shown && !m_shown->curve().points.empty()) {
        const Curve& curve = m_shown->curve();
        const auto index =
            std::min(std::ranges::lower_bound(curve.points, m_bytes, {}, &Summary::bytes) - curve.points.begin(),
                     std::ssize(curve.points) - 1);
        const QSignalBlocker quiet(m_sizes);
        m_sizes->setCurrentRow(static_cast<int>(index));
        const Point& point = m_shown->analysed->run.series[m_shown->key.series].points[index];
        if (!point.samples.empty()) {
            histogram = histogramFigure(point, curve.points[index], m_shown->style);
            sequence = sequenceFigure(point, curve.points[index], curve.drift, m_shown->style);
        }
    }
    m_histogram->setFigure(std::move(histogram));
    m_sequence->setFigure(std::move(sequence));
}

} // namespace mpilens
