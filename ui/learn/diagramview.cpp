#include "ui/learn/diagramview.h"

#include "core/view/figure/scale.h"
#include "ui/parts/plaintext.h"
#include "ui/plot/chart.h"

#include <QPainter>

#include <cmath>

namespace mpilens::learn
{
namespace
{

QColor faded(QColor colour, double opacity)
{
    colour.setAlphaF(static_cast<float>(opacity));
    return colour;
}

/// One frame.
class DiagramPainter
{
public:
    DiagramPainter(QPainter& painter, const QRectF& room, const Palette& colours, const lessons::DiagramScript& script,
                   double position)
        : m_painter(painter), m_room(room), m_colours(colours), m_script(script), m_position(position),
          m_isFinished(!isOnScreen(painter) && position >= static_cast<double>(script.steps.size())),
          m_line(QFontMetricsF(painter.font()).height())
    {
        m_painter.fillRect(room, m_colours.paper);
        const double strip = script.blockFill.front().front().size() > 1 ? 7 * m_line : 2.6 * m_line;
        m_blocks = QRectF(2.8 * m_line, room.top() + 1.7 * m_line, strip, room.height() - 4.6 * m_line);
        m_lanes = QRectF(QPointF(m_blocks.right() + 1.2 * m_line, m_blocks.top()),
                         QPointF(room.right() - 2 * m_line, m_blocks.bottom()));
        m_pitch = m_lanes.height() / script.ranks;
    }

    void paint()
    {
        paintAxis();
        paintRanks();
        m_painter.setRenderHint(QPainter::Antialiasing);
        paintActivities();
        for (std::size_t step = 0; step < m_script.steps.size(); ++step)
            paintStep(m_script.steps[step], m_position - static_cast<double>(step) + (m_isFinished ? 1 : 0));
        if (m_isFinished)
            return;
        m_painter.setPen(QPen(m_colours.faint, 1, Qt::DashLine));
        m_painter.drawLine(QLineF(xOf(now()), m_lanes.top(), xOf(now()), m_lanes.bottom()));
    }

private:
    double xOf(double seconds) const
    {
        return m_lanes.left() + (m_script.seconds() > 0 ? seconds / m_script.seconds() : 0) * m_lanes.width();
    }
    double yOf(int rank) const { return m_lanes.top() + (rank + 0.5) * m_pitch; }

    double now() const
    {
        const std::size_t index = std::min(static_cast<std::size_t>(m_position), m_script.steps.size() - 1);
        return std::lerp(m_script.steps[index].seconds.low, m_script.steps[index].seconds.high,
                         m_position - static_cast<double>(index));
    }

    /// Centred on the point, but kept within the picture.
    void write(QPointF centre, const QString& text, const QColor& colour, bool onPaper = false)
    {
        QRectF box(0, 0, m_painter.fontMetrics().horizontalAdvance(text) + 6, m_line);
        box.moveCenter(centre);
        box.moveRight(std::min(box.right(), m_room.right()));
        if (onPaper)
            m_painter.fillRect(box, faded(m_colours.paper, 0.85));
        m_painter.setPen(colour);
        m_painter.drawText(box, Qt::AlignCenter, text);
    }

    void paintAxis()
    {
        const double headings = m_lanes.top() - 0.8 * m_line;
        write({1.4 * m_line, headings}, "Rank", m_colours.faint);
        write({m_blocks.center().x() + 0.2 * m_line, headings}, "Holds", m_colours.faint);
        write({m_lanes.center().x(), m_lanes.bottom() + 2 * m_line}, "Time in the model, not measured", m_colours.text);
        if (m_script.seconds() <= 0)
            return;
        const Scale scale({.quantity = Quantity::Seconds, .range = Interval{0, m_script.seconds()}}, {});
        for (const Tick& tick : scale.ticks(std::max(2, static_cast<int>(m_lanes.width() / (5 * m_line))))) {
            const double x = m_lanes.left() + tick.position * m_lanes.width();
            m_painter.setPen(m_colours.grid);
            m_painter.drawLine(QLineF(x, m_lanes.top(), x, m_lanes.bottom()));
            write({x, m_lanes.bottom() + 0.8 * m_line}, qt(tick.label), m_colours.faint);
        }
    }

    void paintRanks()
    {
        int every = 1;
        while (every * m_pitch < m_line && every < m_script.ranks)
            every *= 2;
        const lessons::BlockFill& blockFill = m_script.blockFill[static_cast<std::size_t>(m_position)];
        const double height = std::min(0.8 * m_pitch, 1.2 * m_line);
        for (int rank = 0; rank < m_script.ranks; ++rank) {
            if (rank % every == 0)
                write({1.4 * m_line, yOf(rank)}, QString::number(rank), m_colours.text);
            m_painter.setPen(faded(m_colours.faint, every > 1 ? 0.15 : 0.45));
            m_painter.drawLine(QLineF(m_lanes.left(), yOf(rank), m_lanes.right(), yOf(rank)));
            const double width = m_blocks.width() / static_cast<double>(blockFill[rank].size());
            QRectF cell(m_blocks.left(), yOf(rank) - height / 2, width > 4 ? width - 1.5 : width, height);
            for (const float share : blockFill[rank]) {
                m_painter.fillRect(cell, m_colours.grid);
                if (share > 0)
                    m_painter.fillRect(cell, faded(m_colours.colourOf({2}), share < 1 ? 0.1 + 0.55 * share : 1));
                cell.translate(width, 0);
            }
        }
    }

    void paintActivities()
    {
        for (const lessons::Activity& activity : m_script.activities) {
            if (now() <= activity.seconds.low)
                continue;
            const QRectF bar(
                QPointF(xOf(activity.seconds.low), yOf(activity.rank) - 0.25 * m_line),
                QPointF(xOf(std::min(activity.seconds.high, now())) - 1, yOf(activity.rank) + 0.25 * m_line));
            m_painter.fillRect(bar, faded(m_colours.faint, 0.35));
            write({xOf((activity.seconds.low + activity.seconds.high) / 2),
                   yOf(activity.rank) + (activity.rank == 0 ? -1 : 1) * m_line},
                  qt(activity.label), m_colours.faint);
        }
    }

    /// `progress` is below 0 before the beat, and above 1 after it.
    void paintStep(const lessons::DiagramStep& step, double progress)
    {
        const bool current = progress > 0 && progress <= 1;
        const bool dense = m_script.steps.size() * m_script.ranks > 600;
        if (progress <= 0 && dense)
            return;
        QColor colour = current ? m_colours.colourOf({1}) : faded(m_colours.faint, 0.3);
        if (progress > 1)
            colour = faded(m_colours.colourOf({0}), dense ? 0.45 : 0.8);
        const double width = std::clamp(m_pitch / 12, 1.0, 2.0) * (current ? 1.3 : 1);
        // Thousands of smooth lines would take longer than a frame.
        m_painter.setRenderHint(QPainter::Antialiasing, current || !dense || !isOnScreen(m_painter));
        for (const lessons::Message& message : step.messages) {
            QLineF path(xOf(step.seconds.low), yOf(message.from), xOf(step.seconds.high), yOf(message.to));
            const QPointF labelled = path.pointAt(0.35);
            if (current)
                path.setP2(path.pointAt(progress));
            m_painter.setPen(QPen(colour, width));
            m_painter.drawLine(path);
            if (current || (progress > 0 && !dense))
                paintArrowhead(path, colour, 2 + 3 * width);
            if (!step.label.empty() && progress > 0)
                write({std::max(labelled.x(), m_lanes.left() + 3 * m_line),
                       labelled.y() + (step.bytes > 0 ? 0.15 * m_pitch : 0)},
                      qt(step.label), m_colours.text, true);
        }
    }

    void paintArrowhead(const QLineF& path, const QColor& colour, double size)
    {
        QPolygonF head{path.p2()};
        for (const double turn : {157.0, 203.0})
            head << path.p2() + QLineF::fromPolar(size, path.angle() + turn).p2();
        m_painter.setBrush(colour);
        m_painter.drawPolygon(head);
    }

    QPainter& m_painter;
    QRectF m_room;
    Palette m_colours;
    const lessons::DiagramScript& m_script;
    double m_position;
    bool m_isFinished; ///< An export of the whole diagram has no current step.

    double m_line; ///< The height of a line of text, which is the unit of the layout.
    QRectF m_blocks;
    QRectF m_lanes;
    double m_pitch = 0;
};

} // namespace

DiagramView::DiagramView()
{
    setMinimumSize(320, 180);
    setAccessibleName("Message diagram");
}

void DiagramView::setScript(lessons::DiagramScript script, std::string title)
{
    m_title = std::move(title);
    m_script = std::move(script);
    setToolTip(plainTip("An arrow is a message. The blocks on the left " + qt(m_script.blockLegend) + "."));
    setPosition(0);
}

void DiagramView::setPosition(double position)
{
    m_position = std::clamp(position, 0.0, static_cast<double>(m_script.steps.size()));
    update();
}

void DiagramView::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    if (!m_script.steps.empty())
        DiagramPainter(painter, rect(), Palette::of(palette()), m_script, m_position).paint();
}

TitledDrawing DiagramView::drawing() const
{
    if (m_script.steps.empty())
        return nullptr;
    const double position = m_position > 0 ? m_position : static_cast<double>(m_script.steps.size());
    return [script = m_script, own = m_title, position](const std::string& given) -> Drawing {
        const std::string title = given.empty() ? own : given;
        return [=](QPainter& painter, QSizeF size) {
            const Palette colours = Palette::onWhite();
            const double line = QFontMetricsF(painter.font()).height();
            const QRectF heading(0, 0, size.width(), 1.8 * line);
            painter.fillRect(heading, colours.paper);
            DiagramPainter(painter, QRectF(heading.bottomLeft(), QPointF(size.width(), size.height())), colours, script,
                           position)
                .paint();
            QFont large = painter.font();
            large.setPixelSize(large.pixelSize() * 4 / 3);
            large.setWeight(QFont::DemiBold);
            painter.setFont(large);
            painter.setPen(colours.text);
            painter.drawText(heading, Qt::AlignHCenter | Qt::AlignBottom, qt(title).simplified());
        };
    };
}

} // namespace mpilens::learn
