// The description of one option, and the values given for a set of them. Flags, forms and validation share these.
#pragma once

#include "core/result/units.h"

#include <map>
#include <span>
#include <string>
#include <vector>

namespace mpilens
{

enum class OptionType { Flag, Integer, Number, Seconds, Size, Sizes, Choice, Text };

enum class Arity {
    One,
    Sweep,    ///< A comma-separated list; each value gives a curve.
    Repeated, ///< The flag may be given again, with one value each time.
    Many,     ///< The flag takes all the values that follow it.
};

/// An option has an effect only while `option` has one of `values`.
struct Condition {
    std::string option;
    std::vector<std::string> values;
};

struct Option {
    std::string name; ///< The flag without its dashes.
    OptionType type = OptionType::Text;
    std::string fallback; ///< The default as it would be typed; empty for none.
    std::string help;
    std::vector<std::string> choices; ///< All the values of a Choice; for other types, words also allowed.
    double minimum = 0;
    double maximum = 1e9;
    Arity arity = Arity::One;
    Condition needs;
    char letter = 0;         ///< A short flag, if any.
    std::string placeholder; ///< What help calls the value; by default it follows from the type.
};

/// Option values as text, by name. The typed getters expect values that `checked` has passed.
struct Settings {
    std::map<std::string, std::vector<std::string>> values;

    bool has(const std::string& name) const { return values.contains(name); }
    void set(const std::string& name, std::string value) { values[name] = {std::move(value)}; }

    /// Empty when the option has no value.
    std::vector<std::string> list(const std::string& name) const;
    std::string text(const std::string& name) const;
    int integer(const std::string& name) const;
    double number(const std::string& name) const;
    double seconds(const std::string& name) const;
    Bytes bytes(const std::string& name) const;

    bool operator==(const Settings&) const = default;
};

/// `given` with sweeps split and words in lower case. Throws InputError naming the first option that is wrong.
Settings checked(std::span<const Option> options, const Settings& given);

/// `given` plus the default of every option that it leaves out.
Settings withDefaults(std::span<const Option> options, Settings given);

/// Whether an option's condition holds for any of the values in `settings`.
bool applies(const Option& option, const Settings& settings);

/// The flags that give these values, in the order of `options`.
std::vector<std::string> toArguments(std::span<const Option> options, const Settings& given);

/// How help shows the value: "N", "SECONDS", "reuse|touch|cold[,...]".
std::string placeholderOf(const Option& option);

} // namespace mpilens
