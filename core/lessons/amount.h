// A number with its unit, as a lesson prints it and as a student types it.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace mpilens::lessons
{

/// Powers of seconds and of bytes.
struct Unit {
    int seconds = 0;
    int bytes = 0;

    bool operator==(const Unit&) const = default;
};

constexpr Unit plainUnit;
constexpr Unit timeUnit{1, 0};
constexpr Unit sizeUnit{0, 1};
constexpr Unit bandwidthUnit{-1, 1};
constexpr Unit rateUnit{-1, 0};

struct Amount {
    double value = 0; ///< In seconds and bytes; NaN where the measurements do not give it.
    Unit unit;
    bool percent = false; ///< A plain number that is written as a percentage.

    bool known() const;
};

/// The nearest whole number if only floating-point arithmetic can have kept the value from it, and otherwise the value.
double withoutRoundingError(double value);

/// Whether it is one of the five units above.
bool hasName(Unit unit);
/// "a time", "a plain number".
std::string nameOf(Unit unit);
/// The units that may follow a number like this one, such as "µs, ms or s". It is empty for a plain number.
std::string unitHint(const Amount& like);

std::string format(const Amount& amount);

/// The amount as a reader of format() has it, rounded to the digits that are printed.
Amount asShown(const Amount& amount);

/// The value of the named unit, such as "us", "KiB", "GB/s" or "%". See parseUnit().
std::optional<Amount> unitNamed(std::string_view name);

/// Reads an answer of the same kind as `like`: "0,5 us", "12 GB/s", "3x", "40 %". Throws InputError saying what to
/// type.
double readAnswer(std::string_view text, const Amount& like);

} // namespace mpilens::lessons
