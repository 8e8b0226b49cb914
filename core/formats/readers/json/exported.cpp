// What 'mpilens export --format json' writes.
#include "core/base/error.h"
#include "core/formats/exporters.h"
#include "core/formats/readers/json/document.h"
#include "core/result/validation.h"

#include <algorithm>
#include <cmath>

namespace mpilens::formats
{
namespace
{

Point exportedPoint(const Document& json, int ranks)
{
    const double bytes = numberAt(json, "bytes").value_or(0);
    Point point{.bytes = std::llround(std::min(bytes, 0x1p53)),
                .reported = {numberAt(json, "time_s"), numberAt(json, "min_s"), numberAt(json, "mean_s"),
                             numberAt(json, "max_s"), numberAt(json, "bandwidth_Bps")}};
    if (json.contains("columns"))
        json["columns"].get_to(point.columns);
    if (json.contains("notes"))
        json["notes"].get_to(point.notes);
    if (const Document& found = field(json, "arrivals"); !found.is_null()) {
        point.arrivals = std::make_shared<const Arrivals>(Arrivals{
            found.at("arrival_s"), found.at("exit_s"), found.at("root"), found.at("calls"), found.at("late_calls")});
        requireValid(isValid(*point.arrivals, ranks));
    }
    const Document& seconds = field(json, "samples_s");
    for (std::size_t i = 0; i < seconds.size(); ++i)
        point.samples.push_back({seconds.at(i), json.at("launches").at(i), json.at("rounds").at(i)});
    return point;
}

Origin exportedOrigin(const Document& json)
{
    Origin origin;
    for (const std::string_view key : originColumns)
        takeOriginCell(key, textAt(json, std::string(key).c_str()), origin);
    return origin;
}

PairMap exportedPairMap(const Document& json, const std::string& prefix)
{
    PairMap map{prefix + textAt(json, "name"), textAt(json, "between") == "nodes", json.at("names"), json.at("hosts"),
                json.at("latency_bytes"),      json.at("bandwidth_bytes")};
    if (map.names.size() < 2 || map.names.size() > maxPairEnds || map.hosts.size() != map.names.size())
        throw std::out_of_range("a map of pairs has too few or too many nodes or ranks");
    std::map<std::string, int> ends;
    for (int end = 0; end < std::ssize(map.names); ++end)
        ends.emplace(map.names[end], end);
    const auto endAt = [&](const Document& reading, const char* key) {
        const auto found = ends.find(textAt(reading, key));
        return found == ends.end() ? -1 : found->second;
    };
    for (const Document& reading : field(json, "readings")) {
        map.readings.push_back(
            {endAt(reading, "from"), endAt(reading, "to"), reading.at("latency_s"), reading.at("bandwidth_Bps")});
        if (!isValid(map.readings.back(), map.names.size()))
            throw std::out_of_range("a measurement of a pair has an impossible value");
    }
    return map;
}

} // namespace

void readExport(const Document& json, Collector& out)
{
    if (countAt(json, "mpilens_export") > 1)
        throw UnreadableResult("{}: this export is from a newer mpilens. Open it with that.", out.source());
    out.nameTool("mpilens export");
    const Document& runs = field(json, "runs");
    for (const Document& run : runs) {
        const std::string prefix = runs.size() > 1 ? textAt(run, "file") + ": " : "";
        if (runs.size() == 1)
            out.noteOrigin(exportedOrigin(run));
        out.fail(textAt(run, "failure"));
        out.noteWrongData(textAt(run, "corruption"));
        for (const Document& loss : field(run, "losses"))
            out.lose(prefix + loss.get<std::string>());
        for (const Document& entry : field(run, "pair_maps"))
            out.add(exportedPairMap(entry, prefix));
        for (const Document& entry : field(run, "series")) {
            Series series{.name = prefix + textAt(entry, "name"),
                          .benchmark = textAt(entry, "benchmark"),
                          .ranks = countAt(entry, "ranks"),
                          .traits = {spanNamed(textAt(entry, "span")), timeStatisticNamed(textAt(entry, "statistic")),
                                     rankClockNamed(textAt(entry, "clock"))},
                          .transfers = numberAt(entry, "transfers").value_or(0)};
            series.origin = exportedOrigin(entry);
            series.origin.file = textAt(run, "file");
            entry.at("settings").get_to(series.settings);
            for (const Document& step : field(entry, "steps"))
                series.steps.push_back({step.at("below"), step.at("above"), step.at("ratio"), step.at("rendezvous")});
            std::erase_if(series.steps, [](const Step& step) { return !isValid(step); });
            std::ranges::sort(series.steps, {}, &Step::below);
            SeriesBuilder& builder = out.start(std::move(series), 1);
            for (const Document& point : field(entry, "points")) {
                const bool sized = !field(point, "bytes").is_null();
                if (!builder.series.points.empty() && builder.series.hasSizes() != sized)
                    throw std::out_of_range("only some points of a series have a size");
                builder.series.traits.size = sizeKindIf(sized);
                builder.add(exportedPoint(point, builder.series.ranks));
                out.countRows();
            }
        }
    }
}

} // namespace mpilens::formats
