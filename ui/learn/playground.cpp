#include "ui/learn/playground.h"

#include "core/view/learn/figures.h"
#include "ui/parts/plaintext.h"
#include "ui/parts/widgets.h"
#include "ui/plot/figureview.h"

#include <QGridLayout>
#include <QPushButton>
#include <QSlider>

namespace mpilens::learn
{
namespace
{

constexpr int notchesPerDecade = 100;

int notchOf(double value)
{
    return static_cast<int>(std::lround(notchesPerDecade * std::log10(std::clamp(value, 1e-12, 1e15))));
}

double valueAtNotch(int notch)
{
    return std::pow(10.0, static_cast<double>(notch) / notchesPerDecade);
}

/// The range is whole decades, so that the middle of a slider does not give the answer away.
void spanAround(QSlider& slider, double value)
{
    const int decade =
        notchesPerDecade * static_cast<int>(std::floor(static_cast<double>(notchOf(value)) / notchesPerDecade));
    const QSignalBlocker quiet(slider);
    slider.setRange(decade - notchesPerDecade, decade + 2 * notchesPerDecade);
}

} // namespace

Playground::Playground()
    : m_latency(new QSlider(Qt::Horizontal)), m_bandwidth(new QSlider(Qt::Horizontal)),
      m_latencyText(plainLabel({}, "heading")), m_bandwidthText(plainLabel({}, "heading")),
      m_error(named(plainLabel({}, "headline"), "error")), m_remark(named(clippedLabel("muted"), "errorRemark")),
      m_showBest(newButton("bestFit", "Best fit", "Move the sliders to the values with the least error")),
      m_plot(named(new FigureView, "playgroundPlot"))
{
    auto* grid = newLayout<QGridLayout>(nullptr, {12, 8, 12, 0});
    grid->setHorizontalSpacing(12);
    const auto addRow = [&](int row, const QString& name, QSlider* slider, QLabel* text, const QString& tip) {
        named(slider, name.toLower(), name, tip);
        slider->setPageStep(notchesPerDecade / 10);
        text->setMinimumWidth(fontMetrics().horizontalAdvance("0.000 MB/s "));
        grid->addWidget(plainLabel(name), row, 0);
        grid->addWidget(slider, row, 1);
        grid->addWidget(text, row, 2);
    };
    addRow(0, "Latency", m_latency, m_latencyText, "The time of an empty message");
    addRow(1, "Bandwidth", m_bandwidth, m_bandwidthText, "The rate at which a long message's bytes arrive");
    m_error->setToolTip("The root mean square, over all sizes, of (measured − model) / measured");
    m_error->setMinimumWidth(fontMetrics().horizontalAdvance("Error 0000%") * 3 / 2);
    grid->addLayout(newRow(nullptr, {m_error, {m_remark, 1}, m_showBest}), 2, 0, 1, 3);
    newColumn(this, {grid, {m_plot, 1}}, {});

    connect(m_latency, &QSlider::valueChanged, this,
            [this](int notch) { setManualModel({valueAtNotch(notch), m_guess.bytesPerSecond}); });
    connect(m_bandwidth, &QSlider::valueChanged, this,
            [this](int notch) { setManualModel({m_guess.latencySeconds, valueAtNotch(notch)}); });
    connect(m_showBest, &QPushButton::clicked, this, [this] { setManualModel(*m_best); });
}

void Playground::setCurve(const Curve& curve)
{
    m_curve = curve;
    m_best = lessons::bestManualModel(curve);
    m_showBest->setEnabled(m_best.has_value());
    lessons::ManualModel centre = m_best.value_or(lessons::ManualModel{1e-6, 1e9});
    centre.latencySeconds = std::max(centre.latencySeconds, 1e-8);
    spanAround(*m_latency, centre.latencySeconds);
    spanAround(*m_bandwidth, centre.bytesPerSecond);
    setManualModel({4 * centre.latencySeconds, centre.bytesPerSecond / 3});
}

void Playground::setManualModel(const lessons::ManualModel& guess)
{
    m_guess = guess;
    for (const auto& [slider, value] :
         {std::pair{m_latency, guess.latencySeconds}, {m_bandwidth, guess.bytesPerSecond}}) {
        const QSignalBlocker quiet(slider);
        slider->setValue(notchOf(value));
    }
    m_latencyText->setText(qt(formatSeconds(guess.latencySeconds)));
    m_bandwidthText->setText(qt(formatBandwidth(guess.bytesPerSecond)));
    m_latency->setAccessibleDescription(m_latencyText->text());
    m_bandwidth->setAccessibleDescription(m_bandwidthText->text());
    const std::string error = formatPercent(lessons::errorOf(guess, m_curve));
    m_error->setText(qt("Error " + error));
    const std::string least = m_best ? formatPercent(lessons::errorOf(*m_best, m_curve)) : "";
    const std::string remark =
        error == least ? "No single line has a smaller error." : "The best single line has an error of " + least + ".";
    m_remark->setText(m_best ? qt(remark) : QString());
    m_plot->setFigure(manualModelFigure(guess, m_curve));
}

} // namespace mpilens::learn
