#include "core/result/recordjson.h"
#include "core/result/recordparts.h"
#include "core/result/records.h"

#include <cmath>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace mpilens::record
{
namespace
{

int versionFor(bool interleaved)
{
    return interleaved ? formatVersion : 1;
}

void putPairing(RecordJson& start, const Pairing& pairing)
{
    if (!pairing.group.empty())
        start["pairing"] = {
            {"group", pairing.group}, {"took_turns", pairing.tookTurns}, {"sequential", pairing.sequential}};
}

/// Six digits are far finer than any timing repeats, and halve the file.
std::string numbers(std::span<const SampleRecord> measured, const auto& field)
{
    return fmt::format("[{:.6g}]", fmt::join(transformed(measured, field), ","));
}

} // namespace

std::string start(const Launch& launch)
{
    // A batch job gathers the output of launches that take turns in one file.
    RecordJson json = {{"mpilens", "start"},
                       {"version", versionFor(launch.pairing.tookTurns)},
                       {"benchmark", launch.benchmark},
                       {"options", launch.options.values},
                       {"command", launch.command},
                       {"environment", environmentJson(launch.environment)}};
    putPairing(json, launch.pairing);
    return shortLines(std::move(json));
}

std::string withContext(std::string_view text, const LaunchContext& context)
{
    const auto start = text.find(fmt::format(R"({}"start")", recordPrefix));
    auto json = start == std::string_view::npos ? RecordJson() : RecordJson::parse(text.substr(start), nullptr, false);
    if (!json.is_object())
        return fmt::format("{}\n", text);
    if (json["version"] == formatVersion)
        json["version"] = versionFor(context.interleaved);
    // The engine's own command may be on its way in parts, and must not replace the launcher's.
    if (json.contains("parts"))
        for (RecordJson& value : json["parts"])
            if (value.is_object() && value["keys"] == RecordJson::array({"command"}))
                value["keys"].clear();
    json["command"] = context.launchCommand;
    json["run"] = {{"command", context.runCommand},
                   {"launcher", context.launcher.values},
                   {"launches", context.plannedLaunches},
                   {"label", context.label},
                   {"mca", context.mca}};
    if (!context.env.empty())
        json["run"]["env"] = context.env;
    putPairing(json, context.pairing);
    // Any parts that this adds need the mark too.
    json.erase("member");
    return ofMember(shortLines(std::move(json)), context.member);
}

std::string ofMember(std::string lines, int member)
{
    if (member == 0)
        return lines;
    // Inside a record's text the prefix cannot occur, since its quotes would be escaped.
    const std::string mark = fmt::format(R"(,"member":{})", member);
    std::string marked;
    std::size_t copied = 0;
    for (auto at = lines.find(recordPrefix); at != std::string::npos; at = lines.find(recordPrefix, copied)) {
        const std::size_t afterKind = lines.find(',', at);
        marked.append(lines, copied, afterKind - copied).append(mark);
        copied = afterKind;
    }
    return marked.append(lines, copied);
}

std::string series(int id, const Series& series)
{
    return shortLines({{"mpilens", "series"},
                       {"id", id},
                       {"name", series.name},
                       {"benchmark", series.benchmark},
                       {"ranks", series.ranks},
                       {"settings", series.settings},
                       {"span", nameOf(series.traits.span)},
                       {"clock", nameOf(series.traits.clock)},
                       {"transfers", series.transfers},
                       {"sized", series.hasSizes()}});
}

std::string samples(int series, int round, std::span<const SampleRecord> measured)
{
    constexpr std::size_t samplesPerLine = 40;
    std::string lines;
    for (std::size_t first = 0; first < measured.size(); first += samplesPerLine) {
        const auto part = measured.subspan(first, std::min(samplesPerLine, measured.size() - first));
        const auto sizes = transformed(part, &SampleRecord::bytes);
        const auto repetitions = transformed(part, &SampleRecord::repetitions);
        std::vector<std::string> columns;
        for (const auto& column : part.front().columns)
            columns.push_back(fmt::format(R"("{}":{})", column.first, numbers(part, [&](const SampleRecord& one) {
                                              return one.columns.at(column.first);
                                          })));
        lines += fmt::format(R"({}"samples","series":{},"round":{},"bytes":[{}],"repetitions":[{}],"seconds":{})",
                             recordPrefix, series, round, fmt::join(sizes, ","), fmt::join(repetitions, ","),
                             numbers(part, &SampleRecord::seconds));
        lines += columns.empty() ? "}\n" : fmt::format(",\"columns\":{{{}}}}}\n", fmt::join(columns, ","));
    }
    return lines;
}

std::string step(int series, const Step& step)
{
    return shortLines({{"mpilens", "step"},
                       {"series", series},
                       {"below", step.below},
                       {"above", step.above},
                       {"ratio", step.ratio},
                       {"rendezvous", step.rendezvous}});
}

std::string stop(int series, std::string_view reason, std::span<const Bytes> sizes)
{
    constexpr std::size_t sizesPerLine = 200;
    std::string lines;
    for (std::size_t first = 0; first < sizes.size(); first += sizesPerLine) {
        const auto part = sizes.subspan(first, std::min(sizesPerLine, sizes.size() - first));
        lines += shortLines({{"mpilens", "stop"},
                             {"series", series},
                             {"reason", reason},
                             {"bytes", std::vector(part.begin(), part.end())}});
    }
    return lines;
}

std::string arrivals(int series, Bytes bytes, const Arrivals& arrivals)
{
    const auto inWholeNanoseconds = [](double seconds) { return std::round(seconds * 1e9) / 1e9; };
    return shortLines({{"mpilens", "arrivals"},
                       {"series", series},
                       {"bytes", bytes},
                       {"calls", arrivals.calls},
                       {"late_calls", arrivals.lateCalls},
                       {"root", arrivals.root},
                       {"arrival_s", transformed(arrivals.arrivalSeconds, inWholeNanoseconds)},
                       {"exit_s", transformed(arrivals.exitSeconds, inWholeNanoseconds)}});
}

std::string progress(const Progress& progress)
{
    return shortLines({{"mpilens", "progress"}, {"fraction", progress.fraction}, {"phase", progress.phase}});
}

std::string log(std::string_view text)
{
    return shortLines({{"mpilens", "log"}, {"text", text}});
}

std::string warning(std::string_view text)
{
    return shortLines({{"mpilens", "warning"}, {"text", text}});
}

std::string end(Ending ending, std::string_view message)
{
    return shortLines({{"mpilens", "end"}, {"status", ending}, {"message", message}});
}

bool endsAsCorrupt(std::string_view line)
{
    return recordKind(line) == "end" && line.find(R"("status":"corrupt")") != std::string_view::npos;
}

} // namespace mpilens::record
