// Reads a command line against a list of options. The only file that includes CLI11, which is slow to compile.
#pragma once

#include "core/plan/option.h"

namespace mpilens
{

struct Usage {
    std::string command; ///< As typed: "mpilens fit".
    std::string summary;
    std::vector<Option> options;
    std::string operands; ///< What help calls the words that are not options, such as "FILE"; empty if none are taken.
};

struct Arguments {
    Settings userOptions; ///< Checked, and without defaults.
    std::vector<std::string> operands;
    bool help = false;
};

/// Throws InputError.
Arguments parseArguments(const Usage& usage, std::span<const std::string> words);

std::string helpText(const Usage& usage);

/// The sentence that says which other choice an option needs, after a space; empty if it needs none.
std::string conditionText(const Option& option, std::string_view quote = {});

/// The options alone, one to a paragraph, with their values and defaults.
std::string optionsText(std::span<const Option> options);

} // namespace mpilens
