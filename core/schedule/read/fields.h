// Typed access to the members of a JSON object. A missing or wrong member gives an error and a harmless value.
#pragma once

#include "core/schedule/read/parsedschedule.h"

#include <fmt/format.h>
#include <simdjson.h>

namespace mpilens::schedule
{

using Element = simdjson::dom::element;
using Array = simdjson::dom::array;
using Object = simdjson::dom::object;

enum Need { Optional, Required };

class Fields
{
public:
    Fields(Object object, const Path& path, ErrorList& errors) : m_object(object), m_path(path), m_errors(errors) {}

    const Path& path() const { return m_path; }
    bool has(std::string_view key) const { return m_object[key].error() == simdjson::SUCCESS; }
    void addError(std::string_view key, std::string_view what) const { m_errors.add(m_path / key, what); }

    /// `kind` names the type in an error message: "a string".
    template <typename Type>
    std::optional<Type> get(std::string_view key, Need need, std::string_view kind) const
    {
        Type value{};
        const auto error = m_object[key].get(value);
        if (error == simdjson::SUCCESS)
            return value;
        if (error != simdjson::NO_SUCH_FIELD)
            addError(key, fmt::format("must be {}", kind));
        else if (need == Required)
            addError(key, fmt::format("is missing; it must be {}", kind));
        return std::nullopt;
    }

    std::optional<Array> array(std::string_view key, Need need) const { return get<Array>(key, need, "an array"); }
    std::optional<Object> object(std::string_view key, Need need) const { return get<Object>(key, need, "an object"); }
    bool flag(std::string_view key, Need need) const { return get<bool>(key, need, "true or false").value_or(false); }
    std::string_view text(std::string_view key, Need need) const
    {
        return get<std::string_view>(key, need, "a string").value_or("");
    }

    double number(std::string_view key, Need need, double most = maxAmount) const
    {
        return within(key, get<double>(key, need, "a number").value_or(0), 0, most);
    }

    Count integer(std::string_view key, Need need) const
    {
        const auto value = get<std::int64_t>(key, need, "an integer, without a decimal point").value_or(0);
        return static_cast<Count>(within(key, static_cast<double>(value), 0, maxAmount));
    }

    /// A whole number, which may be written as 4.0.
    std::size_t whole(std::string_view key, Need need, double least, double most) const
    {
        const double value = get<double>(key, need, "a number").value_or(1);
        if (value != std::floor(value))
            addError(key, fmt::format("must be a whole number, not {}", value));
        return static_cast<std::size_t>(within(key, std::ceil(value), least, most));
    }

private:
    double within(std::string_view key, double value, double least, double most) const
    {
        if (value >= least && value <= most)
            return value;
        addError(key, fmt::format("must be from {} to {}, not {}", least, most, value));
        return least;
    }

    Object m_object;
    const Path& m_path;
    ErrorList& m_errors;
};

} // namespace mpilens::schedule
