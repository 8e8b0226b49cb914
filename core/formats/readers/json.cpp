// The results that come as JSON: IOR's, Grid's and our own export. They share a file because the parser is slow to
// compile.
#include "core/formats/readers/ior.h"
#include "core/formats/readers/reader.h"
#include "core/result/checkedjson.h"
#include "core/result/error.h"
#include "core/result/figures.h"
#include "core/result/text.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace mpilens::formats
{
namespace
{

using Document = CheckedJson;

const Document& field(const Document& json, const std::string& key)
{
    static const Document none;
    const auto found = json.find(key);
    return found == json.end() ? none : *found;
}

std::string textAt(const Document& json, const char* key)
{
    const Document& value = field(json, key);
    return value.is_string() ? value.get<std::string>() : "";
}

/// Nothing unless there is a number that is not negative.
std::optional<double> figureAt(const Document& json, const std::string& key, double factor = 1)
{
    const Document& value = field(json, key);
    const auto figure = value.is_number()   ? value.get<double>()
                        : value.is_string() ? parseNumber(value.get<std::string>())
                                            : std::nullopt;
    return figure >= 0 && std::isfinite(*figure * factor) ? std::optional(*figure * factor) : std::nullopt;
}

int countAt(const Document& json, const char* key)
{
    return static_cast<int>(std::min(figureAt(json, key).value_or(0), 1e9));
}

void readIorTest(const Document& json, IorCurves& curves, Collector& out)
{
    const Document& options = field(json, "Options");
    const IorTest test{textAt(options, "api"), textAt(options, "access"), countAt(options, "tasks")};
    std::map<std::string, int> iterations;
    const auto readResult = [&](const Document& result) {
        const std::string operation = textAt(result, "access");
        if (operation == "remove")
            return;
        auto bytes = figureAt(field(json, "Parameters"), "transferSize");
        bytes = bytes ? bytes : figureAt(result, "xferKiB", 1024);
        Point row{.printed = {.time = figureAt(result, "totalTime"), .bandwidth = figureAt(result, "bwMiB", 0x1p20)}};
        if (!bytes || bytes > 0x1p53 || !row.printed.bandwidth) {
            out.warn(
                fmt::format("test {}: a result lacks a size or a bandwidth, and was skipped", countAt(json, "TestID")));
            return;
        }
        row.bytes = std::llround(*bytes);
        row.columns["iteration"] = {1.0 * iterations[operation]++};
        if (const auto block = figureAt(result, "blockKiB", 1024))
            row.columns["block_bytes"] = {*block};
        for (const auto& [key, name] : {std::pair{"iops", "iops"},
                                        {"latency", "latency_s"},
                                        {"openTime", "open_s"},
                                        {"wrRdTime", "wr_rd_s"},
                                        {"closeTime", "close_s"}})
            if (const auto figure = figureAt(result, key))
                row.columns[name] = {*figure};
        curves.add(test, operation, std::move(row), 1);
    };
    curves.startTest();
    // 3.3.0 has a list for each iteration; later versions have one flat list.
    for (const Document& entry : field(json, "Results")) {
        if (!entry.is_array())
            readResult(entry);
        else
            for (const Document& result : entry)
                readResult(result);
    }
}

void readIor(const Document& json, IorCurves& curves, Collector& out)
{
    out.nameTool("IOR " + textAt(json, "Version"));
    for (const Document& test : field(json, "tests"))
        readIorTest(test, curves, out);
}

void readGrid(const Document& json, Collector& out)
{
    out.nameTool("Grid");
    out.warn("Grid's JSON has rates but neither sizes nor times, so each L is a series of one point; open the run's "
             "log for curves");
    std::map<std::string, SeriesDraft*> drafts;
    for (const Document& pass : field(json, "passes")) {
        for (const Document& volume : field(pass, "volumes")) {
            const int edge = countAt(volume, "L");
            for (const auto& [key, api] : {std::pair{"std_", "std"}, {"grid_", "C-Lime"}}) {
                for (const std::string operation : {"write", "read"}) {
                    const auto bandwidth = figureAt(volume, key + operation, 0x1p20);
                    if (!bandwidth)
                        continue;
                    const std::string name = fmt::format("Grid {} {}, L={}", api, operation, edge);
                    SeriesDraft*& draft = drafts[name];
                    if (!draft)
                        draft = &out.start(
                            {.name = name,
                             .benchmark = "io",
                             .settings = {{"operation", operation}, {"api", api}, {"L", std::to_string(edge)}},
                             .meaning = {"per file", "", "first rank"},
                             .transfers = 0,
                             .sized = false},
                            1);
                    draft->add({0, {}, {.bandwidth = bandwidth}, {{"pass", {1.0 * countAt(pass, "Pass")}}}});
                }
            }
            out.countRows();
        }
    }
}

Point exportedPoint(const Document& json)
{
    const double bytes = figureAt(json, "bytes").value_or(0);
    Point point{.bytes = std::llround(std::min(bytes, 0x1p53)),
                .printed = {figureAt(json, "time_s"), figureAt(json, "min_s"), figureAt(json, "mean_s"),
                            figureAt(json, "max_s"), figureAt(json, "bandwidth_Bps")}};
    if (json.contains("columns"))
        json["columns"].get_to(point.columns);
    if (json.contains("notes"))
        json["notes"].get_to(point.notes);
    const Document& seconds = field(json, "samples_s");
    for (std::size_t i = 0; i < seconds.size(); ++i)
        point.samples.push_back({seconds.at(i), json.at("launches").at(i), json.at("rounds").at(i)});
    return point;
}

PairMap exportedPairMap(const Document& json, const std::string& prefix)
{
    PairMap map{prefix + textAt(json, "name"), textAt(json, "between") == "nodes", json.at("names"), json.at("hosts"),
                json.at("latency_bytes"),      json.at("bandwidth_bytes")};
    if (map.names.size() < 2 || map.names.size() > maxPairEnds || map.hosts.size() != map.names.size())
        throw std::out_of_range("a map of pairs has too few or too many ends");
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
        if (!isSound(map.readings.back(), map.names.size()))
            throw std::out_of_range("a reading of a pair is impossible");
    }
    return map;
}

void readExport(const Document& json, Collector& out)
{
    if (countAt(json, "mpilens_export") > 1)
        throw InputError("{}: this export is from a newer mpilens. Open it with that.", out.source());
    out.nameTool("mpilens export");
    const Document& runs = field(json, "runs");
    for (const Document& run : runs) {
        const std::string prefix = runs.size() > 1 ? textAt(run, "file") + ": " : "";
        for (const Document& entry : field(run, "pair_maps"))
            out.add(exportedPairMap(entry, prefix));
        for (const Document& entry : field(run, "series")) {
            Series series{.name = prefix + textAt(entry, "name"),
                          .benchmark = textAt(entry, "benchmark"),
                          .ranks = countAt(entry, "ranks"),
                          .meaning = {textAt(entry, "span"), textAt(entry, "statistic"), textAt(entry, "clock")},
                          .transfers = figureAt(entry, "transfers").value_or(0)};
            entry.at("settings").get_to(series.settings);
            for (const Document& step : field(entry, "steps"))
                series.steps.push_back({step.at("below"), step.at("above"), step.at("ratio"), step.at("rendezvous")});
            std::erase_if(series.steps, [](const Step& step) { return !isSound(step); });
            std::ranges::sort(series.steps, {}, &Step::below);
            SeriesDraft& draft = out.start(std::move(series), 1);
            for (const Document& point : field(entry, "points")) {
                draft.series.sized = !field(point, "bytes").is_null();
                draft.add(exportedPoint(point));
                out.countRows();
            }
        }
    }
}

/// IOR's JSON among the lines of a job log.
class IorJsonReader : public Reader
{
public:
    explicit IorJsonReader(Collector& collector) : Reader(collector), m_curves(collector) {}

    bool take(const Line& line) override
    {
        const bool opening = line.text.starts_with("\"Version\":") && m_depth == 0;
        if (opening) {
            m_text = "{";
            m_depth = 1;
            m_line = line.number;
        }
        // IOR's warnings fall between the lines of the document.
        if (m_depth == 0 || line.text.find_first_of("\"{}[],") != 0)
            return false;
        bool quoted = false;
        for (const char c : line.text) {
            quoted = quoted != (c == '"');
            m_depth += quoted ? 0 : c == '{' ? 1 : c == '}' ? -1 : 0;
        }
        m_text += line.text;
        if (m_depth <= 0)
            close();
        return true;
    }

    bool inTable() const override { return false; }

    void close() override
    {
        m_depth = 0;
        const std::string text = std::exchange(m_text, {});
        if (!holds(text, "\"Began\""))
            return;
        if (const auto json = Document::parse(text, nullptr, false); json.is_object())
            return readIor(json, m_curves, out);
        out.nameTool("IOR");
        out.refuse(fmt::format("line {}: IOR's JSON is cut off or damaged", m_line));
    }

private:
    IorCurves m_curves;
    std::string m_text;
    long m_depth = 0;
    long m_line = 0;
};

} // namespace

std::unique_ptr<Reader> iorJsonReader(Collector& collector)
{
    return std::make_unique<IorJsonReader>(collector);
}

bool readJsonDocument(std::string_view text, Collector& collector)
{
    if (!trimmed(text).starts_with('{'))
        return false;
    if (holds(text, "KRONOS-KSCHEDULE-MAGIC"))
        throw InputError("{}: this is a Kronos schedule, not a result file.", collector.source());
    const bool exported = holds(text, "\"mpilens_export\"");
    const bool grid = holds(text, "\"passes\"") && holds(text, "\"volumes\"");
    if (!exported && !grid && !holds(text, "\"bwMiB\""))
        return false;
    try {
        const auto json = Document::parse(text);
        IorCurves curves(collector);
        if (exported)
            readExport(json, collector);
        else if (grid)
            readGrid(json, collector);
        else
            readIor(json, curves, collector);
        return true;
    } catch (const Document::exception& error) {
        if (!exported && !grid)
            return false; // It may be several of IOR's documents, or one with warnings in it.
        throw InputError("{}: the JSON is cut off or damaged: {}.", collector.source(), after(error.what(), "]"));
    } catch (const std::out_of_range& error) {
        throw InputError("{}: the JSON is damaged: {}.", collector.source(), error.what());
    }
}

} // namespace mpilens::formats
