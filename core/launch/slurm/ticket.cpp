#include "core/launch/slurm/ticket.h"

#include "core/launch/datapath.h"
#include "core/launch/places/store.h"

#include <QDir>
#include <QJsonArray>

namespace mpilens
{
namespace
{

QString ticketFolder()
{
    return QString::fromStdString(dataPath("jobs"));
}

Ticket readTicket(const std::string& path)
{
    const QJsonObject json = readStored(path);
    Ticket ticket{.batch = {textOf(json["id"]), textOf(json["cluster"]), textOf(json["output"])},
                  .submitted = textOf(json["submitted"]),
                  .site = {textOf(json["ssh"]), textOf(json["setup"]), textOf(json["directory"])},
                  .seed = textOf(json["seed"])};
    if (const QJsonValue ab = json["ab"]; ab.isObject())
        ticket.work.ab = {{ab["least_effect"].toDouble()}, ab["budget_s"].toDouble(), ab["least_pairs"].toInt()};
    for (const QJsonValue job : json["runs"].toArray()) {
        const std::string benchmark = textOf(job["benchmark"]);
        ticket.work.jobs.push_back({{benchmark, settingsFromStored(job["options"])}, textOf(job["file"])});
        ticket.placed.push_back({benchmark, settingsFromStored(job["placed"])});
    }
    for (const QJsonValue command : json["commands"].toArray())
        ticket.commands.push_back(textOf(command));
    const auto& ab = ticket.work.ab;
    const bool soundPairs = !ab || (ticket.work.jobs.size() == 2 && ab->leastPairs <= std::ssize(ticket.commands) &&
                                    ab->leastPairs >= (ab->isSequential() ? 1 : 0));
    if (ticket.work.jobs.empty() || !soundPairs || ticket.batch.id.empty() || ticket.file() != path)
        throw InputError("{} does not describe the batch job that it is named after. Move it away.", path);
    return ticket;
}

} // namespace

std::string Ticket::file() const
{
    std::string stamp = submitted;
    std::erase(stamp, ':');
    return fmt::format("{}/{}-{}.json", ticketFolder().toStdString(), stamp, batch.id);
}

std::string Ticket::title() const
{
    return fmt::format("Slurm job {}{}", batch.id, site.destination.empty() ? "" : " on " + site.destination);
}

std::vector<Ticket> savedTickets(std::vector<std::string>& problems)
{
    std::vector<Ticket> tickets;
    for (const QFileInfo& file : QDir(ticketFolder()).entryInfoList({"*.json"}, QDir::Files, QDir::Name)) {
        try {
            tickets.push_back(readTicket(file.filePath().toStdString()));
        } catch (const InputError& error) {
            problems.emplace_back(error.what());
        }
    }
    return tickets;
}

void saveTicket(const Ticket& ticket)
{
    QJsonArray runs;
    for (std::size_t job = 0; job < ticket.work.jobs.size(); ++job)
        runs.append(QJsonObject{{"benchmark", ticket.work.jobs[job].plan.benchmark.c_str()},
                                {"options", storedFrom(ticket.work.jobs[job].plan.given)},
                                {"placed", storedFrom(ticket.placed[job].given)},
                                {"file", ticket.work.jobs[job].path.c_str()}});
    QJsonArray commands;
    for (const auto& command : ticket.commands)
        commands.append(command.c_str());
    QJsonObject json = {{"id", ticket.batch.id.c_str()},
                        {"cluster", ticket.batch.cluster.c_str()},
                        {"output", ticket.batch.output.c_str()},
                        {"submitted", ticket.submitted.c_str()},
                        {"ssh", ticket.site.destination.c_str()},
                        {"setup", ticket.site.setup.c_str()},
                        {"directory", ticket.site.directory.c_str()},
                        {"seed", ticket.seed.c_str()},
                        {"runs", runs},
                        {"commands", commands}};
    if (const auto& ab = ticket.work.ab)
        json["ab"] = QJsonObject{{"least_effect", ab->compare.leastEffect},
                                 {"budget_s", ab->budgetSeconds},
                                 {"least_pairs", ab->leastPairs}};
    writeStored(ticket.file(), json);
}

} // namespace mpilens
