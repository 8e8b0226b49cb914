// One size of the current series: the histogram of its samples, and the samples in the order taken.
#pragma once

#include "core/view/explore/presentation.h"

#include <QWidget>

class QListWidget;

namespace mpilens
{

class FigureView;

class SamplesTab : public QWidget
{
    Q_OBJECT

public:
    SamplesTab();

    void display(const Presentation& presentation);
    void choose(Bytes bytes);

private:
    void draw();

    std::optional<PlottedSeries> m_shown;
    std::string m_whyEmpty;
    Bytes m_bytes = 0;
    QListWidget* m_sizes;
    FigureView* m_histogram;
    FigureView* m_sequence;
};

} // namespace mpilens
