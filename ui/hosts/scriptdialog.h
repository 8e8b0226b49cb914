// Shows the Slurm batch script that a plan would submit, and saves it.
#pragma once

#include "core/plan/plan.h"

#include <QDialog>

namespace mpilens
{

class ScriptDialog : public QDialog
{
    Q_OBJECT

public:
    explicit ScriptDialog(const Plan& plan, QWidget* parent = nullptr);

private:
    std::string m_script;
};

} // namespace mpilens
