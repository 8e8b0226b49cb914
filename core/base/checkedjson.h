// The JSON type for reading files. nlohmann::json casts any number to an integer, which is undefined outside its range.
// nlohmann::ordered_json copies its values as it grows, which overflows the stack on deep nesting.
#pragma once

#include "core/base/jsonfwd.h"

#include <nlohmann/json.hpp>

#include <cmath>
#include <limits>

namespace mpilens
{

/// Throws std::out_of_range for a number that is not a value of the integer type asked for.
template <typename Value, typename>
struct CheckedSerializer : nlohmann::adl_serializer<Value> {
};

template <typename Value>
struct CheckedSerializer<Value, std::enable_if_t<std::is_signed_v<Value> && std::is_integral_v<Value>>>
    : nlohmann::adl_serializer<Value> {
    static void from_json(const auto& json, Value& value)
    {
        const auto number = json.template get<double>();
        if (number != std::floor(number) ||
            std::abs(number) > std::min(static_cast<double>(std::numeric_limits<Value>::max()), 0x1p53))
            throw std::out_of_range("a whole number has a fraction, or is too large");
        value = static_cast<Value>(number);
    }
};

/// The error's message, shortened, and without the identifier in brackets that the JSON library begins it with.
inline std::string jsonErrorText(const std::exception& error)
{
    const std::string_view text = error.what();
    return std::string(text.substr(text.starts_with('[') ? text.find(' ') + 1 : 0, 200));
}

} // namespace mpilens
