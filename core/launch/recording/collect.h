// Puts the files that the ranks wrote at a site together as one recording, with the names of its call sites.
#pragma once

#include "core/launch/hosts/site.h"

#include <optional>

namespace mpilens
{

/// A launch leaves these files among the ranks' own.
constexpr const char* launchFileName = "launch.jsonl";
constexpr const char* statusFileName = "status";

/// The content of launchFileName.
std::string launchLine(const std::string& command, bool oversubscribed);

struct CollectedRecording {
    std::string text;          ///< Empty if no rank wrote a file.
    std::optional<int> status; ///< The launcher's, if it has ended.
};

/// Blocks, and needs connectTo() first. Throws RunError, or InputError if the files are not those of one run.
CollectedRecording collectRecording(const Site& site, const std::string& folder);

} // namespace mpilens
