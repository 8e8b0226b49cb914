// Findings that set one curve of a collective against another.
#include "core/analysis/diagnosis/advice.h"
#include "core/analysis/diagnosis/families.h"
#include "core/analysis/diagnosis/lead.h"
#include "core/analysis/guidelines.h"
#include "core/analysis/ranksweeps.h"
#include "core/analysis/textbook.h"

#include <fmt/format.h>

namespace mpilens::diagnosis
{
namespace
{

void checkAlgorithms(const Curve& library, const RunSetup& setup, std::span<const Curve> curves, Findings& findings)
{
    for (const Curve& rival : curves) {
        if (algorithmOf(rival.series) == "library" || algorithmOf(rival.series) == reduceThenBroadcastName ||
            !differOnlyInAlgorithm(library.series, rival.series))
            continue;
        const Lead lead = leadOf(rival, library, notableLead);
        if (lead.sizes.empty())
            continue;
        findings.push_back(
            {"textbook-beats-library", lead.ratio >= seriousLead ? Severity::Warning : Severity::Info,
             fmt::format("The textbook {} algorithm beats the library's {} {}. The library's choice of algorithm does "
                         "not suit this machine there.",
                         algorithmOf(rival.series), library.series.benchmark, atSizes(library, lead.sizes)),
             lead.evidence, adviceOnAlgorithm(setup, library.series.traits.operation), library.series.name,
             lead.sizes});
    }
}

void checkRankCounts(const Curve& fewer, const Curve& more, const RunSetup& setup, Findings& findings)
{
    const Lead lead = leadOf(more, fewer, seriousLead);
    if (lead.sizes.empty())
        return;
    findings.push_back(
        {"more-ranks-faster", Severity::Warning,
         fmt::format("{} is much slower on {} ranks than on {} {}, although it has less to do. The "
                     "library picks its algorithm by rank count, and may pick badly here.",
                     fewer.series.benchmark, fewer.series.ranks, more.series.ranks, atSizes(fewer, lead.sizes)),
         lead.evidence,
         fmt::format("Repeat the sweep {}, to see whether the effect persists. {}",
                     setup.tool == RunSetup::Tool::Mpilens ? "with --launches 4" : "a few times",
                     adviceOnAlgorithm(setup, fewer.series.traits.operation)),
         fewer.series.name, lead.sizes});
}

} // namespace

void checkCollectives(std::span<const Curve> curves, ExaminedCurves examined, Findings& findings)
{
    for (const ExaminedCurve& one : examined)
        if (const Series& series = one.curve.series;
            hasTextbook(series.traits) && algorithmOf(series) == "library" && !sendsNothing(series))
            checkAlgorithms(one.curve, one.setup, curves, findings);
    for (const auto& [name, sweep] : rankSweepsOf(curves)) {
        // Where the size is that of all blocks together, more ranks have smaller blocks, and may well be faster.
        const SeriesTraits& traits = curves[sweep.front()].series.traits;
        for (std::size_t i = 1; i < sweep.size() && hasTextbook(traits) && traits.size != SizeKind::AllBlocks; ++i)
            if (curves[sweep[i - 1]].series.ranks < curves[sweep[i]].series.ranks)
                checkRankCounts(curves[sweep[i - 1]], curves[sweep[i]], examined[sweep[i - 1]].setup, findings);
    }
}

} // namespace mpilens::diagnosis
