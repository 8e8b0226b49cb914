// perftest's ib_*_bw and ib_*_lat, which use verbs and no MPI. Its MB is 2^20 bytes, and its Gb is 10^9 bits.
#include "core/base/text.h"
#include "core/formats/readers/columns.h"
#include "core/formats/readers/echoedcommands.h"
#include "core/formats/readers/reader.h"
#include "core/formats/readers/sizesweeps.h"

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/format.h>

namespace mpilens::formats
{
namespace
{

bool isPerftestProgram(std::string_view name)
{
    const auto parts = name.starts_with("ib_") ? split(name, '_') : std::vector<std::string>();
    return parts.size() == 3 && (parts[2] == "bw" || parts[2] == "lat") &&
           (parts[1] == "send" || parts[1] == "write" || parts[1] == "read" || parts[1] == "atomic");
}

/// Such as "RDMA_Write Bidirectional BW Test" and "Atomic FETCH_AND_ADD Latency Test".
bool isPerftestTitle(const Line& line)
{
    constexpr std::array verbs = {"RDMA", "Send", "Atomic", "Read"};
    return line.words.back() == "Test" && line.words.size() <= 8 &&
           std::ranges::any_of(verbs, [&](const char* verb) { return line.text.starts_with(verb); }) &&
           (holds(line.text, " BW ") || holds(line.text, " Latency "));
}

/// The title that a command's test prints, without the word "Test".
std::string perftestTitleFrom(const EchoedCommands& commands)
{
    if (commands.program().empty())
        return {};
    const auto parts = split(commands.program(), '_');
    const bool rdma = parts[1] == "write" || parts[1] == "read";
    const bool both = parts[2] == "bw" && (commands.has("-b") || commands.has("--bidirectional"));
    return (rdma ? "RDMA_" : "") +
           capitalised(parts[1] + (both ? " Bidirectional" : "") + (parts[2] == "bw" ? " BW" : " Latency"));
}

/// A heading ends with its unit in brackets, except for the counts.
std::vector<std::string> perftestHeadings(const Line& line)
{
    std::vector<std::string> headings;
    std::string heading;
    for (const auto word : line.words) {
        heading += heading.empty() ? "" : " ";
        heading += word;
        const std::string name = columnName(heading);
        if (word.ends_with(']') || name == "bytes" || name == "iterations" || name == "sl" || name == "tps_average")
            headings.push_back(std::exchange(heading, {}));
    }
    if (!heading.empty())
        headings.push_back(heading);
    return headings;
}

PrintedColumn perftestColumn(const std::string& heading, bool hasMedian)
{
    const std::string name = columnName(heading.substr(0, heading.find('[')));
    const std::string_view unit = after(heading, "[");
    if (name == "bytes")
        return {PrintedColumn::Size};
    if (unit == "usec]") {
        if (name == (hasMedian ? "t_typical" : "t_avg"))
            return {PrintedColumn::Time, micro};
        if (name == "t_min" || name == "t_max")
            return {name == "t_min" ? PrintedColumn::Minimum : PrintedColumn::Maximum, micro};
        const auto percentile = name.find("_percentile");
        return {PrintedColumn::Further, micro,
                (percentile == name.npos ? name : 'p' + name.substr(0, percentile)) + "_s"};
    }
    if (unit == "MB/sec]" || unit == "MiB/sec]" || unit == "Gb/sec]")
        return {name == "bw_average" ? PrintedColumn::Bandwidth : PrintedColumn::Further,
                unit == "Gb/sec]" ? UnitScale{9, 0.125} : mebi, name + "_Bps"};
    if (unit == "Mpps]")
        return {PrintedColumn::Further, mega, replaced(name, "msgrate", "messages") + "_per_second"};
    if (name == "tps_average")
        return {PrintedColumn::Further, {}, "iterations_per_second"};
    return {PrintedColumn::Further, {}, unit.starts_with('%') ? name + "_percent" : name};
}

/// The title is empty if the output does not name its test.
Series perftestSeries(const std::string& title, bool rated, TimeStatistic statistic)
{
    const std::string kind = rated ? "BW" : "Latency";
    Series series{.name = "perftest " + (title.empty() ? kind : title), .ranks = 2, .settings = {{"library", "verbs"}}};
    series.traits = {Span::Unknown, statistic, RankClock::FirstRank};
    const bool reads = holds(title, "Read");
    const bool atomic = title.starts_with("Atomic");
    if (reads || holds(title, "Write"))
        series.settings["mode"] = reads ? "get" : "put";
    if (atomic)
        series.settings["operation"] = "atomic";
    series.traits.oneSided = atomic;
    if (rated) {
        const bool both = holds(title, "Bidirectional");
        series.benchmark = both ? "bistream" : "stream";
        series.transfers = both ? 2 : 1;
        series.traits.span = Span::PerMessage;
    } else if (reads || atomic) {
        // These complete only when the reply is back, and perftest does not halve their times.
        series.benchmark = reads ? "rdma_read" : "rdma_atomic";
        series.traits.span = Span::PerCall;
    } else if (!title.empty()) {
        series.benchmark = "pingpong";
        series.traits.span = Span::OneWay;
    }
    return series;
}

/// From the series of both directions, or of the other one.
Series oneDirectionOf(Series series, const std::string& direction)
{
    if (series.settings.contains("direction"))
        series.name.erase(series.name.rfind(','));
    series.name += fmt::format(", {} side", direction);
    series.settings["direction"] = direction;
    series.benchmark = "stream";
    series.transfers = 1;
    return series;
}

class PerftestReader : public Reader
{
public:
    explicit PerftestReader(Collector& collector) : Reader(collector), m_sweeps(collector) {}

    bool take(const Line& line) override
    {
        if (isDigit(line.text.front()))
            return m_sweeps.inTable() && (m_listsTimings ? takeTiming(line) : takeRow(line));
        if (isPerftestTitle(line))
            return takeTitle(line);
        if (line.words.size() > 2 && line.words[0].ends_with("bytes") && holds(line.text, "iterations") &&
            (holds(line.text, "BW average[") || holds(line.text, "t_typical[") || holds(line.text, "t_avg[")))
            return takeHeader(line);
        m_listedCycles |= line.text == "#, cycles";
        // The buffers are allocated before the title is printed.
        if (line.words[0] == "allocated" && holds(line.text, "GPU buffer"))
            m_gpuAllocated = true;
        if (m_commands.see(line) && !m_sweeps.rows().empty())
            close();
        if (!m_sweeps.inTable())
            return !m_title.empty() && takeSetting(line.text);
        // It comes before each row on a machine whose clock rate varies, and so sets no rows apart.
        if (line.text.starts_with("Conflicting CPU frequency")) {
            out.log(line.text);
            return true;
        }
        // With --report-both, the sum of the two directions is followed by each of them.
        if (line.text == "Local results:" || line.text == "Remote results:") {
            m_nextDirection = lowerCase(line.words[0]);
            return true;
        }
        if (line.text == "#, usec" || line.text == "#, cycles") {
            m_listsTimings = true;
            return true;
        }
        if (line.text.starts_with("VALIDATION: FAILED"))
            return takeFailedValidation(line);
        // Rows that a script collects under one header may have rules between them, so the table goes on.
        m_ruledOff |= line.text.starts_with("---") && !m_listsTimings && !m_sweeps.rows().empty();
        return line.text.starts_with("---");
    }

    bool inTable() const override { return m_sweeps.inTable(); }

    void close() override
    {
        if (m_sweeps.inTable())
            m_sweeps.endTable(m_series);
        else if (!m_title.empty())
            out.lose(fmt::format("line {}: perftest began the test '{}', and printed no result", m_titleLine, m_title));
        m_title.clear();
        m_settings.clear();
        m_nextDirection.clear();
        m_listsTimings = false;
    }

private:
    bool readsExcerpts() const override { return true; }

    bool takeTitle(const Line& line)
    {
        close();
        m_title = joined(line.words.first(line.words.size() - 1), " ", std::identity());
        m_titleLine = line.number;
        out.nameTool("perftest");
        return true;
    }

    /// Notes the setting, and leaves the line to the log, which shows the rest of the configuration.
    bool takeSetting(std::string_view text)
    {
        for (const auto& [label, name] : {std::pair{"Number of qps", "queue pairs"}, {"Connection type", "connection"}})
            if (text.starts_with(label))
                m_settings[name] = firstWord(after(text, ":"));
        if (text.starts_with("Use ") && holds(text, " memory") && after(text, ":") == "ON")
            m_settings["device"] = lowerCase(firstWord(after(text, "Use")));
        return false;
    }

    bool takeHeader(const Line& line)
    {
        const bool hasMedian = holds(line.text, "t_typical[");
        const bool rated = holds(line.text, "BW average[");
        const std::string direction = std::exchange(m_nextDirection, {});
        const bool inCycles = std::exchange(m_listedCycles, false);
        const bool sameTest =
            !inCycles && m_sweeps.inTable() && line.text == m_header && (!m_ruledOff || !direction.empty());
        m_listsTimings = false;
        m_ruledOff = false;
        if (sameTest) {
            if (!m_sweeps.rows().empty())
                m_sweeps.endTable(m_series);
            if (!direction.empty())
                m_series = oneDirectionOf(m_series, direction);
            m_sweeps.beginTable(line.number);
            return true;
        }
        if (m_sweeps.inTable())
            close();
        m_header = line.text;
        m_columns = transformed(perftestHeadings(line),
                                [&](const std::string& heading) { return perftestColumn(heading, hasMedian); });
        m_commands.beginTable();
        if (!rated && (inCycles || m_commands.has("-C") || m_commands.has("--report-cycles"))) {
            m_title.clear();
            out.nameTool("perftest");
            out.refuse(fmt::format("line {}: with -C, perftest prints cycles under headings that say usec, so this "
                                   "table was not read. Run it without -C",
                                   line.number));
            return true;
        }
        if (m_title.empty() || holds(m_title, "BW") != rated)
            m_title = perftestTitleFrom(m_commands);
        if (holds(m_title, "BW") != rated)
            m_title.clear();
        if (m_title.empty())
            out.warn(rated ? "perftest's title is missing, so its bandwidth is taken to be that of one direction"
                           : "perftest's title is missing, so it is not known whether its times are one way, as for a "
                             "send or a write, or whole operations, as for a read");
        m_series = perftestSeries(m_title, rated, hasMedian ? TimeStatistic::Median : TimeStatistic::Mean);
        m_series.settings.insert(m_settings.begin(), m_settings.end());
        if (std::exchange(m_gpuAllocated, false) || m_commands.has("--use_cuda") || m_commands.has("--use_rocm"))
            m_series.settings.try_emplace("device", "gpu");
        if (m_series.settings.contains("device"))
            m_series.name += ", GPU memory";
        out.nameTool("perftest");
        m_sweeps.beginTable(line.number);
        return true;
    }

    bool takeRow(const Line& line)
    {
        // A warning on standard error can land between a row and its newline.
        const auto warning = std::ranges::find(line.words, "Conflicting");
        auto row = readRow(m_columns, {line.words.begin(), warning});
        if (!row)
            return false;
        m_commands.markUsed();
        const auto isZero = [&](const char* name) { return row->columns.contains(name) && row->columns[name][0] == 0; };
        if (isZero("iterations")) {
            out.gap(line.number);
            return true;
        }
        // The peak is printed as 0 where it was not measured.
        if (isZero("bw_peak_Bps"))
            row->columns.erase("bw_peak_Bps");
        const auto mean = row->columns.extract("t_avg_s");
        if (mean)
            row->reported.mean = mean.mapped()[0];
        else if (m_series.traits.statistic == TimeStatistic::Mean)
            row->reported.mean = row->reported.time;
        if (between.hasText() || between.endsExcerpt())
            m_sweeps.splitBefore(row->bytes, m_series, line.number);
        m_sweeps.add(std::move(*row));
        return true;
    }

    /// "17, 1.04": with -H or -U, each iteration's time comes before the header and the row that sum them up.
    bool takeTiming(const Line& line)
    {
        if (line.words.size() != 2 || !line.words[0].ends_with(','))
            return takeRow(line);
        out.warn("perftest's lists of single timings were not read, only the rows that sum them up");
        return true;
    }

    bool takeFailedValidation(const Line& line)
    {
        out.warn(fmt::format("line {}: perftest's validation failed, so the data was corrupted", line.number));
        if (m_sweeps.rows().empty())
            out.noteWrongData("perftest's validation failed in a test that printed no result.");
        for (Point& row : m_sweeps.rows())
            row.notes["validation"] = "Fail";
        return true;
    }

    SizeSweeps m_sweeps;
    EchoedCommands m_commands{"ib_", isPerftestProgram};
    std::string m_title;
    long m_titleLine = 0;
    std::map<std::string, std::string> m_settings;
    std::string m_header;
    std::string m_nextDirection;
    std::vector<PrintedColumn> m_columns;
    Series m_series;
    bool m_gpuAllocated = false;
    bool m_listsTimings = false;
    bool m_listedCycles = false;
    bool m_ruledOff = false; ///< A rule follows the rows, so a further header is that of another test.
};

} // namespace

std::unique_ptr<Reader> perftestReader(Collector& collector)
{
    return std::make_unique<PerftestReader>(collector);
}

} // namespace mpilens::formats
