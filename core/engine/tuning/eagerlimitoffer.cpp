// The variable that holds the eager limit of the transport in use, and the values to try.
#include "core/base/variables.h"
#include "core/engine/tuning/offer.h"

#include <fmt/format.h>

namespace mpilens::tuning
{
namespace
{

/// Seven values, which take turns with the default in one group of launches.
Offer limitsFrom(Bytes least, std::string variable, const std::string& present)
{
    constexpr int count = 7;
    Control control{
        .kind = Control::Variable, .variable = std::move(variable), .byLaunch = {defaultCandidate(present)}};
    for (Bytes limit = least; limit < least << count; limit *= 2)
        if (std::to_string(limit) != present)
            control.byLaunch.push_back({formatBytes(limit), std::to_string(limit)});
    return {control};
}

} // namespace

Offer eagerLimitOffer(const ControlVariables& variables, const Environment& environment)
{
    if (environment.layer == "pml/ucx" || environment.layer.starts_with("ch4:ucx")) {
        const std::string present = variableOrEmpty("UCX_RNDV_THRESH");
        return limitsFrom(2 * kibibyte, "UCX_RNDV_THRESH", present.empty() ? "auto" : present);
    }
    const Route& route = environment.hosts.size() > 1 ? environment.betweenNodes : environment.withinNode;
    std::string component;
    if (route.transport == Route::Tcp)
        component = "tcp";
    else if (route.transport == Route::SharedMemory)
        component = environment.mpi.starts_with("Open MPI v4") ? "vader" : "sm";
    const std::string parameter = fmt::format("btl_{}_eager_limit", component);
    const Bytes present = variables.number(parameter).value_or(0);
    if (environment.layer != "pml/ob1" || present < kibibyte)
        return {{.obstacle = fmt::format("mpilens knows no variable for the eager limit of {}. Compare the values of "
                                         "one with 'mpilens run pingpong --sweep-env'.",
                                         environment.mpiAndTransport())}};
    // Each peer costs memory in proportion to the limit, and shared memory sends at most 32 KiB in one fragment.
    return limitsFrom(present / 8, "OMPI_MCA_" + parameter, std::to_string(present));
}

} // namespace mpilens::tuning
