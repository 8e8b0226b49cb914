#include "core/launch/places/hostcheck.h"

#include "core/launch/places/engineinstall.h"
#include "core/launch/places/placing.h"
#include "core/launch/places/shell.h"
#include "core/launch/slurm/batch.h"

namespace mpilens
{

bool checkHost(const SavedHost& host, Install install, const std::function<void(const CheckStep&)>& report)
{
    const Site site = host.site();
    Settings options = host.options;
    if (!host.name.empty())
        options.set("host", host.name);
    std::string current;
    const auto step = [&](const char* name, const std::function<std::string()>& work) {
        report({current = name, CheckStep::Working});
        report({current, CheckStep::Passed, work()});
    };
    try {
        Survey survey;
        step("Connection", [&] {
            requireSoundPlace(options);
            connectTo(site);
            return site.name();
        });
        step("MPI", [&] {
            survey = surveySite(site, options);
            return fmt::format("{}, {}", survey.version, survey.launcher);
        });
        step("Engine", [&] {
            if (install != Install::No)
                return installEngine(site, options, survey, install == Install::Build,
                                     [&](const std::string& doing) { report({current, CheckStep::Working, doing}); });
            requireProgram(survey, site, options);
            return survey.program;
        });
        if (canTryRanks(survey))
            step("Two ranks", [&] { return tryTwoRanks(site, options, survey); });
        if (survey.submits)
            step("Slurm", [&] {
                const auto launch = launchesOf({"pingpong", host.options}).front();
                return testSubmission(site, batchScript({{launch, site, survey}}));
            });
        return true;
    } catch (const std::runtime_error& error) {
        report({current, CheckStep::Failed, error.what()});
        return false;
    }
}

} // namespace mpilens
