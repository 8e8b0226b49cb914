// The Schedule page's two panes for a recorded program: its findings on the left, and its views on the right.
#pragma once

#include "ui/schedule/schedulestore.h"

class QWidget;

namespace mpilens::schedule
{

QWidget* newRecordingPanes(ScheduleStore& store);

} // namespace mpilens::schedule
