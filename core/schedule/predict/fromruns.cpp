// Assembles a profile from a calibration, or from whatever other benchmarks were run.
#include "core/analysis/curve.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/schedule/predict/profile.h"

#include <algorithm>
#include <filesystem>

namespace mpilens::schedule
{
namespace
{

/// Up to here, every common transport sends without waiting for the receiver.
constexpr Bytes surelyEagerBytes = kibibyte;

/// A long kernel averages over the machine's fast and slow periods, whereas a median would pick one of them. The
/// trimming drops batches in which a rank lost its core. That only adds time, so of two samples the shorter is kept.
Cost trimmedMeans(const Series& series)
{
    Cost cost;
    for (const Point& point : series.points) {
        auto seconds = transformed(point.samples, &Sample::seconds);
        std::ranges::sort(seconds);
        if (seconds.size() == 2)
            seconds.pop_back();
        const std::size_t cut = (seconds.size() + 2) / 5;
        if (!seconds.empty())
            cost.points.emplace_back(point.bytes, mean(std::span(seconds).subspan(cut, seconds.size() - 2 * cut)));
    }
    return cost;
}

Cost headlineTimes(const Curve& curve)
{
    Cost cost;
    for (const Summary& point : curve.points)
        if (point.time > 0)
            cost.points.emplace_back(point.bytes, *point.time / curve.series.traits.trips());
    return cost;
}

Profile calibrated(const Run& run)
{
    Profile profile;
    for (const Series& series : run.series) {
        if (series.traits.pattern != Pattern::Calibration || series.points.empty())
            continue;
        profile.ranks = std::max(profile.ranks, series.ranks);
        if (series.name == "broadcast")
            profile.broadcasts[series.ranks] = broadcastCost(trimmedMeans(series));
        if (series.name == "message" && !series.points.empty())
            profile.rounds = static_cast<int>(series.points.front().samples.size());
        for (const auto& [name, cost] : namedCosts)
            if (series.name == name)
                profile.*cost = trimmedMeans(series);
        for (const Operation operation : profiledCollectives)
            if (series.name == nameOf(operation))
                profile.collectives[operation][series.ranks] = trimmedMeans(series);
    }
    if (profile.ranks > 0 && !run.launches.empty() && !run.launches.front().environment.hosts.empty()) {
        const Environment& environment = run.launches.front().environment;
        profile.name = environment.hosts.front().name;
        profile.sources = {fmt::format("Calibrated on {} with {} on {}, {}{}.", profile.name,
                                       counted(profile.ranks, "rank", "ranks"),
                                       counted(environment.hosts.size(), "host", "hosts"), environment.started,
                                       run.ending() == Ending::Complete ? "" : "; the run is incomplete")};
        for (const std::string& warning : run.warnings)
            profile.sources.push_back(capitalised(warning));
    }
    return profile;
}

/// Adds the curve of a collective other than a broadcast, unless an earlier run gave it. Returns whether it did.
bool addCollective(Profile& profile, const Series& series, Cost cost)
{
    const Operation operation = series.traits.operation;
    const bool hasSizes = operation != Operation::Barrier;
    // With 0 B, a collective may return at once.
    std::erase_if(cost.points, [&](const auto& point) { return hasSizes && point.first == 0; });
    return cost.points.size() > (hasSizes ? 1 : 0) && series.ranks > 1 && series.traits.size != SizeKind::AllBlocks &&
           std::ranges::count(profiledCollectives, operation) > 0 &&
           profile.collectives[operation].emplace(series.ranks, cost).second;
}

} // namespace

Profile profileFromRuns(std::span<const Run> runs)
{
    Profile assembled;
    Profile calibration;
    Cost stream;
    for (const Run& run : runs) {
        calibration = merged(calibration, calibrated(run));
        const std::filesystem::path file(run.source);
        for (const Curve& curve : summarise(run)) {
            const Series& series = curve.series;
            const Cost cost = headlineTimes(curve);
            if (addCollective(assembled, series, cost)) {
                assembled.ranks = std::max(assembled.ranks, series.ranks);
                assembled.sources.push_back(fmt::format("'{}' from {}.", series.name, file.filename().string()));
            }
            if (cost.points.size() < 2)
                continue;
            const bool broadcasts = series.traits.operation == Operation::Bcast && series.ranks > 1;
            Cost* place = broadcasts ? &assembled.broadcasts[series.ranks] : nullptr;
            if (series.traits.pattern == Pattern::PingPong)
                place = &assembled.message;
            else if (series.traits.pattern == Pattern::Stream)
                place = &stream;
            if (place == nullptr || place->known())
                continue;
            *place = broadcasts ? broadcastCost(cost) : cost;
            assembled.name = assembled.name.empty() ? file.stem().string() : assembled.name;
            assembled.ranks = std::max(assembled.ranks, broadcasts ? series.ranks : 2);
            assembled.sources.push_back(fmt::format("{} from '{}' in {}.", broadcasts ? "Broadcasts" : "Messages",
                                                    series.name, file.filename().string()));
        }
    }
    assembled.oneWay = assembled.message;
    auto& points = assembled.message.points;
    if (stream.known() && !points.empty()) {
        for (auto& [bytes, seconds] : points)
            if (bytes <= surelyEagerBytes && stream.points.front().first <= surelyEagerBytes)
                seconds = stream.at(static_cast<double>(bytes));
    } else if (stream.known()) {
        points = stream.points;
    } else if (!points.empty() && !calibration.message.known()) {
        assembled.sources.emplace_back(pingPongCaution);
    }
    if (assembled.name.empty() && calibration.ranks == 0 && assembled.ranks > 0)
        assembled.name = std::filesystem::path(runs.front().source).stem();
    if (assembled.ranks == 0 && calibration.ranks == 0)
        throw InputError(
            "there is no pingpong, stream, collective or calibrate series with times at two sizes or more to make a "
            "profile from. Open such a run, or measure a profile.");
    return merged(assembled, calibration);
}

} // namespace mpilens::schedule
