#include "core/launch/hosts/hostcheck.h"

#include "core/launch/hosts/engineinstall.h"
#include "core/launch/hosts/placement.h"
#include "core/launch/hosts/shell.h"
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
        current = name;
        report({current, CheckStep::Working});
        report({current, CheckStep::Passed, work()});
    };
    try {
        SiteFacts facts;
        step("Connection", [&] {
            requireValidPlace(options);
            connectTo(site);
            return site.name();
        });
        step("MPI", [&] {
            facts = inspectSite(site, options);
            return fmt::format("{}, {}", facts.version, facts.launcher);
        });
        step("Engine", [&] {
            if (install != Install::No)
                return installEngine(site, options, facts, install == Install::Build,
                                     [&](const std::string& doing) { report({current, CheckStep::Working, doing}); });
            requireProgram(facts, site, options);
            return facts.program;
        });
        if (canTryRanks(facts))
            step("Two ranks", [&] { return tryTwoRanks(site, options, facts); });
        if (facts.submits)
            step("Slurm", [&] {
                return testSubmission(site, batchScript({{defaultBenchmark().name, host.options}, site}, facts));
            });
        return true;
    } catch (const std::runtime_error& error) {
        report({current, CheckStep::Failed, error.what()});
        return false;
    }
}

} // namespace mpilens
