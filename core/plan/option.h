// The description of one option. Flags, forms and validation all derive from it.
#pragma once

#include "core/base/settings.h"

#include <span>
#include <string>
#include <vector>

namespace mpilens
{

enum class OptionType { Flag, Integer, Number, Seconds, Bandwidth, Rate, Size, Sizes, Choice, Text };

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
    std::string defaultValue; ///< The default as it would be typed; empty for none.
    std::string help;
    std::vector<std::string> choices; ///< All the values of a Choice; for other types, words also allowed.
    double minimum = 0;
    double maximum = 1e9;
    Arity arity = Arity::One;
    Condition needs;
    char letter = 0;         ///< A short flag, if any.
    std::string placeholder; ///< What help calls the value; by default it follows from the type.
    /// For an option that released runs lack. Its default is left out of what a run records, so that they stay alike.
    bool recordsDefault = true;
};

/// `userOptions` with sweeps split and words in lower case. Throws InputError naming the first option that is wrong.
Settings checked(std::span<const Option> options, const Settings& userOptions);

/// `userOptions` plus the default of every option that it leaves out.
Settings withDefaults(std::span<const Option> options, Settings userOptions);

/// `settings` as a run records them; see Option::recordsDefault.
Settings asRecorded(std::span<const Option> options, Settings settings);

/// Whether an option's condition holds for any of the values in `settings`.
bool applies(const Option& option, const Settings& settings);

/// The flags that give these values, in the order of `options`.
std::vector<std::string> toArguments(std::span<const Option> options, const Settings& userOptions);

/// How help shows the value: "N", "SECONDS", "reuse|touch|cold[,...]".
std::string placeholderOf(const Option& option);

} // namespace mpilens
