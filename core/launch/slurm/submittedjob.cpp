#include "core/launch/slurm/submittedjob.h"

#include "core/launch/datapath.h"
#include "core/launch/hosts/store.h"

#include <QDir>
#include <QJsonArray>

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
    const QJsonObject json = readStored(path);
    SubmittedJob submitted{.batch = {textOf(json["id"]), textOf(json["cluster"]), textOf(json["output"])},
                           .submitted = textOf(json["submitted"]),
                           .site = {textOf(json["ssh"]), textOf(json["setup"]), textOf(json["directory"])},
                           .seed = textOf(json["seed"])};
    if (const QJsonValue ab = json["ab"]; ab.isObject())
        submitted.work.ab = {{ab["least_effect"].toDouble()}, ab["budget_s"].toDouble(), ab["least_pairs"].toInt()};
    for (const QJsonValue job : json["runs"].toArray()) {
        const std::string benchmark = textOf(job["benchmark"]);
        submitted.work.jobs.push_back({{benchmark, settingsFromStored(job["options"])}, textOf(job["file"])});
        submitted.placed.push_back({benchmark, settingsFromStored(job["placed"])});
    }
    for (const QJsonValue command : json["commands"].toArray())
        submitted.commands.push_back(textOf(command));
    const auto& ab = submitted.work.ab;
    const bool soundPairs =
        !ab || (submitted.work.jobs.size() == 2 && ab->leastPairs <= std::ssize(submitted.commands) &&
                ab->leastPairs >= (ab->isSequential() ? 1 : 0));
    if (submitted.work.jobs.empty() || !soundPairs || submitted.batch.id.empty() || submitted.file() != path)
        throw InputError("{} does not describe the batch job that it is named after. Move it away.", path);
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
    QJsonArray runs;
    for (std::size_t job = 0; job < submitted.work.jobs.size(); ++job)
        runs.append(QJsonObject{{"benchmark", submitted.work.jobs[job].plan.benchmark.c_str()},
                                {"options", storedFrom(submitted.work.jobs[job].plan.userOptions)},
                                {"placed", storedFrom(submitted.placed[job].userOptions)},
                                {"file", submitted.work.jobs[job].path.c_str()}});
    QJsonArray commands;
    for (const auto& command : submitted.commands)
        commands.append(command.c_str());
    QJsonObject json = {{"id", submitted.batch.id.c_str()},
                        {"cluster", submitted.batch.cluster.c_str()},
                        {"output", submitted.batch.output.c_str()},
                        {"submitted", submitted.submitted.c_str()},
                        {"ssh", submitted.site.destination.c_str()},
                        {"setup", submitted.site.setup.c_str()},
                        {"directory", submitted.site.directory.c_str()},
                        {"seed", submitted.seed.c_str()},
                        {"runs", runs},
                        {"commands", commands}};
    if (const auto& ab = submitted.work.ab)
        json["ab"] = QJsonObject{{"least_effect", ab->compare.leastEffect},
                                 {"budget_s", ab->budgetSeconds},
                                 {"least_pairs", ab->leastPairs}};
    writeStored(submitted.file(), json);
}

} // namespace mpilens
