// A profile, to and from its file.
#include "core/base/checkedjson.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/formats/filekind.h"
#include "core/formats/open.h"
#include "core/schedule/predict/profile.h"
#include "core/schedule/schedule.h"

#include <algorithm>

namespace mpilens::schedule
{
namespace
{

std::string costText(const Cost& cost)
{
    const auto pointText = [](const auto& point) { return fmt::format("[{}, {}]", point.first, point.second); };
    return fmt::format(R"({{"measured": {}, "points": [{}]{}}})", cost.measured, joined(cost.points, ", ", pointText),
                       cost.emptySeconds ? fmt::format(R"(, "empty_s": {})", *cost.emptySeconds) : "");
}

Cost costFrom(const CheckedJson& json, const std::string& source, const std::string& name)
{
    Cost cost{.measured = json.value("measured", true)};
    for (const CheckedJson& point : json.at("points")) {
        const double bytes = point.at(0);
        const double seconds = point.at(1);
        if (bytes < 0 || bytes > 1e18 || seconds < 0 || seconds > 1e9 ||
            (cost.known() && static_cast<Bytes>(bytes) <= cost.points.back().first))
            throw InputError("{}: '{}' needs points of [bytes, seconds], by rising size and not negative.", source,
                             name);
        cost.points.emplace_back(static_cast<Bytes>(bytes), seconds);
    }
    if (json.contains("empty_s"))
        cost.emptySeconds = json.at("empty_s").get<double>();
    if (const double empty = cost.emptySeconds.value_or(0); empty < 0 || empty > 1e9)
        throw InputError("{}: '{}' needs an empty_s from 0 to 1e9 seconds.", source, name);
    return cost;
}

std::string costsByRanksText(const std::map<int, Cost>& costs)
{
    return joined(costs, ",", [](const auto& entry) {
        return fmt::format("\n    \"{}\": {}", entry.first, costText(entry.second));
    });
}

std::map<int, Cost> costsByRanksFrom(const CheckedJson& json, const std::string& source, const std::string& name)
{
    std::map<int, Cost> costs;
    for (const auto& item : json.items()) {
        const double ranks = parseNumber(item.key()).value_or(0);
        const Cost cost = costFrom(item.value(), source, name);
        if (ranks < 2 || ranks > maxRanks || !cost.known())
            throw InputError("{}: '{}' needs points under a rank count of 2 or more.", source, name);
        costs[static_cast<int>(ranks)] = cost;
    }
    return costs;
}

} // namespace

std::string profileText(const Profile& profile)
{
    const auto dump = [](const CheckedJson& json) {
        return json.dump(-1, ' ', false, CheckedJson::error_handler_t::replace);
    };
    std::vector<std::string> costs;
    for (const auto& [name, cost] : namedCosts)
        if ((profile.*cost).known())
            costs.push_back(fmt::format("\n    \"{}\": {}", name, costText(profile.*cost)));
    std::string collectives;
    for (const auto& [operation, byRanks] : profile.collectives)
        collectives += fmt::format(",\n  \"{}\": {{{}\n  }}", nameOf(operation), costsByRanksText(byRanks));
    return fmt::format("{{\n  \"tag\": \"MPILENS-PROFILE\",\n  \"version\": {},\n  \"name\": {},\n  \"sources\": {},\n"
                       "  \"ranks\": {},{}\n  \"costs\": {{{}\n  }},\n  \"broadcasts\": {{{}\n  }}{}\n}}\n",
                       profileVersion, dump(profile.name), dump(profile.sources), profile.ranks,
                       profile.rounds > 0 ? fmt::format("\n  \"rounds\": {},", profile.rounds) : "", joined(costs, ","),
                       costsByRanksText(profile.broadcasts), collectives);
}

Profile readProfile(std::string_view text, const std::string& source)
{
    try {
        const CheckedJson json = CheckedJson::parse(text);
        if (const double version = json.at("version"); version > profileVersion)
            throw InputError("{}: this profile is version {}, and mpilens {} reads up to version {}. Open it with a "
                             "newer mpilens.",
                             source, version, MPILENS_VERSION, profileVersion);
        Profile profile{json.at("name"), json.value("sources", std::vector<std::string>()),
                        static_cast<int>(std::clamp<double>(json.value("ranks", 0.0), 0, maxRanks))};
        profile.rounds = static_cast<int>(std::clamp(json.value("rounds", 0.0), 0.0, 1e9));
        for (const auto& [name, cost] : namedCosts)
            if (json.at("costs").contains(name))
                profile.*cost = costFrom(json.at("costs").at(name), source, name);
        if (json.contains("broadcasts"))
            for (const auto& [ranks, cost] : costsByRanksFrom(json.at("broadcasts"), source, "broadcasts"))
                profile.broadcasts[ranks] = broadcastCost(cost);
        for (const Operation operation : profiledCollectives)
            if (const std::string name = nameOf(operation); json.contains(name) && !json.at(name).empty())
                profile.collectives[operation] = costsByRanksFrom(json.at(name), source, name);
        return profile;
    } catch (const CheckedJson::exception& error) {
        throw InputError("{}: a damaged profile: {}. Correct it, or measure it again.", source, jsonErrorText(error));
    }
}

Profile openProfile(std::span<const std::string> paths)
{
    Profile profile;
    std::vector<Run> runs;
    for (const auto& path : paths) {
        const std::string text = loadText(path);
        if (fileKindOf(text) == FileKind::Profile)
            profile = merged(profile, readProfile(text, path));
        else
            runs.push_back(readRun(text, path));
    }
    return runs.empty() ? profile : merged(profile, profileFromRuns(runs));
}

} // namespace mpilens::schedule
