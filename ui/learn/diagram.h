// The message diagram with its controls: which pattern, how many ranks, what size, and stepping through it.
#pragma once

#include "core/lessons/messages.h"

#include <QVariantAnimation>
#include <QWidget>

class QCheckBox;
class QComboBox;
class QLabel;
class QPushButton;
class QSlider;
class QSpinBox;

namespace mpilens::learn
{

class DiagramView;

class Diagram : public QWidget
{
    Q_OBJECT

public:
    explicit Diagram(const lessons::DiagramOptions& first);

    /// A ping-pong's fit, which must be ok().
    void setModel(const Fit& fit);

protected:
    void hideEvent(QHideEvent* event) override;

private:
    void connectControls();
    void rewrite();
    void glideTo(int step, int millisecondsPerStep);
    void showPosition(double position);

    Fit m_fit;
    QComboBox* m_pattern;
    QSpinBox* m_ranks;
    QCheckBox* m_late;
    QComboBox* m_size;
    QLabel* m_total;
    QLabel* m_basis;
    DiagramView* m_view;
    QLabel* m_caption;
    QPushButton* m_back;
    QPushButton* m_play;
    QPushButton* m_step;
    QSlider* m_slider;
    QVariantAnimation m_motion;
};

} // namespace mpilens::learn
