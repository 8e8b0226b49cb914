// The values of options, as they were given and as files store them.
#pragma once

#include "core/base/text.h"
#include "core/base/units.h"

#include <map>
#include <string>
#include <vector>

namespace mpilens
{

/// The NAME of NAME=VALUE.
inline std::string nameOfSetting(const std::string& setting)
{
    return setting.substr(0, setting.find('='));
}

/// Its VALUE; empty for a NAME alone.
inline std::string valueOfSetting(const std::string& setting)
{
    return setting.substr(std::min(nameOfSetting(setting).size() + 1, setting.size()));
}

/// Option values as text, by name. The typed getters expect values that `checked` has passed.
struct Settings {
    std::map<std::string, std::vector<std::string>> values;

    bool has(const std::string& name) const { return values.contains(name); }
    void set(const std::string& name, std::string value) { values[name] = {std::move(value)}; }

    /// Empty when the option has no value.
    std::vector<std::string> list(const std::string& name) const
    {
        return has(name) ? values.at(name) : std::vector<std::string>();
    }
    std::string text(const std::string& name) const { return joined(list(name), ","); }
    int integer(const std::string& name) const { return static_cast<int>(number(name)); }
    double number(const std::string& name) const { return parseNumber(text(name)).value(); }
    double seconds(const std::string& name) const { return parseSeconds(text(name)).value(); }
    Bytes bytes(const std::string& name) const { return parseBytes(text(name)).value(); }

    bool operator==(const Settings&) const = default;
};

} // namespace mpilens
