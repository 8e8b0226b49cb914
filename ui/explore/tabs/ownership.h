// A corner of a tensor before and after its redistribution, with each element coloured by the rank that owns it.
#pragma once

#include "core/plan/tensorplan.h"

#include <QWidget>

namespace mpilens
{

class Ownership : public QWidget
{
    Q_OBJECT

public:
    Ownership();

    /// Hidden without a plan.
    void setPlan(std::optional<TensorPlan> plan);
    QSize sizeHint() const override { return {300, 170}; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    std::optional<TensorPlan> m_plan;
};

} // namespace mpilens
