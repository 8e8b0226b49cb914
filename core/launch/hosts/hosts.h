// The user's saved hosts: a name for a place to run, and how to set it up. No password or key is stored.
#pragma once

#include "core/launch/hosts/site.h"
#include "core/plan/option.h"

namespace mpilens
{

struct SavedHost {
    std::string name;
    std::string setup;
    std::string directory;
    Settings options; ///< Values of hostOptions(). A run's own options override them.

    Site site() const { return {options.text("ssh"), setup, directory}; }
};

/// The launch options that a host can hold.
std::vector<Option> hostOptions();

// All of these throw InputError for a bad host or a file that cannot be read.
std::vector<SavedHost> savedHosts();
SavedHost savedHost(const std::string& name);
/// Replaces the host of that name, if any.
void saveHost(const SavedHost& host);
void removeHost(const std::string& name);

} // namespace mpilens
