// Sliders for latency and bandwidth that move a model over a measured curve, and the model's error.
#pragma once

#include "core/lessons/manualmodel.h"

#include <QWidget>

class QLabel;
class QPushButton;
class QSlider;

namespace mpilens
{
class FigureView;
}

namespace mpilens::learn
{

class Playground : public QWidget
{
    Q_OBJECT

public:
    Playground();

    /// The sliders start away from the best values, which are for the student to find.
    void setCurve(const Curve& curve);

private:
    void setManualModel(const lessons::ManualModel& guess);

    Curve m_curve;
    lessons::ManualModel m_guess;
    std::optional<lessons::ManualModel> m_best;
    QSlider* m_latency;
    QSlider* m_bandwidth;
    QLabel* m_latencyText;
    QLabel* m_bandwidthText;
    QLabel* m_error;
    QLabel* m_remark;
    QPushButton* m_showBest;
    FigureView* m_plot;
};

} // namespace mpilens::learn
