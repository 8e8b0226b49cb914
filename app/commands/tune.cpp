// mpilens tune: finds, checks and writes the MPI library's best settings.
#include "app/commands/tune.h"

#include "app/commands/command.h"
#include "app/commands/gui.h"
#include "app/commands/measuring.h"
#include "core/formats/tunedsettings.h"
#include "core/launch/hosts/placement.h"
#include "core/launch/tuning/tuningsequence.h"
#include "core/view/tune/tuningfolder.h"
#include "core/view/tune/tuningreport.h"
#include "core/view/tune/tuningscope.h"
#include "core/view/tune/tuningtext.h"

#include <nlohmann/json.hpp>

namespace mpilens
{
namespace
{

nlohmann::ordered_json ruleJson(const tuning::Subject& subject, const tuning::Rule& rule)
{
    const tuning::Candidate& candidate = subject.candidateOf(rule);
    return {{"from_bytes", rule.from},
            {"to_bytes", rule.to},
            {"algorithm", candidate.name},
            {"value", candidate.value},
            {"segment_bytes", candidate.segmentBytes},
            {"caveat", nameOf(candidate.caveat)}};
}

nlohmann::ordered_json subjectJson(const tuning::Subject& subject, const tuning::Tuning& tuning)
{
    const auto rulesJson = [&](const std::vector<tuning::Rule>& rules) {
        return transformed(rules, [&](const tuning::Rule& rule) { return ruleJson(subject, rule); });
    };
    auto check = nlohmann::ordered_json::array();
    for (const auto& [bytes, size] : subject.rules.empty() ? tuning::CheckedSizes() : subject.checked)
        check.push_back({{"bytes", bytes},
                         {"default_s", size.baseSeconds},
                         {"tuned_s", size.newSeconds},
                         {"speed_up", 1 / size.ratio},
                         {"speed_up_low", 1 / size.band->high},
                         {"speed_up_high", 1 / size.band->low}});
    return {{"benchmark", subject.benchmark},
            {"ranks", subject.ranks},
            {"nodes", subject.environment.hosts.size()},
            {"conclusion", conclusionOf(subject, tuning)},
            {"dropped", subject.dropped},
            {"winners", rulesJson(subject.winners)},
            {"rules", rulesJson(subject.rules)},
            {"check", check}};
}

std::string tuningJson(const tuning::Tuning& tuning)
{
    const nlohmann::ordered_json json = {
        {"result", tuning.changesAnything() ? "tuned" : "default"},
        {"message", headlineOf(tuning)},
        {"library", tuning.subjects.front().environment.mpiName()},
        {"folder", tuning.folder},
        {"margin", tuning.margin},
        {"variables", tunedSettings(tuning).withFilesIn(tuning.folder)},
        {"caveats", warningsOf(tuning)},
        {"conditions", conditionsOf(tuning)},
        {"warnings", tuning.warnings},
        {"subjects", transformed(tuning.subjects, [&](const auto& subject) { return subjectJson(subject, tuning); })}};
    return json.dump(2, ' ', false, nlohmann::ordered_json::error_handler_t::replace) + '\n';
}

int finishTuning(tuning::TuningSequence& sequence, bool asJson)
{
    tuning::TuningStep step = sequence.next();
    for (; step.work; step = sequence.next()) {
        std::size_t launches = 0;
        for (const Job& job : step.work->jobs)
            launches += launchesOf(place(job.plan).plan).size();
        fmt::print(stderr, "{} This stage has {}.\n", headlineOf(step.tuning), counted(launches, "launch", "launches"));
        WorkResult result = measure(*step.work);
        if (result.detached)
            return Failed;
        if (result.stopped)
            throw RunError("stopped before the tuning was complete. Run the same command again to resume.");
        sequence.take(std::move(result));
    }
    writeTuningFolder(step.tuning);
    for (const std::string& warning : step.tuning.warnings)
        fmt::print(stderr, "mpilens: {}\n", printable(warning));
    fmt::print("{}", asJson ? tuningJson(step.tuning) : summaryText(step.tuning));
    if (gui::isBuilt())
        gui::saveReport(step.tuning.folder + "/report.html", {.tuning = std::make_shared<tuning::Tuning>(step.tuning)});
    return Done;
}

int runTune(const Arguments& arguments)
{
    tuning::TuningSequence sequence(tuning::optionsWithOperands(arguments.userOptions, arguments.operands));
    return finishTuning(sequence, arguments.userOptions.has("json"));
}

} // namespace

int continueTuning(const Work& work, WorkResult result, bool asJson)
{
    result.requireComplete();
    tuning::TuningSequence sequence(*work.tuning);
    sequence.take(std::move(result));
    return finishTuning(sequence, asJson || work.tuning->has("json"));
}

Command tuneCommand()
{
    return makeCommand("tune", "Find the best algorithms for collectives, check them, and write the settings",
                       "[COLLECTIVE...]", tuning::commandOptions(), runTune);
}

} // namespace mpilens
