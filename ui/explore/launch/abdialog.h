// Asks how the two configurations of an A/B run differ, and how long it may take.
#pragma once

#include "core/launch/abtest.h"

class QWidget;

namespace mpilens
{

/// Returns nothing if the dialog is cancelled.
std::optional<AbRequest> askForAbRun(const Plan& common, double leastEffect, QWidget* parent);

} // namespace mpilens
