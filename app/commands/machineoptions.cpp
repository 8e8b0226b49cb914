#include "app/commands/machineoptions.h"

#include "core/plan/plan.h"

#include <fmt/format.h>

namespace mpilens::schedule
{

Options together(std::initializer_list<Options> lists)
{
    Options all;
    for (const Options& list : lists)
        all.insert(all.end(), list.begin(), list.end());
    return all;
}

Option filesOption(const char* name, const char* help)
{
    return {.name = name, .help = help, .arity = Arity::Repeated, .placeholder = "FILE"};
}

Option profileOption()
{
    return filesOption("profile",
                       "The machine: a profile, or results of pingpong, stream or collectives. Several are combined.");
}

Options secondMachineOptions()
{
    Options options = {filesOption("versus", "A second machine, given as for --profile.")};
    for (const char* name : {"latency", "bandwidth", "io", "compute"})
        options.push_back({.name = fmt::format("{}-factor", name),
                           .type = OptionType::Number,
                           .defaultValue = "1",
                           .help = fmt::format("Multiply the {}{} by this factor in the prediction. It changes the "
                                               "--versus machine, or else a copy of the first.",
                                               name, options.size() < 3 ? "" : " rate"),
                           .minimum = 1e-6,
                           .maximum = 1e6});
    return options;
}

Profile chosenProfile(const Settings& settings)
{
    return withTyped(openProfile(settings.list("profile")), restrictedTo(typedOptions(), settings));
}

WhatIf chosenWhatIf(const Settings& settings)
{
    return {settings.number("latency-factor"), settings.number("bandwidth-factor"), settings.number("io-factor"),
            settings.number("compute-factor")};
}

} // namespace mpilens::schedule
