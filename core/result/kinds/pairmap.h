// What the pairs benchmark measures: a latency and a bandwidth between each two nodes, or each two ranks.
#pragma once

#include "core/result/kinds/kind.h"

#include <span>

namespace mpilens
{

/// A matrix of this side takes 200 MB.
constexpr int maxPairEnds = 4096;

struct PairReading {
    int from = 0; ///< Index into PairMap::names.
    int to = 0;
    double latencySeconds = 0;
    double bytesPerSecond = 0;
};

/// Of one launch.
struct PairMap {
    std::string name;               ///< Unique within its run.
    bool ofNodes = true;            ///< Otherwise the ends are ranks.
    std::vector<std::string> names; ///< Of the ends.
    std::vector<int> hosts;         ///< For each end, an index into Environment::hosts.
    Bytes latencyBytes = 0;
    Bytes bandwidthBytes = 0;
    std::vector<PairReading> readings; ///< In the order taken. A pair that was measured again is here twice.

    /// What a limit or a tolerance calls it.
    static constexpr std::string_view benchmark = "pairs";

    // See KindOfData.
    static constexpr std::string_view noun = "map of pairs";
    static constexpr std::string_view declarationRecord = "pair-map";
    static constexpr std::string_view dataRecord = "pairs";
    static std::optional<PairMap> declaredBy(const CheckedJson& record);
    void append(const CheckedJson& record, int launch);
    static bool isContinuedBy(const PairMap& /*later*/) { return false; }
    void exportTo(ExportSink& sink, ExportLayout layout) const;
    void forEachText(const TextVisitor& visit);
};

/// Of the CSV export, after the column "file".
constexpr std::string_view pairsHeader =
    "map,from,to,latency_s,bandwidth_Bps,latency_bytes,bandwidth_bytes,readings,between,from_host,to_host";

/// `ends` is how many its map has.
bool isValid(const PairReading& reading, std::size_t ends);

namespace record
{
/// Declares the map's ends, not its readings.
std::string pairMap(const PairMap& map);
std::string pairs(std::span<const PairReading> readings);
} // namespace record

} // namespace mpilens
