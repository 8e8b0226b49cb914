#include "ui/learn/diagramview.h"

#include "ui/parts/plaintext.h"
#include "ui/plot/look.h"
#include "ui/plot/scale.h"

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
    DiagramPainter(QWidget& widget, const lessons::Script& script, double position)
        : m_painter(&widget), m_ink(Ink::of(widget.palette())), m_script(script), m_position(position),
          m_line(QFontMetricsF(widget.font()).height())
    {
        m_painter.fillRect(widget.rect(), m_ink.paper);
        const double strip = script.holdings.front().front().size() > 1 ? 7 * m_line : 2.6 * m_line;
        m_blocks = QRectF(2.8 * m_line, 1.7 * m_line, strip, widget.height() - 4.6 * m_line);
        m_lanes = QRectF(QPointF(m_blocks.right() + 1.2 * m_line, m_blocks.top()),
                         QPointF(widget.width() - 2 * m_line, m_blocks.bottom()));
        m_pitch = m_lanes.height() / script.ranks;
    }

    void paint()
    {
        paintAxis();
        paintRanks();
        m_painter.setRenderHint(QPainter::Antialiasing);
        paintSpells();
        for (std::size_t beat = 0; beat < m_script.beats.size(); ++beat)
            paintBeat(m_script.beats[beat], m_position - static_cast<double>(beat));
        m_painter.setPen(QPen(m_ink.faint, 1, Qt::DashLine));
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
        const std::size_t index = std::min(static_cast<std::size_t>(m_position), m_script.beats.size() - 1);
        return std::lerp(m_script.beats[index].seconds.low, m_script.beats[index].seconds.high,
                         m_position - static_cast<double>(index));
    }

    /// Centred on the point, but kept within the widget.
    void write(QPointF centre, const QString& text, const QColor& colour, bool onPaper = false)
    {
        QRectF box(0, 0, m_painter.fontMetrics().horizontalAdvance(text) + 6, m_line);
        box.moveCenter(centre);
        box.moveRight(std::min<double>(box.right(), m_painter.window().width()));
        if (onPaper)
            m_painter.fillRect(box, faded(m_ink.paper, 0.85));
        m_painter.setPen(colour);
        m_painter.drawText(box, Qt::AlignCenter, text);
    }

    void paintAxis()
    {
        const double headings = m_lanes.top() - 0.8 * m_line;
        write({1.4 * m_line, headings}, "Rank", m_ink.faint);
        write({m_blocks.center().x() + 0.2 * m_line, headings}, "Holds", m_ink.faint);
        write({m_lanes.center().x(), m_lanes.bottom() + 2 * m_line}, "Time in the model, not measured", m_ink.text);
        if (m_script.seconds() <= 0)
            return;
        const Scale scale({.quantity = Quantity::Seconds, .range = Interval{0, m_script.seconds()}}, {});
        for (const Tick& tick : scale.ticks(std::max(2, static_cast<int>(m_lanes.width() / (5 * m_line))))) {
            const double x = m_lanes.left() + tick.position * m_lanes.width();
            m_painter.setPen(m_ink.grid);
            m_painter.drawLine(QLineF(x, m_lanes.top(), x, m_lanes.bottom()));
            write({x, m_lanes.bottom() + 0.8 * m_line}, qt(tick.label), m_ink.faint);
        }
    }

    void paintRanks()
    {
        int every = 1;
        while (every * m_pitch < m_line && every < m_script.ranks)
            every *= 2;
        const lessons::Holdings& holdings = m_script.holdings[static_cast<std::size_t>(m_position)];
        const double height = std::min(0.8 * m_pitch, 1.2 * m_line);
        for (int rank = 0; rank < m_script.ranks; ++rank) {
            if (rank % every == 0)
                write({1.4 * m_line, yOf(rank)}, QString::number(rank), m_ink.text);
            m_painter.setPen(faded(m_ink.faint, every > 1 ? 0.15 : 0.45));
            m_painter.drawLine(QLineF(m_lanes.left(), yOf(rank), m_lanes.right(), yOf(rank)));
            const double width = m_blocks.width() / static_cast<double>(holdings[rank].size());
            QRectF cell(m_blocks.left(), yOf(rank) - height / 2, width > 4 ? width - 1.5 : width, height);
            for (const float share : holdings[rank]) {
                m_painter.fillRect(cell, m_ink.grid);
                if (share > 0)
                    m_painter.fillRect(cell, faded(m_ink.colourOf({2}), share < 1 ? 0.1 + 0.55 * share : 1));
                cell.translate(width, 0);
            }
        }
    }

    void paintSpells()
    {
        for (const lessons::Spell& spell : m_script.spells) {
            if (now() <= spell.seconds.low)
                continue;
            const QRectF bar(QPointF(xOf(spell.seconds.low), yOf(spell.rank) - 0.25 * m_line),
                             QPointF(xOf(std::min(spell.seconds.high, now())) - 1, yOf(spell.rank) + 0.25 * m_line));
            m_painter.fillRect(bar, faded(m_ink.faint, 0.35));
            write({xOf((spell.seconds.low + spell.seconds.high) / 2),
                   yOf(spell.rank) + (spell.rank == 0 ? -1 : 1) * m_line},
                  qt(spell.label), m_ink.faint);
        }
    }

    /// `progress` is below 0 before the beat, and above 1 after it.
    void paintBeat(const lessons::Beat& beat, double progress)
    {
        const bool current = progress > 0 && progress <= 1;
        const bool crowded = m_script.beats.size() * m_script.ranks > 600;
        if (progress <= 0 && crowded)
            return;
        const QColor colour = current        ? m_ink.colourOf({1})
                              : progress > 1 ? faded(m_ink.colourOf({0}), crowded ? 0.45 : 0.8)
                                             : faded(m_ink.faint, 0.3);
        const double width = std::clamp(m_pitch / 12, 1.0, 2.0) * (current ? 1.3 : 1);
        // Thousands of smooth lines would take longer than a frame.
        m_painter.setRenderHint(QPainter::Antialiasing, current || !crowded);
        for (const lessons::Message& message : beat.messages) {
            QLineF path(xOf(beat.seconds.low), yOf(message.from), xOf(beat.seconds.high), yOf(message.to));
            const QPointF labelled = path.pointAt(0.35);
            if (current)
                path.setP2(path.pointAt(progress));
            m_painter.setPen(QPen(colour, width));
            m_painter.drawLine(path);
            if (current || (progress > 0 && !crowded))
                paintArrowhead(path, colour, 2 + 3 * width);
            if (!beat.label.empty() && progress > 0)
                write({std::max(labelled.x(), m_lanes.left() + 3 * m_line),
                       labelled.y() + (beat.bytes > 0 ? 0.15 * m_pitch : 0)},
                      qt(beat.label), m_ink.text, true);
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

    QPainter m_painter;
    Ink m_ink;
    const lessons::Script& m_script;
    double m_position;
    double m_line; ///< The height of a line of text, which is the unit of the layout.
    QRectF m_blocks;
    QRectF m_lanes;
    double m_pitch = 0;
};

} // namespace

DiagramView::DiagramView(QWidget* parent) : QWidget(parent)
{
    setMinimumSize(320, 180);
    setAccessibleName("Message diagram");
}

void DiagramView::setScript(lessons::Script script)
{
    m_script = std::move(script);
    setToolTip(plainTip("An arrow is a message. The blocks on the left: " + qt(m_script.holdingsMean) + "."));
    setPosition(0);
}

void DiagramView::setPosition(double position)
{
    m_position = std::clamp(position, 0.0, static_cast<double>(m_script.beats.size()));
    update();
}

void DiagramView::paintEvent(QPaintEvent* /*event*/)
{
    if (!m_script.beats.empty())
        DiagramPainter(*this, m_script, m_position).paint();
}

} // namespace mpilens::learn
