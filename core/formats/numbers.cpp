#include "core/formats/numbers.h"

#include "core/base/text.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace mpilens::formats
{

namespace
{

/// Digits with at most one point, which is nearly every cell. Up to 15 digits and 10^22 are exact as doubles, so one
/// division or multiplication rounds correctly.
std::optional<double> plainDecimal(std::string_view text, int powerOfTen)
{
    static constexpr double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                        1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    if (text.empty() || text.size() > 15 || text == ".")
        return std::nullopt;
    std::int64_t digits = 0;
    bool point = false;
    for (const char c : text) {
        if (isDigit(c)) {
            digits = 10 * digits + (c - '0');
            powerOfTen -= point ? 1 : 0;
        } else if (c == '.' && !point) {
            point = true;
        } else {
            return std::nullopt;
        }
    }
    if (std::abs(powerOfTen) >= std::ssize(powers))
        return std::nullopt;
    const auto value = static_cast<double>(digits);
    return powerOfTen < 0 ? value / powers[-powerOfTen] : value * powers[powerOfTen];
}

} // namespace

std::optional<double> scaled(std::string_view text, UnitScale scale)
{
    if (const auto plain = plainDecimal(text, scale.powerOfTen))
        return *plain * scale.factor;
    if (text.starts_with('+'))
        text.remove_prefix(1);
    constexpr std::size_t longest = 400;
    if (text.empty() || text.size() > longest)
        return std::nullopt;
    std::array<char, longest + 16> shifted; // NOLINT(cppcoreguidelines-pro-type-member-init): written before read
    if (scale.powerOfTen != 0) {
        const auto* const mark = std::ranges::find_if(text, [](char c) { return c == 'e' || c == 'E'; });
        short exponent = 0;
        if (mark != text.end()) {
            const auto* const first = mark + (mark + 1 != text.end() && mark[1] == '+' ? 2 : 1);
            const auto [end, error] = std::from_chars(first, text.end(), exponent);
            if (error != std::errc() || end != text.end())
                return std::nullopt;
        }
        char* end = std::copy(text.begin(), mark, shifted.data());
        *end++ = 'e';
        text = {shifted.data(), std::to_chars(end, shifted.end(), exponent + scale.powerOfTen).ptr};
    }
    const auto value = parseNumber(text);
    return value && std::isfinite(*value * scale.factor) ? std::optional(*value * scale.factor) : std::nullopt;
}

std::optional<double> measured(std::string_view text, UnitScale scale)
{
    const auto value = scaled(text, scale);
    return value && *value >= 0 ? std::optional(std::abs(*value)) : std::nullopt;
}

std::optional<Bytes> wholeNumber(std::string_view text)
{
    Bytes value = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
    if (error != std::errc() || end != text.end() || value < 0 || value > (Bytes{1} << 53))
        return std::nullopt;
    return value;
}

std::string shiftedText(double value, int powerOfTen)
{
    if (value == 0 || !std::isfinite(value))
        return value == 0 ? "0.00" : "-";
    std::array<char, 32> buffer{};
    std::string digits(buffer.data(),
                       std::to_chars(buffer.begin(), buffer.end(), std::abs(value), std::chars_format::scientific).ptr);
    const auto mark = digits.find('e');
    const int whole = std::stoi(digits.substr(mark + 1)) + powerOfTen + 1;
    digits.erase(mark);
    std::erase(digits, '.');
    digits.insert(0, std::max(1 - whole, 0), '0');
    const std::size_t point = std::max(whole, 1);
    digits.resize(std::max(digits.size(), point + 2), '0');
    return (value < 0 ? "-" : "") + digits.insert(point, ".");
}

} // namespace mpilens::formats
