#include "ui/explore/tabs/ownership.h"

#include "ui/plot/palette.h"

#include <QPainter>

#include <numeric>

namespace mpilens
{
namespace
{

constexpr int cornerElements = 8;

/// The first two indices that either layout spreads over ranks; unspread ones fill up.
std::vector<std::size_t> indicesWorthShowing(const TensorPlan& plan)
{
    std::vector<std::size_t> indices(plan.indices.size());
    std::iota(indices.begin(), indices.end(), 0);
    std::ranges::stable_partition(
        indices, [&](std::size_t i) { return plan.from.indices[i].processes * plan.to.indices[i].processes > 1; });
    indices.resize(std::min<std::size_t>(indices.size(), 2));
    std::ranges::sort(indices);
    return indices;
}

} // namespace

Ownership::Ownership()
{
    setObjectName("ownership");
    setAccessibleName("Which rank owns which element, before and after");
    setBackgroundRole(QPalette::Base);
    setAutoFillBackground(true);
}

void Ownership::setPlan(std::optional<TensorPlan> plan)
{
    m_plan = std::move(plan);
    setVisible(m_plan.has_value());
    update();
}

void Ownership::paintEvent(QPaintEvent* /*event*/)
{
    if (!m_plan)
        return;
    QPainter painter(this);
    const Palette colours = Palette::of(palette());
    const auto shown = indicesWorthShowing(*m_plan);
    const int line = fontMetrics().height();
    const int rows = static_cast<int>(std::min<Bytes>(cornerElements, m_plan->edges.back()));
    const int columns = shown.size() > 1 ? rows : 1;
    const int cell =
        std::max(std::min((width() / 2 - line) / cornerElements, (height() - 3 * line) / cornerElements), 4);
    const int top = (height() - cell * cornerElements) / 2;
    painter.setPen(colours.faint);
    painter.drawText(QRect(0, top + cell * cornerElements, width(), line + 4), Qt::AlignCenter,
                     QString("Owning rank; %1 down").arg(m_plan->indices[shown.front()]) +
                         (shown.size() > 1 ? QString(", %1 across").arg(m_plan->indices[shown.back()]) : QString()));
    for (const CyclicLayout* layout : {&m_plan->from, &m_plan->to}) {
        const int left = (layout == &m_plan->to ? width() / 2 : 0) + (width() / 2 - cell * columns) / 2;
        painter.setFont(font());
        painter.setPen(colours.text);
        painter.drawText(QRect(left - 40, top - line - 4, cell * columns + 80, line), Qt::AlignCenter,
                         layout == &m_plan->to ? "After" : "Before");
        QFont small = font();
        small.setPixelSize(std::max(cell * 6 / 10, 1));
        painter.setFont(small);
        std::vector<Bytes> element(m_plan->indices.size());
        for (int place = 0; place < rows * columns; ++place) {
            element[shown.back()] = place / rows;
            element[shown.front()] = place % rows;
            const int rank = layout->ownerOf(element);
            const QRect box(left + place / rows * cell, top + place % rows * cell, cell - 1, cell - 1);
            QColor fill = colours.colourOf({rank});
            fill.setAlphaF(0.4F);
            painter.fillRect(box, fill);
            painter.drawText(box, Qt::AlignCenter, QString::number(rank));
        }
    }
}

} // namespace mpilens
