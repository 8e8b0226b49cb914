#include "core/launch/hosts/hostcheck.h"

#include "core/launch/hosts/engineinstall.h"
#include "core/launch/hosts/placement.h"
#include "core/launch/hosts/shell.h"
#include "core/launch/mcaparameters.h"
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
        report({current, CheckStep::State::Working});
        report({current, CheckStep::State::Passed, work()});
    };
    try {
        SiteFacts facts;
        step("Connection", [&] {
            requireValidPlace(options);
            connectTo(site, [&](const std::string& text) { report({current, CheckStep::State::Working, text}); });
            return site.name();
        });
        step("MPI", [&] {
            facts = inspectSite(site, options);
            requireKnownParameters(options, facts);
            return fmt::format("{}, launched by {}{}", facts.mpi.text(), facts.launcher,
                               facts.version == facts.mpi.name ? "" : fmt::format(" ({})", facts.version));
        });
        step("Engine", [&] {
            std::string found = facts.program;
            if (install != Install::No)
                found = installEngine(site, options, facts, install == Install::Build,
                                      [&](const std::string& activity, double) {
                                          report({current, CheckStep::State::Working, activity});
                                      });
            requireProgram(facts, site, options);
            if (const auto mismatch = facts.mpi.mismatchWith(facts.engine);
                !mismatch.empty() && !options.has("wrapper"))
                throw RunError("{} {}. Leave out --engine, so that one can be built for it.", facts.program, mismatch);
            return facts.engine.mpi.empty()
                       ? found
                       : fmt::format("{}; it loads {} from {}", found, facts.engine.mpiName(),
                                     facts.engine.library.empty() ? "its own file" : facts.engine.library);
        });
        if (canTryRanks(facts))
            step("Two ranks", [&] { return tryTwoRanks(site, options, facts); });
        else
            report({"Two ranks", CheckStep::State::Skipped,
                    "not tried, since srun would wait in the queue. The first run shows whether its PMI type suits "
                    "the library."});
        if (facts.submits)
            step("Slurm", [&] {
                return testSubmission(site, batchScript({{defaultBenchmark().name, host.options}, site}, facts),
                                      options.list("sbatch-arg"));
            });
        return true;
    } catch (const std::runtime_error& error) {
        report({current, CheckStep::State::Failed, error.what()});
        return false;
    }
}

} // namespace mpilens
