// The left half of the Schedule page: the filter, the metric, and the tree whose selection drives the views.
#pragma once

#include "ui/schedule/schedulestore.h"

namespace mpilens::schedule
{

QWidget* newTreePane(ScheduleStore& store);

} // namespace mpilens::schedule
