// The two ways of storing the field. Both calls are collective, and a failure ends the run on all ranks alike.
#pragma once

#include "core/engine/io/field.h"
#include "core/engine/selfpaced.h"

#include <filesystem>

namespace mpilens
{

struct IoTrial {
    const SelfPaced& run;
    const Lattice& lattice;
    const std::filesystem::path& folder;
    bool durable;
    char* field;    ///< Room for one rank's field.
    char* readBack; ///< As much again.
    /// What is stored beside the field at this L. It is the same in every pass, so it is worked out once.
    std::string& checksums;
};

struct IoTimes {
    double writeSeconds = 0;
    double readSeconds = 0;
    std::filesystem::path file; ///< It is left in place.
};

IoTimes writeAndReadOwnFile(const IoTrial& trial);
IoTimes writeAndReadSharedFile(const IoTrial& trial);

} // namespace mpilens
