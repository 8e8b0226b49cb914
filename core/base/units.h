// Sizes, times and rates as people read and type them. Inside the program everything is seconds and bytes.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace mpilens
{

using Bytes = std::int64_t;

constexpr Bytes kibibyte = 1024;
constexpr Bytes mebibyte = 1024 * kibibyte;
constexpr Bytes gibibyte = 1024 * mebibyte;

/// Exact: "4 KiB", "1.5 MiB", "4041 B".
std::string formatBytes(Bytes bytes);
/// To three digits, for a size that is an estimate: "37.6 KiB".
std::string formatRoughBytes(double bytes);
/// "4 KiB to 1 MiB", or the one size.
std::string formatSizeRange(Bytes from, Bytes to);
/// "8 B, 1 KiB", or for a long list "12 sizes from 8 B to 1 MiB".
std::string formatSizeList(std::span<const Bytes> sizes);
/// "3.1%", "48%".
std::string formatPercent(double share);
/// "0.420 µs", "1.25 ms".
std::string formatSeconds(double seconds);
/// "9.60 GB/s", in powers of ten.
std::string formatBandwidth(double bytesPerSecond);
/// "6.70 M/s".
std::string formatRate(double perSecond);
/// Three significant digits, without an exponent where that is practical.
std::string formatDigits(double value);

/// A printed number is worth factor × 10^powerOfTen of the SI unit.
struct UnitScale {
    int powerOfTen = 0;
    double factor = 1;

    double value() const;
    bool operator==(const UnitScale&) const = default;
};

enum class Dimension { None, Size, Time, Bandwidth, Rate };

struct NamedUnit {
    Dimension dimension = Dimension::None;
    UnitScale scale;
};

/// In a table, "min", "h", "t" and "k/s" are more likely to be headings than units, so they count only when typed.
enum class UnitSource { Typed, Table };

/// "usec", "KiB", "Megabytes/s", "Gbps", "k/s". Sizes are binary in any spelling, and rates are as labelled.
/// Case matters only for the b of bits.
std::optional<NamedUnit> parseUnit(std::string_view name, UnitSource source = UnitSource::Typed);

/// "4096", "4K", "4 KiB", "1.5MB". Suffixes are binary in any spelling. Nothing for a negative or fractional size.
std::optional<Bytes> parseBytes(std::string_view text);
/// "0.5", "50us", "2 ms", "5min". A bare number is seconds.
std::optional<double> parseSeconds(std::string_view text);
/// A number and a unit of this dimension, in SI units. A bare number is taken as it is.
std::optional<double> parseWithUnit(std::string_view text, Dimension dimension);
/// "5%" and "0.05" say the same. A bare 5 could mean either 5% or 500%, and a gate must not guess. Throws InputError,
/// which begins with `place`.
double shareFrom(const std::string& place, std::string_view text);

} // namespace mpilens
