// The right half of the Schedule page: one view of the selection, as a figure, a table and notes.
#pragma once

#include "ui/schedule/schedulestore.h"

#include <QWidget>

namespace mpilens
{
class FigureView;
}

namespace mpilens::schedule
{

class ViewPane : public QWidget
{
    Q_OBJECT

public:
    explicit ViewPane(ScheduleStore& store);

    FigureView& plot() const { return *m_plot; }

private:
    FigureView* m_plot;
};

} // namespace mpilens::schedule
