#include "core/analysis/guidelines.h"

#include "core/analysis/diagnosis/advice.h"
#include "core/analysis/diagnosis/lead.h"
#include "core/analysis/timings.h"

#include <fmt/format.h>

namespace mpilens
{
namespace
{

using diagnosis::algorithmOf;

/// Curves that were measured apart also differ by the machine's drift. A mean over ranks, or over calls that overlap,
/// also understates a call with a root, since most ranks leave it early.
constexpr double leadOfSeparateCurves = 1.5;
constexpr double leadOfAveragedCurves = 2;

/// At equal sizes of one rank's block, `operation` should be no slower than `parts` one after the other.
struct Guideline {
    Operation operation;
    std::vector<Operation> parts;
};

const std::vector<Guideline>& guidelines()
{
    using enum Operation;
    static const std::vector<Guideline> all = {
        {Allreduce, {Reduce, Bcast}}, {Reduce, {Allreduce}}, {Gather, {Allgather}}, {Allgather, {Alltoall}}};
    return all;
}

/// The library's own choice, at sizes of one rank's block.
bool isLibrarysCall(const Series& series, Operation operation)
{
    const std::string forced = series.setting("library-algorithm");
    return series.traits.operation == operation && series.traits.size == SizeKind::Block && series.ranks != 1 &&
           algorithmOf(series) == "library" && (forced.empty() || forced == "default");
}

bool ranAlike(const Run& one, const Run& other)
{
    if (one.launches.empty() || other.launches.empty())
        return one.launches.empty() && other.launches.empty() && one.tool == other.tool;
    const Environment& first = one.launches.front().environment;
    const Environment& second = other.launches.front().environment;
    return first.mpi == second.mpi && first.library == second.library && first.variables == second.variables &&
           std::ranges::equal(first.hosts, second.hosts, {}, &Host::name, &Host::name);
}

bool canBeSetBeside(const CurveOfRun& one, const CurveOfRun& other)
{
    const Series& first = one.curve->series;
    const Series& second = other.curve->series;
    const auto agrees = [&](const auto& setting) {
        const auto found = second.settings.find(setting.first);
        return found == second.settings.end() || found->second == setting.second;
    };
    return first.ranks == second.ranks && first.traits.clock == second.traits.clock &&
           first.traits.deviceMemory == second.traits.deviceMemory && std::ranges::all_of(first.settings, agrees) &&
           (one.run == other.run || (first.ranks > 0 && ranAlike(*one.run, *other.run)));
}

/// At the sizes that both have.
Curve sumOf(const Curve& first, const Curve& second)
{
    Curve sum{first.series};
    sum.series.name += " + " + second.series.name;
    for (const auto& [one, other] : pairedTimings(first, second))
        sum.points.push_back(
            {.bytes = one.bytes,
             .time = one.seconds + other.seconds,
             .interval = Interval{one.range().low + other.range().low, one.range().high + other.range().high}});
    return sum;
}

Finding findingOf(const CurveOfRun& slow, const Guideline& guideline, const diagnosis::Lead& lead, Severity severity)
{
    const Curve& curve = *slow.curve;
    return {"guideline-broken",
            severity,
            fmt::format("The library's {} is slower than its {}, which {} at least as much, at {}. It has probably "
                        "chosen the wrong algorithm for this machine there.",
                        nameOf(guideline.operation),
                        joined(guideline.parts, " plus its ", [](Operation part) { return nameOf(part); }),
                        guideline.parts.size() > 1 ? "together do" : "does", formatSizeList(lead.sizes)),
            lead.evidence,
            diagnosis::adviceOnAlgorithm(setupOf(curve.series, setupOf(*slow.run)), guideline.operation),
            curve.series.name,
            lead.sizes};
}

/// From curves that were measured apart. Nothing if they do not show it, or if `needsOtherRun` and none is another's.
std::optional<Finding> checkAgainstParts(const CurveOfRun& whole, const Guideline& guideline,
                                         std::span<const CurveOfRun> all, bool needsOtherRun)
{
    std::vector<CurveOfRun> parts;
    for (const Operation operation : guideline.parts) {
        // The run's own curve is the closest in time.
        std::optional<CurveOfRun> best;
        for (const CurveOfRun& one : all)
            if ((!best || (one.run == whole.run && best->run != whole.run)) &&
                isLibrarysCall(one.curve->series, operation) && canBeSetBeside(whole, one))
                best = one;
        if (!best)
            return std::nullopt;
        parts.push_back(*best);
    }
    if (needsOtherRun && std::ranges::count(parts, whole.run, &CurveOfRun::run) == std::ssize(parts))
        return std::nullopt;
    const Series& series = whole.curve->series;
    const bool timesWholeCalls =
        series.traits.clock == RankClock::SlowestRank && series.setting("timing") == "isolated";
    const auto lead =
        diagnosis::leadOf(parts.size() == 1 ? *parts.front().curve : sumOf(*parts.front().curve, *parts.back().curve),
                          *whole.curve, timesWholeCalls ? leadOfSeparateCurves : leadOfAveragedCurves);
    if (lead.sizes.empty())
        return std::nullopt;
    Finding finding = findingOf(whole, guideline, lead, Severity::Info);
    finding.evidence +=
        timesWholeCalls ? " They were measured separately, so drift may explain part of the difference."
                        : " They were measured separately, and as averages, which can understate a call with a root.";
    if (series.ranks == 0)
        finding.evidence += " The file does not say that they had the same number of ranks.";
    return finding;
}

std::optional<Finding> checkAgainstComposition(const CurveOfRun& whole, const Guideline& guideline,
                                               const Curve& composed)
{
    const auto lead = diagnosis::leadOf(composed, *whole.curve, diagnosis::notableLead);
    if (lead.sizes.empty())
        return std::nullopt;
    return findingOf(whole, guideline, lead, lead.ratio >= diagnosis::seriousLead ? Severity::Warning : Severity::Info);
}

std::vector<Finding> check(const Run& run, std::span<const CurveOfRun> all, bool needsOtherRun)
{
    std::vector<Finding> findings;
    for (const Guideline& guideline : guidelines()) {
        for (const CurveOfRun& whole : all) {
            if (whole.run != &run || !isLibrarysCall(whole.curve->series, guideline.operation))
                continue;
            // A curve of both calls in the same rounds is the better evidence.
            const auto composed = std::ranges::find_if(all, [&](const CurveOfRun& one) {
                return one.run == &run && algorithmOf(one.curve->series) == reduceThenBroadcastName &&
                       diagnosis::differOnlyInAlgorithm(whole.curve->series, one.curve->series);
            });
            std::optional<Finding> finding;
            if (composed == all.end())
                finding = checkAgainstParts(whole, guideline, all, needsOtherRun);
            else if (!needsOtherRun)
                finding = checkAgainstComposition(whole, guideline, *composed->curve);
            if (finding)
                findings.push_back(std::move(*finding));
        }
    }
    return findings;
}

} // namespace

std::vector<Finding> brokenGuidelines(const Run& run, std::span<const Curve> curves)
{
    return check(run, transformed(curves, [&](const Curve& curve) { return CurveOfRun{&run, &curve}; }), false);
}

std::vector<Finding> brokenGuidelinesAcrossRuns(const Run& run, std::span<const CurveOfRun> all)
{
    return check(run, all, true);
}

} // namespace mpilens
