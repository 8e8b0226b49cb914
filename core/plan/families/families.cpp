#include "core/plan/families/families.h"

namespace mpilens::families
{

Options operator+(Options first, const Options& second)
{
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

Option choice(std::string name, Words choices, std::string help, Condition needs)
{
    return {.name = std::move(name),
            .type = OptionType::Choice,
            .defaultValue = choices.front(),
            .help = std::move(help),
            .choices = choices,
            .arity = Arity::Sweep,
            .needs = std::move(needs)};
}

Option count(std::string name, std::string defaultValue, std::pair<double, double> limits, std::string help,
             Words words, Condition needs)
{
    return {.name = std::move(name),
            .type = OptionType::Integer,
            .defaultValue = std::move(defaultValue),
            .help = std::move(help),
            .choices = std::move(words),
            .minimum = limits.first,
            .maximum = limits.second,
            .arity = Arity::Sweep,
            .needs = std::move(needs)};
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
    return {buffers,
            {.name = "pool",
             .type = OptionType::Size,
             .defaultValue = "auto",
             .help = "Size of the send pool and of the receive pool; auto is twice the last-level cache.",
             .choices = {"auto"},
             .minimum = 1,
             .maximum = 0x1p40,
             .arity = Arity::Sweep,
             .needs = {"buffers", {"cold"}}}};
}

} // namespace mpilens::families
