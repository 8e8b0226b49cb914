#include "core/launch/launchcheck.h"

#include "core/analysis/inertsettings.h"
#include "core/base/text.h"
#include "core/base/variables.h"
#include "core/plan/repeat.h"

#include <fmt/format.h>

namespace mpilens
{
namespace
{

std::string placementError(const PlannedLaunch& planned, const Environment& environment)
{
    const std::string placement = planned.launcher.text("placement");
    if (placement.empty())
        return {};
    if ((placement == "other-node") != (environment.hosts.size() > 1))
        return fmt::format("--placement {} was asked for, and the ranks report {}. Check --nodes.", placement,
                           environment.hosts.size() > 1 ? "two hosts" : "one host");
    const auto& first = environment.ranks.front().domains;
    const auto& second = environment.ranks.back().domains;
    if (placement == "other-node" || !first.contains("socket") || !second.contains("socket"))
        return {};
    std::string found = first.at("socket") == second.at("socket") ? "one socket" : "two sockets";
    if (first.at("socket") < 0 || second.at("socket") < 0)
        found = "a rank that may run on several sockets";
    if (found == (placement == "same-socket" ? "one socket" : "two sockets"))
        return {};
    return fmt::format("--placement {} was asked for, and the ranks' CPU masks show {}. Check that the job has a whole "
                       "node, and that no setting of the site overrides the binding.",
                       placement, found);
}

std::string variableError(const PlannedLaunch& planned, const Environment& environment)
{
    // Neither an engine of an earlier release nor a site's program records them.
    if (environment.engine != MPILENS_VERSION)
        return {};
    for (const std::string& setting : planned.launcher.list("mca")) {
        const auto found = environment.variables.find("OMPI_MCA_" + nameOfSetting(setting));
        // mpirun passes its own parameters on in other words.
        if (found != environment.variables.end() && found->second != valueOfSetting(setting) &&
            isTuningParameter(setting) && found->second != hiddenValue && !setting.starts_with("mpi_"))
            return fmt::format("--mca {}: the ranks got the value {}. Check that no wrapper changes it.", setting,
                               found->second);
    }
    for (const std::string& setting : withoutSecrets(planned.launcher.list("env"))) {
        const std::string name = nameOfSetting(setting);
        const auto found = environment.variables.find(name);
        if (found != environment.variables.end() &&
            (setting == name || setting == fmt::format("{}={}", name, found->second) || found->second == hiddenValue))
            continue;
        if (setting == name)
            return fmt::format("--env {}: not every rank has this variable. Export it where the launcher runs, such as "
                               "in the host's set-up lines, or give NAME=VALUE.",
                               name);
        return fmt::format("--env {}: not every rank got this value. Check that no wrapper clears or changes it.",
                           name);
    }
    return {};
}

} // namespace

std::string separateJobsError(const PlannedLaunch& planned)
{
    return fmt::format("the launcher started separate one-rank jobs in place of one job of {} ranks, so it does not "
                       "belong to the MPI library that the engine was built with. Name the right one with --mpirun. "
                       "Under srun, choose another type from 'srun --mpi=list' with --pmi.",
                       planned.ranks);
}

LaunchCheck checkLaunch(const PlannedLaunch& planned, const Launch& started, const SiteMpi& mpi,
                        const std::set<std::string>& compared)
{
    const Environment& environment = started.environment;
    const Settings& launcher = planned.launcher;
    if (environment.ranks.empty())
        return {};
    if (std::ssize(environment.ranks) != planned.ranks)
        return {Failure{environment.ranks.size() == 1 && !launcher.has("launcher-arg")
                            ? separateJobsError(planned)
                            : fmt::format("one job of {} ranks was asked for, and the launcher started one with {}. "
                                          "Check --mpirun and --launcher-arg.",
                                          planned.ranks, environment.ranks.size())}};
    for (const auto& error : {placementError(planned, environment), variableError(planned, environment)})
        if (!error.empty())
            return {Failure{error}};
    const auto inertOnes = inertSettings(launcher, started.options, environment);
    const auto actsAndDiffers = [&](const std::string& setting) {
        return compared.contains(setting) && std::ranges::count(inertOnes, setting, &InertSetting::setting) == 0;
    };
    const bool differsInEffect = std::ranges::any_of(launcher.list("mca"), actsAndDiffers) ||
                                 std::ranges::any_of(launcher.list("env"), actsAndDiffers);
    for (const InertSetting& inert : inertOnes)
        if (inert.misleads || (compared.contains(inert.setting) &&
                               (!differsInEffect || inert.setting == planned.mca || inert.setting == planned.env)))
            return {Failure{fmt::format("{} {} has no effect, because {}", inert.flag,
                                        withoutSecrets({inert.setting}).front(), inert.reason),
                            true}};
    const std::string mismatch = mpi.mismatchWith(environment);
    if (mismatch.empty())
        return {};
    // The user may have chosen another library on purpose.
    const std::string variables = launcher.text("env");
    if (launcher.has("engine") || launcher.has("program") || launcher.has("wrapper") ||
        variables.find("LD_LIBRARY_PATH=") != std::string::npos || variables.find("LD_PRELOAD=") != std::string::npos)
        return {.warning = fmt::format("the {} {}", launcher.has("program") ? "program" : "engine", mismatch)};
    return {Failure{fmt::format("under the launcher, the engine {}. Check LD_LIBRARY_PATH on the nodes, or build an "
                                "engine with 'mpilens host install --build'.",
                                mismatch)}};
}

} // namespace mpilens
