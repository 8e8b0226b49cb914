#include "core/schedule/predict/profile.h"

#include "core/analysis/timings.h"
#include "core/base/error.h"
#include "core/base/text.h"

#include <algorithm>
#include <cmath>

namespace mpilens::schedule
{
namespace
{

constexpr Bytes lineEnd = gibibyte;

Cost line(double fixedSeconds, double bytesPerSecond)
{
    return {{{0, fixedSeconds}, {lineEnd, fixedSeconds + lineEnd / bytesPerSecond}}, false};
}

void setFixed(Cost& cost, double seconds)
{
    const double fixed = cost.known() ? cost.fixed() : 0;
    for (auto& point : cost.points)
        point.second = std::max(point.second - fixed, 0.0) + seconds;
}

void rescale(Cost& cost, double fixedFactor, double growingFactor)
{
    const double fixed = cost.known() ? cost.fixed() : 0;
    for (auto& [bytes, seconds] : cost.points)
        seconds = std::min(seconds, fixed) * fixedFactor + std::max(seconds - fixed, 0.0) * growingFactor;
}

/// The costs other than `message` that are made of messages.
std::vector<Cost*> derivedFromMessages(Profile& profile)
{
    std::vector costs = {&profile.oneWay, &profile.exchange};
    for (auto& [ranks, cost] : profile.broadcasts)
        costs.push_back(&cost);
    for (auto& [operation, byRanks] : profile.collectives)
        for (auto& [ranks, cost] : byRanks)
            costs.push_back(&cost);
    return costs;
}

} // namespace

double Cost::at(double bytes) const
{
    if (bytes == 0 && emptySeconds)
        return *emptySeconds;
    const auto above =
        std::ranges::lower_bound(points, bytes, {}, [](const auto& point) { return static_cast<double>(point.first); });
    if (above == points.begin() || points.back().first == 0)
        return fixed();
    const auto [lowBytes, lowSeconds] = *std::prev(above);
    const auto low = static_cast<double>(lowBytes);
    if (above != points.end())
        return std::lerp(lowSeconds, above->second, (bytes - low) / (static_cast<double>(above->first) - low));
    const double level = points.size() > 1 ? std::min(fixed(), lowSeconds) : 0;
    return level + (lowSeconds - level) * bytes / low;
}

Cost broadcastCost(Cost measured)
{
    auto& points = measured.points;
    if (!measured.measured || measured.emptySeconds || points.size() < 2 || points[0].first != 0 ||
        !returnsAtOnce(points[0].second, points[1].first, points[1].second, points.size()))
        return measured;
    measured.emptySeconds = points[0].second;
    const auto [bytes, seconds] = points[1];
    if (bytes <= smallMessageBytes) {
        points.erase(points.begin());
        return measured;
    }
    // No small size was measured, so the latency is extrapolated from the next two sizes.
    const double slope = (points[2].second - seconds) / static_cast<double>(points[2].first - bytes);
    points[0].second = std::clamp(seconds - slope * static_cast<double>(bytes), points[0].second, seconds);
    return measured;
}

std::string fewRoundsCaution(const Profile& profile)
{
    constexpr int leastTrustedRounds = 3;
    if (profile.rounds == 0 || profile.rounds >= leastTrustedRounds)
        return {};
    return fmt::format("The calibration had time for only {}, so a disturbance may have made its times far too long. "
                       "Measure the profile again on idle nodes, with a larger --budget.",
                       counted(profile.rounds, "round", "rounds"));
}

Profile merged(Profile base, const Profile& more)
{
    for (const auto& [name, cost] : namedCosts)
        if ((more.*cost).known())
            base.*cost = more.*cost;
    for (const auto& [ranks, cost] : more.broadcasts)
        base.broadcasts[ranks] = cost;
    for (const auto& [operation, byRanks] : more.collectives)
        for (const auto& [ranks, cost] : byRanks)
            base.collectives[operation][ranks] = cost;
    base.rounds = more.rounds > 0 ? more.rounds : base.rounds;
    base.name = base.name.empty() ? more.name : base.name;
    base.ranks = std::max(base.ranks, more.ranks);
    base.sources.insert(base.sources.end(), more.sources.begin(), more.sources.end());
    return base;
}

const std::vector<Option>& typedOptions()
{
    const auto rate = [](const char* name, const char* help, OptionType type = OptionType::Bandwidth) {
        return Option{.name = name, .type = type, .help = help, .minimum = 1, .maximum = 1e18};
    };
    const auto time = [](const char* name, const char* help) {
        return Option{.name = name, .type = OptionType::Seconds, .help = help, .maximum = 1000};
    };
    static const std::vector<Option> options = {
        time("latency", "The time of an empty message, such as 1.5us."),
        rate("bandwidth", "The bandwidth of large messages, such as 12GB/s or 100Gbit/s."),
        rate("compute-rate", "Iterations of Kronos's multiply-add loop on one rank, such as 500M/s.", OptionType::Rate),
        rate("read-rate", "The read rate of the disk, which a job's ranks share."),
        rate("write-rate", "The write rate of the disk, which a job's ranks share."),
        time("file-cost",
             "The time to open a file for reading, to make a folder, or to create and flush an empty file."),
        rate("memory-rate", "The rate at which one rank fills newly allocated memory.")};
    return options;
}

Profile withTyped(Profile base, const Settings& userOptions)
{
    const Settings typed = checked(typedOptions(), userOptions);
    if (typed.values.empty())
        return base;
    const Cost before = base.message;
    const auto bytesPerSecond = [&](const char* name) {
        return parseWithUnit(typed.text(name), Dimension::Bandwidth).value();
    };
    if (typed.has("latency") && typed.has("bandwidth")) {
        base.message = line(typed.seconds("latency"), bytesPerSecond("bandwidth"));
    } else if (typed.has("latency") || typed.has("bandwidth")) {
        if (!base.message.known())
            throw InputError("latency and bandwidth are needed together. Give both, or start from a profile.");
        if (typed.has("bandwidth"))
            base.message = line(base.message.fixed(), bytesPerSecond("bandwidth"));
        else
            setFixed(base.message, typed.seconds("latency"));
    }
    // A collective is made of messages, and so changes as they do.
    const std::array<Cost, 2> singleMessages = {base.oneWay, base.exchange};
    for (Cost* cost : derivedFromMessages(base))
        for (auto& [bytes, seconds] : cost->points)
            if (const auto size = static_cast<double>(bytes); before.known() && before.at(size) > 0)
                seconds *= base.message.at(size) / before.at(size);
    // A typed value holds for any single message, and each kind keeps its own of the other value.
    std::tie(base.oneWay, base.exchange) = std::tie(singleMessages[0], singleMessages[1]);
    for (Cost* cost : {&base.oneWay, &base.exchange}) {
        if (typed.has("bandwidth") && cost->known())
            *cost = line(cost->fixed(), bytesPerSecond("bandwidth"));
        if (typed.has("latency"))
            setFixed(*cost, typed.seconds("latency"));
    }
    if (typed.has("compute-rate"))
        base.iteration = {{{0, 1 / parseWithUnit(typed.text("compute-rate"), Dimension::Rate).value()}}, false};
    if (typed.has("memory-rate"))
        base.memory = line(0, bytesPerSecond("memory-rate"));
    const auto fileCost = [&](const Cost& earlier) {
        if (typed.has("file-cost"))
            return typed.seconds("file-cost");
        return earlier.known() ? earlier.fixed() : 0;
    };
    if (typed.has("read-rate")) {
        base.uncachedRead = line(fileCost(base.read), bytesPerSecond("read-rate"));
        base.read = {};
        base.mappedRead = {};
    }
    if (typed.has("write-rate")) {
        base.flush = line(fileCost(base.flush), bytesPerSecond("write-rate"));
        base.write = {};
    }
    if (typed.has("file-cost")) {
        base.folder = {{{0, typed.seconds("file-cost")}}, false};
        for (Cost* cost : {&base.read, &base.mappedRead, &base.uncachedRead, &base.flush})
            setFixed(*cost, typed.seconds("file-cost"));
    }
    base.name = base.name.empty() ? "typed in" : base.name + ", edited";
    base.sources.push_back("Typed in: " + joined(toArguments(typedOptions(), typed), " ") + ".");
    return base;
}

Profile withWhatIf(Profile profile, const WhatIf& whatIf)
{
    if (whatIf == WhatIf())
        return profile;
    rescale(profile.message, whatIf.latency, 1 / whatIf.bandwidth);
    for (Cost* cost : derivedFromMessages(profile))
        rescale(*cost, whatIf.latency, 1 / whatIf.bandwidth);
    for (Cost* cost :
         {&profile.read, &profile.mappedRead, &profile.uncachedRead, &profile.write, &profile.flush, &profile.folder})
        rescale(*cost, 1 / whatIf.ioRate, 1 / whatIf.ioRate);
    for (Cost* cost : {&profile.iteration, &profile.memory})
        rescale(*cost, 1 / whatIf.computeRate, 1 / whatIf.computeRate);
    profile.name += ", " + describe(whatIf);
    return profile;
}

std::string describe(const WhatIf& whatIf)
{
    std::vector<std::string> parts;
    for (const auto& [name, factor] : {std::pair{"latency", whatIf.latency},
                                       {"bandwidth", whatIf.bandwidth},
                                       {"I/O", whatIf.ioRate},
                                       {"compute", whatIf.computeRate}})
        if (factor != 1)
            parts.push_back(fmt::format("{} × {:g}", name, factor));
    return joined(parts, ", ");
}

} // namespace mpilens::schedule
