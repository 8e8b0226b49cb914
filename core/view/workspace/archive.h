// Writes and reads JSON from one description. A struct is described by an overload of `fields`, which names each
// member.
#pragma once

#include "core/base/error.h"
#include "core/base/text.h"

#include <nlohmann/json.hpp>

#include <limits>
#include <set>

namespace mpilens::archive
{

using Json = nlohmann::json;

/// What a number must lie in.
struct Within {
    double low = 0;
    double high = 0x1p63;
};

/// An enum's spellings, in its order.
using Names = std::vector<std::string>;

template <typename T, template <typename...> typename Template>
constexpr bool is = false;
template <template <typename...> typename Template, typename... Arguments>
constexpr bool is<Template<Arguments...>, Template> = true;

class Writer
{
public:
    /// A rule applies to each element of a container.
    template <typename T, typename Rule = Within>
    void operator()(const char* key, T& value, const Rule& rule = {})
    {
        if (Json json = write(value, rule); !json.is_null())
            m_object[key] = std::move(json);
    }

    template <typename T, typename Rule = Within>
    static Json write(T& value, const Rule& rule = {})
    {
        if constexpr (is<T, std::optional>) {
            return value ? write(*value, rule) : Json();
        } else if constexpr (is<T, std::vector>) {
            Json list = Json::array();
            for (auto& element : value)
                list.push_back(write(element, rule));
            return list;
        } else if constexpr (std::is_enum_v<T>) {
            return rule[static_cast<std::size_t>(value)];
        } else if constexpr (std::is_arithmetic_v<T> || std::is_same_v<T, std::string> || is<T, std::set> ||
                             is<T, std::map>) {
            return value;
        } else {
            Writer inner;
            fields(inner, value);
            return std::move(inner.m_object);
        }
    }

private:
    Json m_object = Json::object();
};

class Reader
{
public:
    template <typename T, typename Rule = Within>
    void operator()(const char* key, T& value, const Rule& rule = {})
    {
        if (const auto found = m_object.find(key); found != m_object.end() && !found->is_null())
            read(*found, m_path + '.' + key, value, rule);
    }

    /// Throws InputError that begins with the path of what is wrong.
    template <typename T, typename Rule = Within>
    static void read(const Json& json, const std::string& path, T& value, const Rule& rule = {})
    {
        const auto require = [&](bool holds, std::string_view what) {
            if (!holds)
                throw InputError("{} must be {}", path, what);
        };
        if constexpr (is<T, std::optional>) {
            read(json, path, value.emplace(), rule);
        } else if constexpr (is<T, std::vector> || is<T, std::set>) {
            require(json.is_array(), "a list");
            value.clear();
            for (std::size_t index = 0; index < json.size(); ++index) {
                typename T::value_type element{};
                read(json[index], fmt::format("{}[{}]", path, index), element, rule);
                value.insert(value.end(), std::move(element));
            }
        } else if constexpr (is<T, std::map>) {
            require(json.is_object(), "an object");
            for (const auto& [key, element] : json.items())
                read(element, fmt::format("{}.{}", path, key), value[key], rule);
        } else if constexpr (std::is_enum_v<T>) {
            const auto name = std::ranges::find(rule, json.is_string() ? json.get<std::string>() : "");
            require(name != rule.end(), "one of " + joined(rule, ", "));
            value = static_cast<T>(name - rule.begin());
        } else if constexpr (std::is_same_v<T, bool>) {
            require(json.is_boolean(), "true or false");
            value = json.get<bool>();
        } else if constexpr (std::is_arithmetic_v<T>) {
            value = number<T>(json, path, rule);
        } else if constexpr (std::is_same_v<T, std::string>) {
            require(json.is_string(), "text");
            value = json.get<std::string>();
        } else {
            require(json.is_object(), "an object");
            Reader inner(json, path);
            fields(inner, value);
        }
    }

private:
    Reader(const Json& object, std::string path) : m_object(object), m_path(std::move(path)) {}

    template <typename T>
    static T number(const Json& json, const std::string& path, const Within& within)
    {
        constexpr bool whole = std::is_integral_v<T>;
        // JSON has no NaN, so an unknown time in a list is null.
        if (!whole && json.is_null())
            return std::numeric_limits<T>::quiet_NaN();
        const bool isNumber = whole ? json.is_number_integer() : json.is_number();
        if (!isNumber || json.get<double>() < within.low || json.get<double>() > within.high ||
            (json.is_number_unsigned() && whole && json.get<std::int64_t>() < 0))
            throw InputError("{} must be a {}number from {:g} to {:g}", path, whole ? "whole " : "", within.low,
                             within.high);
        return json.get<T>();
    }

    const Json& m_object;
    std::string m_path;
};

} // namespace mpilens::archive
