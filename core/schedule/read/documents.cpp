// The small JSON documents that go with a schedule: profiles, and Kronos's results. They share this file because
// nlohmann/json is slow to compile.
#include "core/formats/companions.h"
#include "core/formats/open.h"
#include "core/result/error.h"
#include "core/result/text.h"
#include "core/schedule/predict/profile.h"
#include "core/schedule/read/draft.h"
#include "core/schedule/replay/measured.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <filesystem>

namespace mpilens::schedule
{
namespace
{

using Json = nlohmann::json;

std::string withoutCode(const Json::exception& error)
{
    const std::string_view text = error.what();
    return fmt::format("{:.200}", text.substr(text.find("] ") + 2));
}

std::string costText(const Cost& cost)
{
    std::vector<std::string> points;
    points.reserve(cost.points.size());
    for (const auto& [bytes, seconds] : cost.points)
        points.push_back(fmt::format("[{}, {}]", bytes, seconds));
    return fmt::format(R"({{"measured": {}, "points": [{}]}})", cost.measured, joined(points, ", "));
}

Cost costFrom(const Json& json, const std::string& source, const std::string& name)
{
    Cost cost{.measured = json.value("measured", true)};
    for (const Json& point : json.at("points")) {
        const double bytes = point.at(0);
        const double seconds = point.at(1);
        if (bytes < 0 || bytes > 1e18 || seconds < 0 || seconds > 1e9 ||
            (cost.known() && static_cast<Bytes>(bytes) <= cost.points.back().first))
            throw InputError("{}: '{}' needs points of [bytes, seconds], by rising size and not negative.", source,
                             name);
        cost.points.emplace_back(static_cast<Bytes>(bytes), seconds);
    }
    return cost;
}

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
    std::vector<std::size_t> slots;
    slots.reserve(schedule.bodies.size());
    for (const Body& body : schedule.bodies)
        slots.push_back(slotsOf(schedule, body));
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
    if (companionKindOf(text) != Companion::KronosResults)
        throw InputError("{}: not a Kronos result file: it lacks the tag KRONOS-KRESULTS-MAGIC.", source);
    std::vector<std::vector<double>> ranks;
    try {
        const Json json = Json::parse(text);
        if (const double version = json.at("version"); version != 1 && version != 2)
            throw InputError("{}: this is version {} of Kronos's results, and mpilens reads 1 and 2.", source, version);
        for (const Json& rank : json.at("ranks"))
            ranks.push_back(rank.at("time_series").at("durations").get<std::vector<double>>());
    } catch (const Json::exception& error) {
        throw InputError("{}: a damaged Kronos result file: {}.", source, withoutCode(error));
    }
    if (ranks.empty())
        throw InputError("{}: it holds no ranks, as for an external job, so there are no kernel times.", source);
    for (const auto& durations : ranks)
        if (std::ranges::any_of(durations, [](double seconds) { return seconds < 0 || seconds > maxAmount; }))
            throw InputError("{}: a damaged Kronos result file: a duration is negative or absurd.", source);
    return ranks;
}

} // namespace

std::string syntaxFault(std::string_view text)
{
    try {
        // Nothing is kept: only the place of the fault is wanted.
        const Json nothing = Json::parse(text, [](int, Json::parse_event_t event, Json&) {
            return event != Json::parse_event_t::key && event != Json::parse_event_t::value;
        });
        return {};
    } catch (const Json::exception& error) {
        return withoutCode(error);
    }
}

std::string profileText(const Profile& profile)
{
    const auto dump = [](const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); };
    std::vector<std::string> costs;
    for (const auto& [name, cost] : namedCosts())
        if ((profile.*cost).known())
            costs.push_back(fmt::format("\n    \"{}\": {}", name, costText(profile.*cost)));
    std::vector<std::string> broadcasts;
    broadcasts.reserve(profile.broadcasts.size());
    for (const auto& [ranks, cost] : profile.broadcasts)
        broadcasts.push_back(fmt::format("\n    \"{}\": {}", ranks, costText(cost)));
    return fmt::format("{{\n  \"tag\": \"MPILENS-PROFILE\",\n  \"version\": {},\n  \"name\": {},\n  \"sources\": {},\n"
                       "  \"ranks\": {},\n  \"costs\": {{{}\n  }},\n  \"broadcasts\": {{{}\n  }}\n}}\n",
                       profileVersion, dump(profile.name), dump(profile.sources), profile.ranks, joined(costs, ","),
                       joined(broadcasts, ","));
}

Profile readProfile(std::string_view text, const std::string& source)
{
    try {
        const Json json = Json::parse(text);
        if (const double version = json.at("version"); version > profileVersion)
            throw InputError("{}: this profile is version {}, and mpilens {} reads up to version {}. Open it with a "
                             "newer mpilens.",
                             source, version, MPILENS_VERSION, profileVersion);
        Profile profile{json.at("name"), json.value("sources", std::vector<std::string>()),
                        static_cast<int>(std::clamp<double>(json.value("ranks", 0.0), 0, maxRanks))};
        for (const auto& [name, cost] : namedCosts())
            if (json.at("costs").contains(name))
                profile.*cost = costFrom(json.at("costs").at(name), source, name);
        if (!json.contains("broadcasts"))
            return profile;
        for (const auto& item : json.at("broadcasts").items()) {
            const double ranks = parseNumber(item.key()).value_or(0);
            const Cost cost = costFrom(item.value(), source, "broadcasts");
            if (ranks < 2 || ranks > maxRanks || !cost.known())
                throw InputError("{}: 'broadcasts' needs points under a rank count of 2 or more.", source);
            profile.broadcasts[static_cast<int>(ranks)] = cost;
        }
        return profile;
    } catch (const Json::exception& error) {
        throw InputError("{}: a damaged profile: {}. Correct it, or measure it again.", source, withoutCode(error));
    }
}

Profile openProfile(std::span<const std::string> paths)
{
    Profile profile;
    std::vector<Run> runs;
    for (const auto& path : paths) {
        const std::string text = loadText(path);
        if (companionKindOf(text) == Companion::Profile)
            profile = merged(profile, readProfile(text, path));
        else
            runs.push_back(readRun(text, path));
    }
    return runs.empty() ? profile : merged(profile, profileFromRuns(runs));
}

std::optional<double> Measured::secondsOf(const Slice& slice) const
{
    const auto found = jobs.find(slice.job);
    if (found == jobs.end())
        return std::nullopt;
    const auto& [begin, times] = found->second;
    if (slice.begin < begin || slice.end > begin + times.size())
        return std::nullopt;
    return schedule::secondsOf(times, slice.begin - begin, slice.end - begin);
}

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

Measured openKronosResults(const Schedule& schedule, std::span<const std::string> paths)
{
    Measured measured;
    for (const auto& path : paths) {
        const auto equals = path.find_first_not_of("0123456789.");
        std::error_code absent;
        if (std::filesystem::is_directory(path, absent)) {
            auto files = filesIn(path);
            std::erase_if(files,
                          [](const auto& file) { return !file.ends_with(".kresults") && !file.ends_with(".krf"); });
            if (files.empty())
                throw InputError("{}: there is no .kresults file in or below this folder.", path);
            for (const auto& file : files)
                addKronosResults(measured, schedule, loadText(file), file);
        } else if (equals > 0 && equals < path.size() && path[equals] == '=') {
            const std::string file = path.substr(equals + 1);
            addKronosResults(measured, schedule, loadText(file), file, path.substr(0, equals));
        } else {
            addKronosResults(measured, schedule, loadText(path), path);
        }
    }
    return measured;
}

} // namespace mpilens::schedule
