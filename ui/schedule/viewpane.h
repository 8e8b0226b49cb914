// The right half of the Schedule page: one view of the selection, as a figure, a table and notes.
#pragma once

#include "ui/schedule/schedulestore.h"

namespace mpilens::schedule
{

/// The figure, the table and the notes of the current view, of recordings or else of a schedule.
QWidget* newViewBody(ScheduleStore& store, bool ofRecordings);
QWidget* newViewPane(ScheduleStore& store);

} // namespace mpilens::schedule
