// Findings on settings that did not do what they were given for.
#include "core/analysis/diagnosis/families.h"

#include "core/analysis/inertsettings.h"
#include "core/base/text.h"

#include <fmt/format.h>

#include <set>

namespace mpilens::diagnosis
{

void checkSettings(const Run& run, Findings& findings)
{
    std::set<std::string> seen;
    std::set<std::string> unequal;
    for (const Launch& launch : run.launches) {
        unequal.insert(launch.environment.unequalVariables.begin(), launch.environment.unequalVariables.end());
        for (const InertSetting& inert : inertSettings(launch.launcher, launch.options, launch.environment)) {
            const auto end = inert.reason.find(". ");
            if (!inert.isPrecaution && seen.insert(inert.setting).second)
                findings.push_back(
                    {"inert-setting", Severity::Warning,
                     "A setting had no effect, so the results are the same as without it.",
                     fmt::format("{} {} was given, but {}.", inert.flag, inert.setting, inert.reason.substr(0, end)),
                     inert.reason.substr(end + 2)});
        }
    }
    if (!unequal.empty())
        findings.push_back({"unequal-variables", Severity::Warning,
                            "Some variables that tune MPI were not the same on all ranks, so the results do not "
                            "describe a single configuration. They are not recorded as the run's.",
                            fmt::format("These differed from rank 0's on another rank, or were missing on one: {}.",
                                        joined(std::vector(unequal.begin(), unequal.end()), ", ")),
                            "Unless they are meant to differ, set them with --env, which reaches every rank."});
}

} // namespace mpilens::diagnosis
