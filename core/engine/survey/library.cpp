#include "core/engine/survey/library.h"

#include "core/base/settings.h"
#include "core/base/variables.h"

#include <dlfcn.h>
#include <mpi.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <set>

namespace mpilens
{
namespace
{

std::vector<std::string> versionLines()
{
    // The library that is loaded may allow a longer text than the one whose header this was compiled with.
    std::vector<char> version(std::max(MPI_MAX_LIBRARY_VERSION_STRING, 8192) + 1);
    int length = 0;
    MPI_Get_library_version(version.data(), &length);
    return split(version.data(), '\n');
}

/// The start of Open MPI's mca_base_component_2_1_0_t, which is the same in versions 2 to 5.
struct OpenMpiComponent {
    std::array<int, 3> version;
    std::array<char, 16> project;
    std::array<int, 3> projectVersion;
    std::array<char, 32> framework;
    std::array<int, 3> frameworkVersion;
    std::array<char, 64> name;
};

/// A launcher's own plumbing differs in every launch or on every rank, and holds job keys.
bool isLauncherPlumbing(const std::string& name)
{
    constexpr std::array prefixes = {"OMPI_MCA_orte_",
                                     "OMPI_MCA_ess",
                                     "OMPI_MCA_pmix",
                                     "OMPI_MCA_initial_wdir",
                                     "OMPI_MCA_shmem_RUNTIME",
                                     "OMPI_MCA_plm",
                                     "OMPI_MCA_routed",
                                     "OMPI_MCA_num_procs",
                                     "OMPI_MCA_cpu_type",
                                     "OMPI_MCA_oob_tcp_keepalive",
                                     "OMPI_MCA_PREFIXES",
                                     "MPIR_CVAR_CH3_INTERFACE_HOSTNAME",
                                     "MV2_COMM_WORLD_",
                                     "MVP_COMM_WORLD_",
                                     "MV2_NODE_ID",
                                     "I_MPI_INFO_",
                                     "I_MPI_PIN_INFO",
                                     "I_MPI_PIN_MAPPING",
                                     "I_MPI_HYDRA_UUID",
                                     "I_MPI_MPIRUN"};
    return std::ranges::any_of(prefixes, [&](const char* prefix) { return name.starts_with(prefix); });
}

} // namespace

std::string libraryVersion()
{
    return versionLines().front();
}

std::string libraryPath()
{
    // Tools that are preloaded define the names without the P.
    Dl_info found{};
    std::error_code absent;
    const void* function = dlsym(RTLD_NEXT, "PMPI_Get_library_version");
    if (function == nullptr || dladdr(function, &found) == 0)
        return {};
    return std::filesystem::canonical(found.dli_fname, absent);
}

std::string messagingLayer()
{
    // No interface of Open MPI says which PML it has selected.
    if (const auto* pml = static_cast<const OpenMpiComponent*>(dlsym(RTLD_DEFAULT, "mca_pml_base_selected_component")))
        return pml->version[0] == 2 && std::memcmp(pml->framework.data(), "pml", 4) == 0
                   ? "pml/" + std::string(pml->name.data(), strnlen(pml->name.data(), pml->name.size()))
                   : "";
    for (const std::string& line : versionLines())
        if (const auto colon = line.find(':'); colon != std::string::npos && line.find(" Device") < colon)
            return std::string(trimmed(line.substr(colon + 1)));
    return {};
}

/// Open MPI 4 unloads the components that it did not select, so those still mapped are the ones in use or in reserve.
std::vector<std::string> loadedTransports()
{
    std::set<std::string> transports;
    std::ifstream maps("/proc/self/maps");
    for (std::string line; std::getline(maps, line);) {
        const std::string file = std::filesystem::path(line).stem();
        for (const std::string framework : {"pml", "btl", "mtl"})
            if (file.starts_with("mca_" + framework + "_"))
                transports.insert(framework + "/" + file.substr(8));
    }
    return {transports.begin(), transports.end()};
}

const std::map<std::string, std::string>& tuningVariables()
{
    static const auto variables = [] {
        const auto asked = split(variableOrEmpty(recordedVariables), ',');
        std::map<std::string, std::string> found;
        for (char** entry = environ; *entry != nullptr; ++entry) {
            const std::string text = *entry;
            const std::string name = nameOfSetting(text);
            const std::string value = valueOfSetting(text);
            if (std::ranges::count(asked, name) > 0 || (tunesMpi(name) && !isLauncherPlumbing(name)))
                found[name] = holdsSecret(text) ? hiddenValue : value;
        }
        return found;
    }();
    return variables;
}

} // namespace mpilens
