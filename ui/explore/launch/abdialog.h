// Asks how the two configurations of an A/B run differ, and how long it may take.
#pragma once

#include "core/launch/abtest.h"

#include <QDialog>

class QLineEdit;
class QSpinBox;

namespace mpilens
{

class AbDialog : public QDialog
{
public:
    AbDialog(Plan common, double leastEffect, QWidget* parent);

    AbRequest request() const;

private:
    Plan m_common;
    double m_leastEffect;
    QLineEdit* m_base;
    QLineEdit* m_new;
    QSpinBox* m_budget;
};

} // namespace mpilens
