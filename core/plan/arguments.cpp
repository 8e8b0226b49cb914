#include "core/plan/arguments.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <CLI/CLI.hpp>

namespace mpilens
{

Arguments parseArguments(const Usage& usage, std::span<const std::string> words)
{
    CLI::App app;
    Arguments arguments;
    for (const Option& option : usage.options) {
        const std::string flags = (option.letter ? std::string{'-', option.letter, ','} : "") + "--" + option.name;
        if (option.type == OptionType::Flag) {
            app.add_flag_callback(flags, [&] { arguments.userOptions.set(option.name, "true"); });
            continue;
        }
        auto* added = app.add_option(flags, [&](const CLI::results_t& values) {
            arguments.userOptions.values[option.name] = values;
            return true;
        });
        if (option.arity != Arity::One)
            added->take_all();
        if (option.arity == Arity::Many)
            added->expected(1, -1)->allow_extra_args();
    }
    if (!usage.operands.empty())
        app.add_option("operands", arguments.operands);

    // CLI11 would take the next word for the value of "--base=".
    std::vector<std::string> reversed;
    for (const std::string& word : words) {
        const auto isEmptyValue = [&](const Option& option) {
            return option.type != OptionType::Flag && word == fmt::format("--{}=", option.name);
        };
        if (std::ranges::any_of(usage.options, isEmptyValue))
            reversed.insert(reversed.end(), {word.substr(0, word.size() - 1), ""});
        else
            reversed.push_back(word);
    }
    std::ranges::reverse(reversed);
    try {
        app.parse(std::move(reversed));
    } catch (const CLI::CallForHelp&) {
        return {.help = true};
    } catch (const CLI::ParseError& error) {
        throw InputError("{}. See '{} --help'.", error.what(), usage.command);
    }
    arguments.userOptions = checked(usage.options, arguments.userOptions);
    return arguments;
}

std::string conditionText(const Option& option, std::string_view quote)
{
    if (option.needs.option.empty())
        return {};
    const std::span<const std::string> values = option.needs.values;
    const std::string others = joined(values.first(values.size() - 1), ", ");
    return fmt::format(" It applies only with {0}--{1}{0} {2}{3}{4}.", quote, option.needs.option, others,
                       others.empty() ? "" : " or ", values.back());
}

std::string optionsText(std::span<const Option> options)
{
    constexpr std::size_t width = 100;
    std::string text;
    for (const Option& option : options) {
        const std::string letter = option.letter ? fmt::format("-{}, ", option.letter) : "";
        text += fmt::format("  {}\n", trimmed(fmt::format("{}--{} {}", letter, option.name, placeholderOf(option))));
        std::string help = option.help + conditionText(option);
        if (!option.defaultValue.empty())
            help += fmt::format(" Default: {}.", option.defaultValue);
        std::string line = "     ";
        for (const auto& word : split(help, ' ')) {
            if (line.size() + word.size() >= width)
                text += std::exchange(line, "     ") + '\n';
            line += ' ' + word;
        }
        text += line + '\n';
    }
    return text;
}

std::string helpText(const Usage& usage)
{
    return fmt::format("usage: {}{}{}{}\n\n{}\n\n{}", usage.command, usage.operands.empty() ? "" : " ", usage.operands,
                       usage.options.empty() ? "" : " [OPTION...]", usage.summary, optionsText(usage.options));
}

} // namespace mpilens
