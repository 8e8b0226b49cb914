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

/// Whether it is one of the five units above.
bool hasName(Unit unit);
/// "a time", "a plain number".
std::string nameOf(Unit unit);
/// "µs, ms or s": what may follow a number like this one. Empty for a plain number.
std::string unitHint(const Amount& like);

std::string format(const Amount& amount);

/// One in the unit of this name, in any case but for the b of bits: "us", "KiB", "GB/s", "Gbit/s", "%".
std::optional<Amount> unitNamed(std::string_view name);

/// An answer of the same kind as `like`: "0,5 us", "12 GB/s", "3x", "40 %". Throws InputError saying what to type.
double readAnswer(std::string_view text, const Amount& like);

} // namespace mpilens::lessons
