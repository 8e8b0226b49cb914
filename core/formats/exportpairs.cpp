#include "core/analysis/pairmatrix.h"
#include "core/formats/exporters.h"

#include <fmt/format.h>

namespace mpilens::formats
{
namespace
{

std::string pairCell(const std::string& text)
{
    if (text.find_first_of(",\"\r\n") == std::string::npos)
        return text;
    std::string quoted = "\"";
    for (const char c : text)
        quoted.append(c == '"' ? 2 : 1, c);
    return quoted + '"';
}

} // namespace

std::string pairsText(std::span<const Run> runs)
{
    std::string text = "file,map,from,to,latency_s,bandwidth_Bps,latency_bytes,bandwidth_bytes,readings\n";
    for (const Run& run : runs) {
        for (const PairMap& map : run.pairMaps) {
            const PairMatrix matrix(map);
            const std::string lead = pairCell(run.source) + ',' + pairCell(map.name);
            for (int from = 0; from < matrix.size(); ++from)
                for (int to = from + 1; to < matrix.size(); ++to)
                    if (matrix.readings(from, to) > 0)
                        text += fmt::format("{},{},{},{:.5g},{:.5g},{},{},{}\n", lead, pairCell(map.names[from]),
                                            pairCell(map.names[to]), matrix.value(PairFigure::Latency, from, to),
                                            matrix.value(PairFigure::Bandwidth, from, to), map.latencyBytes,
                                            map.bandwidthBytes, matrix.readings(from, to));
        }
    }
    return text;
}

} // namespace mpilens::formats
