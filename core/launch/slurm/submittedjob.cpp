#include "core/launch/slurm/submittedjob.h"

#include "core/launch/datapath.h"
#include "core/launch/storedjson.h"

#include <QDir>

namespace mpilens
{
namespace
{

QString submittedJobFolder()
{
    return QString::fromStdString(dataPath("jobs"));
}

SubmittedJob readSubmittedJob(const std::string& path)
{
    SubmittedJob submitted;
    readStored(path, [&](const CheckedJson& json) {
        submitted = {.batch = {storedText(json, "id"), storedText(json, "cluster"), storedText(json, "output")},
                     .submitted = storedText(json, "submitted"),
                     .site = {storedText(json, "ssh"), storedText(json, "setup"), storedText(json, "directory")},
                     .seed = storedText(json, "seed")};
        if (const CheckedJson& ab = storedMember(json, "ab"); ab.is_object()) {
            AbDesign& design =
                submitted.work.ab.emplace(AbDesign{{ab.value("least_effect", 0.0)},
                                                   ab.value("budget_s", 0.0),
                                                   ab.value("least_pairs", 0),
                                                   static_cast<std::size_t>(std::max(ab.value("benchmarks", 1), 1))});
            if (ab.contains("tolerances"))
                design.tolerances = {design.compare.leastEffect, ab["tolerances"].get<std::map<std::string, double>>()};
        }
        if (const CheckedJson& accept = storedMember(json, "accept"); accept.is_object())
            submitted.work.acceptance = {storedSettings(accept, "options"), storedText(accept, "limits")};
        if (json.contains("tune"))
            submitted.work.tuning = storedSettings(json, "tune");
        for (const CheckedJson& job : storedMember(json, "runs")) {
            const std::string benchmark = storedText(job, "benchmark");
            submitted.work.jobs.push_back({{benchmark, storedSettings(job, "options")}, storedText(job, "file")});
            submitted.placed.push_back({benchmark, storedSettings(job, "placed")});
            submitted.libraries.push_back(
                {storedText(job, "mpi"), job.value("mpi_folders", std::vector<std::string>())});
        }
        for (const CheckedJson& command : storedMember(json, "commands"))
            submitted.commands.push_back(command.get<std::string>());
    });
    const auto& ab = submitted.work.ab;
    const bool validPairs =
        !ab || (submitted.work.jobs.size() >= 2 * ab->benchmarks && ab->leastPairs <= std::ssize(submitted.commands) &&
                ab->leastPairs >= (ab->isSequential() ? 1 : 0));
    if (submitted.work.jobs.empty() || !validPairs || submitted.batch.id.empty() || submitted.file() != path)
        throw InputError("{} does not describe the batch job that it is named after. Move or delete the file.", path);
    return submitted;
}

} // namespace

std::string SubmittedJob::file() const
{
    std::string stamp = submitted;
    std::erase(stamp, ':');
    return fmt::format("{}/{}-{}.json", submittedJobFolder().toStdString(), stamp, batch.id);
}

std::string SubmittedJob::title() const
{
    return fmt::format("Slurm job {}{}", batch.id, site.destination.empty() ? "" : " on " + site.destination);
}

std::unique_ptr<QLockFile> SubmittedJob::lock() const
{
    auto held = std::make_unique<QLockFile>(QString::fromStdString(file() + ".lock"));
    held->setStaleLockTime(0);
    if (!held->tryLock())
        throw AlreadyFollowed("another mpilens is following {}. Use that instance, or close it first.", title());
    return held;
}

std::vector<SubmittedJob> savedSubmittedJobs(std::vector<std::string>& problems)
{
    std::vector<SubmittedJob> submittedJobs;
    for (const QFileInfo& file : QDir(submittedJobFolder()).entryInfoList({"*.json"}, QDir::Files, QDir::Name)) {
        try {
            submittedJobs.push_back(readSubmittedJob(file.filePath().toStdString()));
        } catch (const InputError& error) {
            problems.emplace_back(error.what());
        }
    }
    return submittedJobs;
}

void saveSubmittedJob(const SubmittedJob& submitted)
{
    CheckedJson json = {{"id", submitted.batch.id},
                        {"cluster", submitted.batch.cluster},
                        {"output", submitted.batch.output},
                        {"submitted", submitted.submitted},
                        {"ssh", submitted.site.destination},
                        {"setup", submitted.site.setup},
                        {"directory", submitted.site.directory},
                        {"seed", submitted.seed},
                        {"commands", submitted.commands}};
    for (std::size_t job = 0; job < submitted.work.jobs.size(); ++job) {
        const SiteMpi mpi = job < submitted.libraries.size() ? submitted.libraries[job] : SiteMpi();
        json["runs"].push_back({{"benchmark", submitted.work.jobs[job].plan.benchmark},
                                {"options", withoutSecrets(submitted.work.jobs[job].plan.userOptions).values},
                                {"placed", withoutSecrets(submitted.placed[job].userOptions).values},
                                {"file", submitted.work.jobs[job].path},
                                {"mpi", mpi.name},
                                {"mpi_folders", mpi.folders}});
    }
    if (const auto& ab = submitted.work.ab)
        json["ab"] = {{"least_effect", ab->compare.leastEffect},
                      {"budget_s", ab->budgetSeconds},
                      {"least_pairs", ab->leastPairs},
                      {"benchmarks", ab->benchmarks}};
    if (const auto& ab = submitted.work.ab; ab && ab->tolerances)
        json["ab"]["tolerances"] = ab->tolerances->byName;
    if (const auto& accept = submitted.work.acceptance)
        json["accept"] = {{"options", accept->options.values}, {"limits", accept->limitsText}};
    if (submitted.work.tuning)
        json["tune"] = withoutSecrets(*submitted.work.tuning).values;
    writeStored(submitted.file(), json);
}

} // namespace mpilens
