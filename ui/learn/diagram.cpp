#include "ui/learn/diagram.h"

#include "core/base/text.h"
#include "core/lessons/amount.h"
#include "ui/learn/diagramview.h"
#include "ui/parts/plaintext.h"
#include "ui/parts/widgets.h"

#include <QCheckBox>
#include <QComboBox>
#include <QPushButton>
#include <QSlider>
#include <QSpinBox>

#include <fmt/format.h>

#include <cmath>

namespace mpilens::learn
{
namespace
{

constexpr int stepMilliseconds = 600;

std::string basisOf(const lessons::DiagramScript& script, const Fit& fit, bool collective)
{
    const bool beyond = std::ranges::any_of(script.steps, [&](const lessons::DiagramStep& step) {
        return step.bytes > static_cast<double>(fit.pieces.back().to);
    });
    return fmt::format("Total = {}, where T is the ping-pong's time for a message{}. {}", script.formula,
                       beyond ? ", here extrapolated beyond " + formatBytes(fit.pieces.back().to) : "",
                       collective ? "Contention and arithmetic are left out."
                                  : "A handshake message counts as an empty one.");
}

} // namespace

Diagram::Diagram(const lessons::DiagramOptions& first)
    : m_pattern(new QComboBox), m_ranks(new QSpinBox), m_late(new QCheckBox("Late receiver")), m_size(new QComboBox),
      m_total(named(wrappedLabel({}, "heading"), "total")), m_basis(wrappedLabel({}, "muted")), m_view(new DiagramView),
      m_caption(named(wrappedLabel(), "caption")), m_back(new QPushButton("Back")), m_play(new QPushButton("Play")),
      m_step(new QPushButton("Step")), m_slider(new QSlider(Qt::Horizontal))
{
    named(m_pattern, "pattern", "Pattern", "The protocol or algorithm");
    named(m_ranks, "diagramRanks", "Ranks", "p, the number of ranks");
    named(m_late, "lateReceiver", "Late receiver", "Rank 1 computes for a while before it calls MPI_Recv");
    named(m_size, "diagramSize", "Size", "n: the message, the vector, or in an all-to-all the block for one rank");
    named(m_back, "back", "Back", "Go back one step");
    named(m_play, "play", "Play or pause", "Play to the end, or pause");
    named(m_step, "step", "Step", "Play the next step");
    named(m_slider, "beat", "Steps done", "Go to any step");
    m_caption->setAlignment(Qt::AlignTop);
    m_play->setProperty("role", "primary");

    for (const lessons::DiagramPattern& pattern : lessons::patterns())
        m_pattern->addItem(qt(pattern.title), qt(pattern.name));
    m_pattern->setCurrentIndex(m_pattern->findData(qt(first.pattern)));
    m_ranks->setRange(2, lessons::mostDiagramRanks);
    m_ranks->setSuffix(" ranks");
    m_ranks->setValue(first.ranks);
    std::set<Bytes> sizes = {first.bytes};
    for (Bytes bytes = 4; bytes <= 16 * mebibyte; bytes *= 4)
        sizes.insert(bytes);
    for (const Bytes bytes : sizes)
        m_size->addItem(qt(formatBytes(bytes)), qlonglong{bytes});
    m_size->setCurrentIndex(m_size->findData(qlonglong{first.bytes}));

    auto* choices = newRow(nullptr, {m_pattern, m_size, m_ranks, m_late});
    choices->addStretch();
    auto* player = newRow(nullptr, {m_play, m_back, m_step, m_slider});
    newColumn(this, {choices, m_total, m_basis, {m_view, 1}, m_caption, player}, {12, 8, 12, 4});
    connectControls();
}

void Diagram::connectControls()
{
    for (QComboBox* box : {m_pattern, m_size})
        connect(box, &QComboBox::currentIndexChanged, this, &Diagram::rewrite);
    connect(m_ranks, &QSpinBox::valueChanged, this, &Diagram::rewrite);
    connect(m_late, &QCheckBox::toggled, this, &Diagram::rewrite);
    connect(&m_motion, &QVariantAnimation::valueChanged, this, [this](const QVariant& value) {
        if (m_motion.state() == QAbstractAnimation::Running)
            showPosition(value.toDouble());
    });
    connect(&m_motion, &QVariantAnimation::stateChanged, this, [this](QAbstractAnimation::State state) {
        m_play->setText(state == QAbstractAnimation::Running ? "Pause" : "Play");
    });
    const auto jumpTo = [this](double step) {
        m_motion.stop();
        showPosition(step);
    };
    connect(m_slider, &QSlider::valueChanged, this, jumpTo);
    connect(m_back, &QPushButton::clicked, this, [this, jumpTo] { jumpTo(std::ceil(m_view->position()) - 1); });
    connect(m_step, &QPushButton::clicked, this, [this] {
        // A second press need not wait for the first step to end.
        if (m_motion.state() == QAbstractAnimation::Running)
            showPosition(std::floor(m_view->position()) + 1);
        glideTo(static_cast<int>(m_view->position()) + 1, stepMilliseconds);
    });
    connect(m_play, &QPushButton::clicked, this, [this] {
        constexpr int wholeMilliseconds = 12'000;
        if (m_motion.state() == QAbstractAnimation::Running)
            m_motion.stop();
        else
            glideTo(m_slider->maximum(),
                    std::min(wholeMilliseconds / std::max(m_slider->maximum(), 1), 2 * stepMilliseconds));
    });
}

void Diagram::setModel(const Fit& fit)
{
    m_fit = fit;
    rewrite();
}

void Diagram::hideEvent(QHideEvent* /*event*/)
{
    m_motion.stop();
}

void Diagram::rewrite()
{
    if (!m_fit.ok())
        return;
    m_motion.stop();
    // Patterns come in pairs that do the same job.
    const lessons::DiagramPattern& pattern = lessons::patterns()[m_pattern->currentIndex()];
    const lessons::DiagramPattern& rival = lessons::patterns()[m_pattern->currentIndex() ^ 1];
    const bool collective = pattern.operation != Operation::None;
    m_ranks->setVisible(collective);
    m_late->setVisible(!collective);
    lessons::DiagramOptions options{pattern.name, m_ranks->value(), m_size->currentData().toLongLong(),
                                    m_late->isChecked()};
    m_view->setScript(lessons::diagramScriptOf(options, m_fit), pattern.title + ", " + formatBytes(options.bytes));
    const lessons::DiagramScript& script = m_view->script();
    options.pattern = rival.name;
    m_total->setText(qt(fmt::format("Model: {} in {}  ({}, {})", formatSeconds(script.seconds()),
                                    counted(script.steps.size(), "step", "steps"), rival.title,
                                    formatSeconds(lessons::diagramScriptOf(options, m_fit).seconds()))));
    m_basis->setText(qt(basisOf(script, m_fit, collective)));
    const QSignalBlocker quiet(m_slider);
    m_slider->setRange(0, static_cast<int>(script.steps.size()));
    showPosition(0);
}

/// From the end, it starts over.
void Diagram::glideTo(int step, int millisecondsPerStep)
{
    m_motion.stop();
    if (m_view->position() >= m_slider->maximum()) {
        step = step > m_slider->maximum() ? 1 : step;
        showPosition(0);
    }
    m_motion.setStartValue(m_view->position());
    m_motion.setEndValue(static_cast<double>(step));
    m_motion.setDuration(static_cast<int>((step - m_view->position()) * millisecondsPerStep) + 1);
    m_motion.start();
}

void Diagram::showPosition(double position)
{
    m_view->setPosition(position);
    const lessons::DiagramScript& script = m_view->script();
    const auto begun = static_cast<int>(std::ceil(m_view->position()));
    const QSignalBlocker quiet(m_slider);
    m_slider->setValue(begun);
    std::string caption = "Press Play or Step. The blocks on the left " + script.blockLegend + ".";
    if (begun > 0) {
        const lessons::DiagramStep& step = script.steps[begun - 1];
        caption = fmt::format("Step {} of {}. {}", begun, script.steps.size(), step.caption);
        if (!step.messages.empty())
            caption += fmt::format(" {} of {}, {}.", counted(step.messages.size(), "message", "messages"),
                                   lessons::format({step.bytes, lessons::sizeUnit}),
                                   formatSeconds(step.seconds.high - step.seconds.low));
    }
    // Otherwise the diagram would jump whenever the caption wraps differently.
    m_caption->setMinimumHeight(2 * m_caption->fontMetrics().lineSpacing() + 2);
    m_caption->setText(qt(caption));
    m_view->setAccessibleDescription(m_caption->text());
}

} // namespace mpilens::learn
