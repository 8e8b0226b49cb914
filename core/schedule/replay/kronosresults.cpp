// Reads the times that Kronos measured.
#include "core/base/checkedjson.h"
#include "core/base/error.h"
#include "core/formats/filekind.h"
#include "core/formats/open.h"
#include "core/schedule/replay/measured.h"

#include <algorithm>
#include <filesystem>

namespace mpilens::schedule
{
namespace
{

std::size_t slotsOf(const Schedule& schedule, const Body& body)
{
    const auto kernels = std::span(schedule.kernels).subspan(body.begin, body.end - body.begin);
    return kernels.size() + std::ranges::count(kernels, KernelType::Mpi, &Kernel::type);
}

/// "3.1" from "run/job-3.1/statistics.kresults" or "run-job-3.1.kresults".
std::string idInPath(const std::filesystem::path& path)
{
    for (const std::string& name : {path.stem().string(), path.parent_path().filename().string()})
        if (const auto at = name.rfind("job-");
            at != std::string::npos && name.find_first_not_of("0123456789.", at + 4) == std::string::npos)
            return name.substr(at + 4);
    return {};
}

std::size_t jobOfResults(const Schedule& schedule, const std::string& id, std::span<const std::vector<double>> ranks,
                         const std::string& source)
{
    const auto slots = transformed(schedule.bodies, [&](const Body& body) { return slotsOf(schedule, body); });
    std::vector<std::size_t> found;
    for (std::size_t job = 0; job < schedule.jobs.size(); ++job)
        if (id.empty() ? schedule.bodyOf(job).ranks == std::ssize(ranks) &&
                             slots[schedule.jobs[job].body] == ranks.front().size()
                       : schedule.jobs[job].id == id)
            found.push_back(job);
    if (found.empty() && !id.empty())
        throw InputError("{}: it is for job {}, which {} does not have. Open the schedule that was run.", source, id,
                         schedule.source);
    if (found.size() != 1)
        throw InputError("{}: it fits {} jobs of the schedule, and nothing in it names one. Keep it in Kronos's job-ID "
                         "folder, or name it job-ID.kresults.",
                         source, found.size());
    const std::size_t wanted = slots[schedule.jobs[found.front()].body];
    const int wantedRanks = schedule.bodyOf(found.front()).ranks;
    for (const auto& durations : ranks)
        if (durations.size() != wanted || std::ssize(ranks) > wantedRanks)
            throw InputError("{}: it has {} ranks with {} times each, and job {} would give {} with {}. Open the "
                             "schedule that was run.",
                             source, ranks.size(), durations.size(), schedule.jobs[found.front()].id, wantedRanks,
                             wanted);
    return found.front();
}

std::vector<std::vector<double>> durationsIn(std::string_view text, const std::string& source)
{
    if (fileKindOf(text) != FileKind::KronosResults)
        throw InputError("{}: not a Kronos result file: it lacks the tag KRONOS-KRESULTS-MAGIC.", source);
    std::vector<std::vector<double>> ranks;
    try {
        const CheckedJson json = CheckedJson::parse(text);
        if (const double version = json.at("version"); version != 1 && version != 2)
            throw InputError("{}: this is version {} of Kronos's results, and mpilens reads 1 and 2.", source, version);
        for (const CheckedJson& rank : json.at("ranks"))
            ranks.push_back(rank.at("time_series").at("durations").get<std::vector<double>>());
    } catch (const CheckedJson::exception& error) {
        throw InputError("{}: a damaged Kronos result file: {}.", source, jsonErrorText(error));
    }
    if (ranks.empty())
        throw InputError("{}: it holds no ranks, as for an external job, so there are no kernel times.", source);
    for (const auto& durations : ranks)
        if (std::ranges::any_of(durations, [](double seconds) { return seconds < 0 || seconds > maxAmount; }))
            throw InputError("{}: a damaged Kronos result file: a duration is negative or too large.", source);
    return ranks;
}

} // namespace

void addKronosResults(Measured& measured, const Schedule& schedule, std::string_view text, const std::string& source,
                      std::string id)
{
    const auto ranks = durationsIn(text, source);
    id = id.empty() ? idInPath(source) : id;
    const std::size_t job = jobOfResults(schedule, id, ranks, source);
    const Body& body = schedule.bodyOf(job);
    if (std::ssize(ranks) < body.ranks)
        measured.warnings.push_back(fmt::format("{} holds {} of the job's {} ranks, so its times may be low.", source,
                                                ranks.size(), body.ranks));
    std::vector<KernelTime> times(body.end - body.begin);
    for (const auto& durations : ranks) {
        auto slot = durations.begin();
        double clock = 0;
        for (std::size_t kernel = 0; kernel < times.size(); ++kernel) {
            double seconds = *slot++;
            if (schedule.kernels[body.begin + kernel].type == KernelType::Mpi)
                seconds += *slot++;
            clock += seconds;
            times[kernel] = {std::max(times[kernel].longest, seconds), std::max(times[kernel].finish, clock)};
        }
    }
    measured.jobs[job] = {body.begin, std::move(times)};
}

std::vector<KronosFile> kronosFilesOf(std::span<const std::string> paths)
{
    std::vector<KronosFile> files;
    for (const auto& path : paths) {
        const auto equals = path.find_first_not_of("0123456789.");
        std::error_code absent;
        if (std::filesystem::is_directory(path, absent)) {
            const std::size_t before = files.size();
            for (const auto& file : filesIn(path))
                if (file.ends_with(".kresults") || file.ends_with(".krf"))
                    files.push_back({file});
            if (files.size() == before)
                throw InputError("{}: there is no .kresults file in or below this folder.", path);
        } else if (equals > 0 && equals < path.size() && path[equals] == '=') {
            files.push_back({path.substr(equals + 1), path.substr(0, equals)});
        } else {
            files.push_back({path});
        }
    }
    return files;
}

Measured openKronosResults(const Schedule& schedule, std::span<const std::string> paths)
{
    Measured measured;
    for (const auto& [path, id] : kronosFilesOf(paths))
        addKronosResults(measured, schedule, loadText(path), path, id);
    return measured;
}

} // namespace mpilens::schedule
