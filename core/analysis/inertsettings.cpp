#include "core/analysis/inertsettings.h"

#include "core/result/runsetup.h"

#include <fmt/format.h>

namespace mpilens
{
namespace
{

using Library = RunSetup::Library;

bool beginsWithAny(const std::string& name, std::initializer_list<const char*> prefixes)
{
    return std::ranges::any_of(prefixes, [&](const char* prefix) { return name.starts_with(prefix); });
}

/// Files of earlier releases show the PML only among the components that stayed loaded.
std::string layerOf(const Environment& environment)
{
    for (const char* pml : {"pml/ucx", "pml/cm", "pml/ob1"})
        if (environment.layer.empty() && std::ranges::count(environment.transports, pml) > 0)
            return pml;
    return environment.layer;
}

std::string whyOtherLibraryIgnores(const std::string& name, const Environment& environment)
{
    const Library library = libraryNamed(environment.mpi);
    const bool ignored = (name.starts_with("OMPI_MCA_") && library != Library::OpenMpi) ||
                         (name.starts_with("I_MPI_") && library != Library::IntelMpi) ||
                         (beginsWithAny(name, {"MV2_", "MVP_"}) && library != Library::Mvapich) ||
                         (beginsWithAny(name, {"MPIR_CVAR_", "MPICH_"}) && library == Library::OpenMpi);
    return ignored && library != Library::Unknown
               ? fmt::format("it belongs to another MPI library than {}. Leave it out.", environment.mpiName())
               : "";
}

std::string whyLayerIgnores(const std::string& name, const std::string& layer, bool pointToPoint)
{
    const bool isOtherPml = layer == "pml/ucx" || layer == "pml/cm";
    if (isOtherPml && beginsWithAny(name, {"OMPI_MCA_btl", "OMPI_MCA_pml_ob1_"}))
        return fmt::format(
            "Open MPI selected {}, which uses no BTL. Add --mca pml=ob1, or set {} variables with --env.", layer,
            layer == "pml/ucx" ? "UCX_" : "FI_");
    // Collective components may use UCX whatever the PML.
    if (layer == "pml/ob1" && (name.starts_with("OMPI_MCA_pml_ucx_") || (pointToPoint && name.starts_with("UCX_"))))
        return "Open MPI selected pml/ob1, which does not use UCX. Add --mca pml=ucx, or leave it out.";
    if ((layer == "ch4:ofi" && pointToPoint && name.starts_with("UCX_")) ||
        (layer == "ch4:ucx" && name.starts_with("FI_")))
        return fmt::format("this library was built for {}. Leave it out.", layer);
    return {};
}

/// Whether a list of UCX's transports or libfabric's providers is at odds with the route that was observed.
bool contradicts(const std::string& name, const std::string& value, const Route& route)
{
    if ((name != "UCX_TLS" && name != "FI_PROVIDER") || value.empty() || value.starts_with('^'))
        return false;
    auto chosen = split(replaced(lowerCase(value), ";", ","), ',');
    std::erase_if(chosen, [](const std::string& one) { return one == "self" || one == "ofi_rxm"; });
    const auto isTcp = [](const std::string& one) { return one == "tcp" || one == "sockets" || one == "net"; };
    const auto mayUseTcp = [&](const std::string& one) {
        return isTcp(one) || beginsWithAny(one, {"all", "psm3", "mlx", "ucx", "lnx"});
    };
    if (route.transport == Route::Tcp)
        return std::ranges::none_of(chosen, mayUseTcp);
    return !chosen.empty() && std::ranges::all_of(chosen, isTcp) && route.transport != Route::Unknown &&
           !route.usesTcp();
}

std::string whyRouteIgnores(const std::string& name, const std::string& value, const Environment& environment)
{
    const Route& within = environment.withinNode;
    const Route& between = environment.betweenNodes;
    const auto isUnusedOr = [](const Route& route, Route::Transport transport) {
        return route.transport == Route::Untried || route.transport == transport;
    };
    if (within.transport == Route::Untried && between.transport == Route::Untried)
        return {};
    if (contradicts(name, value, between.transport == Route::Untried ? within : between))
        return fmt::format("messages went through {}, so the library did not use that layer for them. Leave it out, or "
                           "make the library use it.",
                           environment.transportText());
    // Only the routes from rank 0 are known.
    const bool sharesNoNode = environment.hosts.size() == environment.ranks.size();
    const bool ignored = (name.starts_with("OMPI_MCA_btl_tcp_") && isUnusedOr(within, Route::SharedMemory) &&
                          isUnusedOr(between, Route::Rdma)) ||
                         (beginsWithAny(name, {"OMPI_MCA_btl_vader_", "OMPI_MCA_btl_sm_"}) &&
                          (sharesNoNode || within.transport == Route::Tcp));
    return ignored ? fmt::format("messages went through {}. Choose the transport with --mca btl=..., or leave it out.",
                                 environment.transportText())
                   : "";
}

} // namespace

std::vector<InertSetting> inertSettings(const Settings& launcher, const Settings& engine,
                                        const Environment& environment)
{
    // One-sided calls have components of their own, which may use any transport. A site's program may make such calls.
    const std::string modes = engine.text("mode");
    const bool twoSided =
        !launcher.has("program") && modes.find("put") == std::string::npos && modes.find("get") == std::string::npos;
    const bool choosesPml = std::ranges::any_of(launcher.list("mca"), [](const std::string& setting) {
        return setting.starts_with("pml=") && !setting.starts_with("pml=^");
    });
    std::vector<InertSetting> found;
    for (const std::string option : {"mca", "env"}) {
        for (const std::string& setting : launcher.list(option)) {
            const std::string name = (option == "mca" ? "OMPI_MCA_" : "") + nameOfSetting(setting);
            InertSetting inert{"--" + option, setting, whyOtherLibraryIgnores(name, environment)};
            inert.isPrecaution = valueOfSetting(setting).starts_with('^') || name.ends_with("_include") ||
                                 name.ends_with("_exclude") || name.starts_with("OMPI_MCA_btl_base_") ||
                                 name.find("_warn_") != std::string::npos;
            if (inert.reason.empty() && twoSided) {
                inert.reason = whyLayerIgnores(name, layerOf(environment), engine.has("mode"));
                inert.misleads =
                    !inert.reason.empty() && !inert.isPrecaution && !choosesPml && name.starts_with("OMPI_MCA_btl");
            }
            if (inert.reason.empty() && twoSided)
                inert.reason = whyRouteIgnores(name, valueOfSetting(setting), environment);
            if (!inert.reason.empty())
                found.push_back(std::move(inert));
        }
    }
    return found;
}

} // namespace mpilens
