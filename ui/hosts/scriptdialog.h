// Shows the Slurm batch script that a plan would submit, and saves it.
#pragma once

#include "core/plan/plan.h"

class QWidget;

namespace mpilens
{

void showBatchScript(const Plan& plan, QWidget* parent);

} // namespace mpilens
