// Findings on the nodes and links of a pair map.
#include "core/analysis/diagnosis/families.h"
#include "core/analysis/pairmatrix.h"

#include <fmt/format.h>

namespace mpilens::diagnosis
{
namespace
{

/// Of each kind and metric. The rest are counted in the last.
constexpr std::size_t mostSpotsNamed = 8;

Finding spotFinding(const PairMap& map, const PairMatrix& matrix, PairMetric metric, const SlowSpot& spot)
{
    const std::string& name = map.names[spot.from];
    const std::string values =
        fmt::format("{} at {} is {}, against {} for a typical pair.", nameOf(metric),
                    formatBytes(metric == PairMetric::Latency ? map.latencyBytes : map.bandwidthBytes),
                    formatMetric(metric, spot.value), formatMetric(metric, spot.typical));
    const std::string slower = fmt::format("{} times worse in {}", formatDigits(spot.factor), nameOf(metric));
    if (!spot.to)
        return {"slow-node", Severity::Warning,
                fmt::format("{} is slow with nearly every partner: {} than the others.", name, slower),
                "Its median " + values,
                map.ofNodes ? "Check its cable, the rate and error counters of its port, and what else runs on it. "
                              "Leave it out of jobs until then."
                            : "Check what else runs on its core, and how far that core is from the network adapter."};
    const std::string message =
        fmt::format("The link between {} and {} is {} than a typical one.", name, map.names[*spot.to], slower);
    if (matrix.readings(spot.from, *spot.to) == 1)
        return {"slow-link", Severity::Info, message, "Its " + values + " It was measured once.",
                "Traffic between other pairs may have slowed it. Raise --retest, or use --order serial."};
    return {"slow-link", Severity::Warning, message, "Its " + values + " It was as slow when measured again alone.",
            map.hosts[spot.from] == map.hosts[*spot.to]
                ? "Both ranks are on one host, so check whether they share a core, or sit on different sockets."
                : "Both ends do well with other partners, so check the route between them: switch ports, "
                  "uplinks and their error counters."};
}

} // namespace

void checkLinks(const Run& run, Findings& findings)
{
    const auto maps = run.all<PairMap>();
    for (const PairMap* one : maps) {
        const PairMap& map = *one;
        const PairMatrix matrix(map);
        const std::size_t first = findings.size();
        for (const PairMetric metric : {PairMetric::Bandwidth, PairMetric::Latency}) {
            const auto spots = slowSpots(map, matrix, metric);
            for (const bool links : {false, true}) {
                std::size_t count = 0;
                for (const SlowSpot& spot : spots)
                    if (spot.to.has_value() == links && ++count <= mostSpotsNamed)
                        findings.push_back(spotFinding(map, matrix, metric, spot));
                if (count > mostSpotsNamed)
                    findings.back().evidence += fmt::format(" {} more are slow; see the map.", count - mostSpotsNamed);
            }
        }
        if (matrix.measuredPairs() < matrix.allPairs() && run.ending() == Ending::Complete)
            findings.push_back({"incomplete", Severity::Warning,
                                "Not all pairs were measured, so a slow link may have been missed.",
                                fmt::format("The map has {} of {} pairs.", matrix.measuredPairs(), matrix.allPairs()),
                                "Raise --budget."});
        for (Finding& finding : std::span(findings).subspan(first))
            finding.evidence += maps.size() > 1 ? fmt::format(" In the map '{}'.", map.name) : "";
    }
}

} // namespace mpilens::diagnosis
