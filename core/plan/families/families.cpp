#include "core/plan/families/families.h"

namespace mpilens::families
{

Options operator+(Options first, const Options& second)
{
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

Option oneChoice(std::string name, Words choices, std::string help, Condition needs)
{
    return {.name = std::move(name),
            .type = OptionType::Choice,
            .defaultValue = choices.front(),
            .help = std::move(help),
            .choices = choices,
            .needs = std::move(needs)};
}

Option oneNumber(std::string name, OptionType type, std::string defaultValue, std::pair<double, double> limits,
                 std::string help, Words words, Condition needs)
{
    return {.name = std::move(name),
            .type = type,
            .defaultValue = std::move(defaultValue),
            .help = std::move(help),
            .choices = std::move(words),
            .minimum = limits.first,
            .maximum = limits.second,
            .needs = std::move(needs)};
}

Option swept(Option option)
{
    option.arity = Arity::Sweep;
    return option;
}

Option addedLater(Option option)
{
    option.recordsDefault = false;
    return option;
}

Option choice(std::string name, Words choices, std::string help, Condition needs)
{
    return swept(oneChoice(std::move(name), std::move(choices), std::move(help), std::move(needs)));
}

Option count(std::string name, std::string defaultValue, std::pair<double, double> limits, std::string help,
             Words words, Condition needs)
{
    return swept(oneNumber(std::move(name), OptionType::Integer, std::move(defaultValue), limits, std::move(help),
                           std::move(words), std::move(needs)));
}

Options bufferOptions(bool canForward)
{
    Option buffers = choice("buffers", {"reuse", "touch", "cold"},
                            "reuse: the same buffers every time. touch: every cache line is written just before it "
                            "is sent, inside the timing. cold: each message moves on through a pool.");
    if (canForward) {
        buffers.choices.emplace_back("forward");
        buffers.help += " forward: what arrived is sent on, as in NetPIPE and pypar.";
    }
    return {
        buffers,
        swept(oneNumber(
            "pool", OptionType::Size, "auto", {1, 0x1p40},
            "Size of the send pool and of the receive pool; auto is twice the last-level "
            "cache, taken as 128 MiB where no L3 is listed. It must hold two messages or calls of the largest size.",
            {"auto"}, {"buffers", {"cold"}}))};
}

} // namespace mpilens::families
