// Printed numbers to SI and back. Powers of ten move the decimal point, so 1.35 µs is exactly the double 1.35e-06.
#pragma once

#include "core/base/units.h"

namespace mpilens::formats
{

constexpr UnitScale micro{-6};
constexpr UnitScale mega{6};
constexpr UnitScale giga{9};
constexpr UnitScale mebi{0, 0x1p20};

/// The whole text as a finite number, in the SI unit.
std::optional<double> scaled(std::string_view text, UnitScale scale = {});
/// The same, but nothing for a negative number: no time or rate is one.
std::optional<double> measured(std::string_view text, UnitScale scale = {});
/// The whole text as digits, up to 2^53.
std::optional<Bytes> wholeNumber(std::string_view text);

/// value × 10^powerOfTen without an exponent, in the fewest digits that `scaled` turns back into the value.
std::string shiftedText(double value, int powerOfTen);

} // namespace mpilens::formats
