// An axis over a range: where values lie along it, and its ticks.
//
// Qt Charts' own logarithmic axis blanks a series that holds a zero and cannot write "4 KiB", so charts are given
// positions from here on plain axes.
#pragma once

#include "core/view/figure/figure.h"

namespace mpilens
{

struct Tick {
    double position = 0;
    std::string label;
};

std::string formatValue(Quantity quantity, double value);

class Scale
{
public:
    /// Fits the values, with a margin, where the axis gives no end.
    Scale(const Axis& axis, std::span<const double> values);

    bool shows(double value) const;
    /// 0 at the start of the axis, and 1 at its end.
    double positionOf(double value) const { return (warp(value) - m_low) / (m_high - m_low); }
    double valueAt(double position) const;
    std::vector<Tick> ticks(int most) const;
    Quantity quantity() const { return m_quantity; }

private:
    double warp(double value) const;
    void fit(std::span<const double> values);
    std::vector<double> tickValues(int most) const;
    std::vector<Tick> ticksInUnit(int most) const;

    Quantity m_quantity;
    bool m_logarithmic;
    std::vector<std::string> m_names;
    std::optional<FixedUnit> m_unit;
    double m_low = 0;
    double m_high = 1;
};

} // namespace mpilens
