#include "core/plan/option.h"

#include "core/base/error.h"
#include "core/base/sizes.h"
#include "core/base/text.h"

#include <algorithm>
#include <cmath>

namespace mpilens
{
namespace
{

std::string checkedValue(const Option& option, const std::string& text)
{
    if (option.type == OptionType::Text || option.type == OptionType::Flag)
        return text;
    std::string value(trimmed(text));
    if (std::ranges::count(option.choices, lowerCase(value)) > 0)
        return lowerCase(value);

    const auto requireWithinLimits = [&](std::optional<double> number, std::string_view kind) {
        if (!number || *number < option.minimum || *number > option.maximum)
            throw InputError("--{}: '{}' is not a valid value. Give {} from {} to {}{}{}.", option.name, text, kind,
                             option.minimum, option.maximum, option.choices.empty() ? "" : ", or ",
                             joined(option.choices, ", "));
    };
    switch (option.type) {
    case OptionType::Integer: {
        const auto number = parseNumber(value);
        requireWithinLimits(number && *number == std::floor(*number) ? number : std::nullopt, "a whole number");
        return std::to_string(static_cast<int>(*number));
    }
    case OptionType::Number:
        requireWithinLimits(parseNumber(value), "a number");
        return value;
    case OptionType::Seconds:
        requireWithinLimits(parseSeconds(value), "a time in seconds (or with a unit, such as 50us)");
        return value;
    case OptionType::Bandwidth:
        requireWithinLimits(parseWithUnit(value, Dimension::Bandwidth),
                            "bytes per second (or a unit, such as 12GB/s or 100Gbit/s)");
        return value;
    case OptionType::Rate:
        requireWithinLimits(parseWithUnit(value, Dimension::Rate), "a number per second (or a unit, such as 500M/s)");
        return value;
    case OptionType::Size:
        requireWithinLimits(parseBytes(value), "a size in bytes (or with a unit, such as 4KiB)");
        return value;
    case OptionType::Sizes:
        parseSizes(value);
        return value;
    default:
        throw InputError("--{}: '{}' is not a valid value here. Choose from {}.", option.name, text,
                         joined(option.choices, ", "));
    }
}

} // namespace

Settings checked(std::span<const Option> options, const Settings& userOptions)
{
    Settings result;
    for (const auto& [name, values] : userOptions.values) {
        const auto option = std::ranges::find(options, name, &Option::name);
        if (option == options.end())
            throw InputError("--{} is not an option here. Leave it out; 'mpilens list' shows the valid options.", name);
        if (values.empty())
            continue;
        if (option->arity == Arity::One && values.size() > 1)
            throw InputError("--{} is given {} values. Give it only one.", name, values.size());
        auto& kept = result.values[name];
        for (const auto& value : option->arity == Arity::Sweep ? split(userOptions.text(name), ',') : values) {
            auto clean = checkedValue(*option, value);
            if (option->arity != Arity::Sweep || std::ranges::count(kept, clean) == 0)
                kept.push_back(std::move(clean));
        }
    }
    return result;
}

Settings withDefaults(std::span<const Option> options, Settings userOptions)
{
    for (const Option& option : options)
        if (!option.defaultValue.empty() && !userOptions.has(option.name))
            userOptions.set(option.name, option.defaultValue);
    return userOptions;
}

Settings asRecorded(std::span<const Option> options, Settings settings)
{
    for (const Option& option : options)
        if (!option.recordsDefault && settings.text(option.name) == option.defaultValue)
            settings.values.erase(option.name);
    return settings;
}

bool applies(const Option& option, const Settings& settings)
{
    if (option.needs.option.empty())
        return true;
    const auto values = settings.list(option.needs.option);
    return std::ranges::find_first_of(values, option.needs.values) != values.end();
}

std::vector<std::string> toArguments(std::span<const Option> options, const Settings& userOptions)
{
    std::vector<std::string> arguments;
    for (const Option& option : options) {
        if (!userOptions.has(option.name))
            continue;
        const std::string flag = option.letter ? std::string{'-', option.letter} : "--" + option.name;
        if (option.type == OptionType::Flag)
            arguments.push_back(flag);
        else if (option.arity == Arity::Sweep)
            arguments.insert(arguments.end(), {flag, userOptions.text(option.name)});
        else
            for (const auto& value : userOptions.list(option.name))
                if (value.starts_with('-') && option.letter == 0)
                    arguments.push_back(fmt::format("{}={}", flag, value));
                else
                    arguments.insert(arguments.end(), {flag, value});
    }
    return arguments;
}

std::string placeholderOf(const Option& option)
{
    static const std::map<OptionType, std::string> byType = {
        {OptionType::Integer, "N"},         {OptionType::Number, "X"},    {OptionType::Seconds, "SECONDS"},
        {OptionType::Size, "SIZE"},         {OptionType::Sizes, "SIZES"}, {OptionType::Text, "TEXT"},
        {OptionType::Bandwidth, "BYTES/S"}, {OptionType::Rate, "N/S"}};
    std::vector<std::string> forms = option.choices;
    if (!option.placeholder.empty())
        forms.insert(forms.begin(), option.placeholder);
    else if (byType.contains(option.type))
        forms.insert(forms.begin(), byType.at(option.type));
    const std::map<Arity, std::string> more = {{Arity::Sweep, "[,...]"}, {Arity::Many, "..."}};
    return joined(forms, "|") + (more.contains(option.arity) ? more.at(option.arity) : "");
}

} // namespace mpilens
