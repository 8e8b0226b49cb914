// The right half of the Schedule page: one view of the selection, as a figure, a table and notes.
#pragma once

#include "ui/schedule/schedulestore.h"

namespace mpilens::schedule
{

QWidget* newViewPane(ScheduleStore& store);

} // namespace mpilens::schedule
