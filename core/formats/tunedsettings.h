// The files and variables that make an MPI library use what a tuning chose.
#pragma once

#include "core/analysis/tuning/tuning.h"

namespace mpilens::tuning
{

/// Open MPI reads it if `variable` names it.
struct RulesFile {
    std::string name;
    std::string variable;
    std::string text;
};

struct TunedSettings {
    std::vector<RulesFile> files;
    std::map<std::string, std::string> variables; ///< All but those that name the files.

    /// All variables, for files that lie in this folder.
    std::map<std::string, std::string> withFilesIn(const std::string& folder) const;
};

/// Empty where nothing is changed.
TunedSettings tunedSettings(const Tuning& tuning);

/// The variables with which the user chose Open MPI's components for collectives. The rules need them too, since
/// another component might outrank tuned without them.
std::map<std::string, std::string> choiceOfComponents(const Tuning& tuning);

/// The classic format, which every version of Open MPI reads. Each rule is fenced with the default on all four sides.
RulesFile openMpiRules(std::span<const Subject> subjects);

} // namespace mpilens::tuning
