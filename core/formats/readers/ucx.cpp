// ucx_perftest, which uses UCX and no MPI. A test has one size and one final row, and its MB is 2^20 bytes.
// Only the server prints the test and the size. A client's output has them in the command or a batch's names, if at
// all.
#include "core/base/text.h"
#include "core/formats/readers/echoedcommands.h"
#include "core/formats/readers/reader.h"
#include "core/formats/readers/savedcsv.h"
#include "core/formats/readers/sizesweeps.h"
#include "core/formats/readers/ucxresult.h"

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/format.h>

namespace mpilens::formats
{
namespace
{

/// From a test's name, such as "ucp_put_bw", or its description, such as "put bandwidth / message rate".
/// The span stays unknown if the text says neither.
Series ucxSeries(const std::string& test)
{
    const auto words = split(columnName(test), '_');
    const auto has = [&](auto... wanted) { return ((std::ranges::count(words, wanted) > 0) || ...); };
    Series series{.name = "ucx_perftest", .ranks = 2, .settings = {{"library", "ucx"}}};
    series.traits = {Span::Unknown, TimeStatistic::Mean, RankClock::FirstRank};
    const bool atomic = has("atomic", "add", "fadd", "swap", "cswap");
    const bool latency = has("lat", "latency");
    if (has("put", "get"))
        series.settings["mode"] = has("get") ? "get" : "put";
    series.traits.oneSided = atomic;
    if (has("fadd", "fetch", "swap", "cswap") || (has("get") && (latency || !has("bw", "bandwidth")))) {
        // Each operation waits for its reply, and its time is not halved.
        series.benchmark = atomic ? "rdma_atomic" : "rdma_read";
        series.traits.span = Span::PerCall;
    } else if (latency) {
        series.benchmark = "pingpong";
        series.traits.span = Span::OneWay;
    } else if (atomic || has("bw", "bandwidth", "mr", "overhead")) {
        series.benchmark = "stream";
        series.traits.span = Span::PerMessage;
    }
    return series;
}

/// What the server's box says.
struct UcxBox {
    std::string test;
    std::string sendMemory;
    std::string receiveMemory;
    std::optional<Bytes> bytes;
    bool used = false;
};

class UcxReader : public Reader
{
public:
    explicit UcxReader(Collector& collector) : Reader(collector), m_sweeps(collector) {}

    bool take(const Line& line) override
    {
        const auto text = line.text;
        if (isDigit(text.front()))
            return m_headerLine > 0 && takeRow(line);
        if (takeBoxLine(text))
            return true;
        if (line.words.size() > 5 && holds(text, "message rate (msg/s)")) {
            m_nextIsOverhead = holds(text, "overhead");
            return true;
        }
        if (line.words.size() > 7 && line.words[line.words.size() - (text.back() == '|' ? 2 : 1)] == "overall" &&
            holds(text, "iterations") && (holds(text, "typical") || holds(text, "%ile")))
            return takeHeader(line, std::nullopt);
        if (text.size() > 60 && holds(text, "_mr") && takeCsvHeader(line))
            return true;
        // The test above must end while its own command is the last.
        if (m_pending && holds(text, "ucx_perftest "))
            endTest();
        if (m_commands.see(line)) {
            if (m_pending || m_results > 0)
                close();
            // The box above is then that of another test, or says no more than the command.
            if (holds(text, " -t"))
                m_box = {.bytes = m_box.bytes};
        }
        if (m_headerLine == 0)
            return false;
        if (!text.starts_with('+') || !holds(text, "-+"))
            return takeRow(line);
        // A batch writes each test's names over the start of a rule.
        if (text[1] != '-') {
            endTest();
            m_names = split(text.substr(1, std::min({text.find("--"), text.find("-+"), text.find('+', 1)}) - 1), '/');
        }
        return true;
    }

    bool inTable() const override { return m_headerLine > 0; }

    void close() override
    {
        endTest();
        if (m_headerLine > 0 && m_results == 0)
            out.lose(fmt::format("no data rows follow the heading on line {}", m_headerLine));
        m_headerLine = 0;
        m_results = 0;
        m_names.clear();
    }

private:
    struct Pending {
        UcxResult result;
        long line = 0;
        bool inProgress = false; ///< The row is marked as a report on the way.
    };

    bool takeBoxLine(std::string_view text)
    {
        if (!text.starts_with('|'))
            return false;
        const auto inner = trimmed(text.substr(1, text.rfind('|') - 1));
        const auto key = inner.substr(0, inner.find(':'));
        const std::string value(after(inner, ":"));
        if (key != "API" && key != "Test" && key != "Send memory" && key != "Recv memory" && key != "Message size")
            return false;
        if (value.empty() || holds(inner, "|") || (key == "API" && !value.ends_with(" layer")))
            return false;
        endTest();
        if (m_box.used || key == "API")
            m_box = {};
        if (key == "API")
            out.nameTool("ucx_perftest");
        else if (key == "Test")
            m_box.test = value;
        else if (key == "Message size")
            m_box.bytes = wholeNumber(value);
        else
            (key == "Send memory" ? m_box.sendMemory : m_box.receiveMemory) = value;
        return true;
    }

    /// The percentile's heading is "typical", "50.0%ile" or "50.0_percentile_lat".
    bool takeHeader(const Line& line, std::optional<SavedCsv> csv)
    {
        close();
        if (m_box.used)
            m_box = {};
        m_commands.beginTable();
        m_headerLine = line.number;
        m_overhead = std::exchange(m_nextIsOverhead, false);
        const auto before = line.text.substr(0, line.text.find(csv ? "_percentile" : "%ile"));
        const auto rank = measured(before.substr(before.find_last_of(" \t,;|\"") + 1));
        m_percentile = 'p' + columnName(fmt::format("{}", rank.value_or(50))) + "_s";
        m_csv = std::move(csv);
        m_nameCells = m_csv ? static_cast<std::ptrdiff_t>(m_csv->find("iterations")) : 0;
        out.nameTool("ucx_perftest");
        return true;
    }

    bool takeCsvHeader(const Line& line)
    {
        constexpr std::array required = {"iterations", "overall_lat", "overall_bw", "overall_mr"};
        auto csv = SavedCsv::withHeader(line.text, required);
        if (!csv)
            return false;
        if (csv->find("overall_lat") == csv->find("iterations") + 3 &&
            csv->find("overall_bw") == csv->find("iterations") + 5 &&
            csv->find("overall_mr") == csv->find("iterations") + 7)
            return takeHeader(line, std::move(csv));
        close();
        out.nameTool("ucx_perftest");
        out.refuse(
            fmt::format("line {}: the columns of ucx_perftest's CSV are not in the order that it writes", line.number));
        return true;
    }

    bool takeRow(const Line& line)
    {
        std::string text(line.text);
        const auto thread = text.find("[thread ");
        const bool inProgress = thread != text.npos;
        if (inProgress)
            text.erase(thread, text.find(']', thread) - thread + 1);
        std::vector<std::string> names;
        const Cells csvCells = m_csv ? m_csv->cellsOf(text) : Cells();
        std::vector<std::string_view> cells;
        if (m_csv) {
            const auto numbers = csvCells.begin() + std::min(m_nameCells, std::ssize(csvCells));
            names.assign(csvCells.begin(), numbers);
            cells.assign(numbers, csvCells.end());
            cells.resize(std::min(cells.size(), UcxResult::cellCount));
        } else {
            splitWords(text, cells);
        }
        // With -I, the name of the protocol follows the numbers.
        while (!m_csv && !cells.empty() && !std::ranges::all_of(cells.back(), [](char c) { return c <= '9'; }))
            cells.pop_back();
        const bool labelled = !m_csv && cells.size() % UcxResult::threadedCellCount == 1;
        const bool final = line.text.starts_with("Final:");
        const auto result = UcxResult::from(std::span(cells).subspan(labelled ? 1 : 0));
        if (!result) {
            if (final || (m_csv && cells.size() > 1 && !isDigit(line.text.front())))
                out.notUnderstood(line.number);
            return final;
        }
        if (labelled && !final)
            names = split(cells[0], '/');
        if (!continuesTest(*result, names, final || inProgress))
            endTest();
        if (!names.empty())
            m_names = names;
        m_pending = Pending{*result, line.number, inProgress};
        if (final)
            endTest();
        return true;
    }

    /// Old releases mark no row as final. The rows of one test have one size, and count its iterations up.
    bool continuesTest(const UcxResult& result, const std::vector<std::string>& names, bool marked) const
    {
        if (!m_pending || (!names.empty() && names != m_names))
            return false;
        const UcxResult& last = m_pending->result;
        const bool sameSize = result.leastBytes() <= last.mostBytes() && last.leastBytes() <= result.mostBytes();
        return sameSize && (marked || m_pending->inProgress || result.iterations > last.iterations);
    }

    /// Removes a size that agrees with the result from the end of one of a batch's names, as in "4096" or "put_bw_4k".
    static std::optional<Bytes> takeSizeFrom(std::vector<std::string>& names, const UcxResult& result)
    {
        for (std::string& name : names) {
            const auto lastDigit = name.find_last_of("0123456789");
            if (lastDigit == name.npos)
                continue;
            const auto start = name.find_last_not_of("0123456789", lastDigit) + 1;
            const auto bytes = parseBytes(name.substr(start));
            if (!bytes || !result.fits(*bytes))
                continue;
            const bool separated = start > 0 && (name[start - 1] == '_' || name[start - 1] == '-');
            name.erase(separated ? start - 1 : 0);
            std::erase(names, "");
            return bytes;
        }
        return std::nullopt;
    }

    /// A stated size counts only if the row agrees with it: a batch overrides the command, and a box may be another's.
    std::optional<Bytes> sizeOf(const Pending& row, std::vector<std::string>& names)
    {
        for (const auto bytes : {takeSizeFrom(names, row.result), m_box.bytes, parseBytes(m_commands.option("-s"))})
            if (bytes && row.result.fits(*bytes))
                return bytes;
        const auto implied = row.result.impliedBytes();
        if (implied)
            out.warn("ucx_perftest's client does not print the message size, so it was calculated from the bandwidth "
                     "and the message rate. The server's output or the command line would state it");
        else
            out.refuse(fmt::format("line {}: this result of ucx_perftest does not state its message size, and has too "
                                   "few digits to show it. Put the command line with its -s above the table",
                                   row.line));
        return implied;
    }

    Series seriesFor(const std::vector<std::string>& names)
    {
        const std::string batch = joined(names, "/");
        std::string test = m_box.test.empty() ? m_commands.option("-t") : m_box.test;
        // A batch heads its times "overhead" whatever its tests are.
        if (m_overhead && m_names.empty() && ucxSeries(test).traits.span != Span::PerMessage)
            test = "bandwidth";
        Series series = ucxSeries(batch);
        if (series.benchmark.empty())
            series = ucxSeries(test);
        else
            test.clear();
        if (series.benchmark.empty())
            out.warn("ucx_perftest's client does not name its test, so it is not known whether these times are one "
                     "way. The server's output or the command line would name it");
        std::vector<std::string> parts = {test, batch};
        std::erase(parts, "");
        if (!parts.empty())
            series.name += ' ' + (series.settings["variant"] = joined(parts, ", "));

        const auto memories = m_box.sendMemory.empty() ? split(m_commands.option("-m"), ',')
                                                       : std::vector{m_box.sendMemory, m_box.receiveMemory};
        const auto onDevice = [](const std::string& memory) { return !memory.empty() && memory != "host"; };
        if (const auto device = std::ranges::find_if(memories, onDevice); device != memories.end()) {
            series.settings["device"] = *device;
            series.settings["memory"] = memories.front() + " to " + memories.back();
            series.name += ", " + series.settings["memory"];
        }
        return series;
    }

    void endTest()
    {
        if (!m_pending)
            return;
        const Pending row = *std::exchange(m_pending, std::nullopt);
        const UcxResult& result = row.result;
        ++m_results;
        m_box.used = true;
        m_commands.markUsed();
        if (row.inProgress)
            out.lose(fmt::format("line {}: this test of ucx_perftest has no final row, so its last report was used",
                                 row.line));
        auto names = m_names;
        const auto bytes = sizeOf(row, names);
        if (!bytes)
            return out.notUnderstood(row.line);
        Point point{.bytes = *bytes, .reported = {.time = result.seconds, .mean = result.seconds}};
        if (result.bandwidth > 0)
            point.reported.bandwidth = result.bandwidth;
        point.columns = {{"iterations", {result.iterations}}, {"messages_per_second", {result.messagesPerSecond}}};
        if (result.percentileSeconds)
            point.columns[m_percentile] = {*result.percentileSeconds};
        Series series = seriesFor(names);
        series.transfers = result.transfers();
        m_sweeps.beginTable(row.line);
        m_sweeps.add(std::move(point));
        m_sweeps.endTable(std::move(series));
    }

    SizeSweeps m_sweeps;
    EchoedCommands m_commands{"ucx_perftest", [](std::string_view name) { return name == "ucx_perftest"; }};
    UcxBox m_box;
    long m_headerLine = 0;
    long m_results = 0; ///< Below that header.
    std::optional<SavedCsv> m_csv;
    bool m_overhead = false; ///< The times are headed so, and not "latency".
    bool m_nextIsOverhead = false;
    std::ptrdiff_t m_nameCells = 0;
    std::string m_percentile;
    std::vector<std::string> m_names; ///< The current test's, one from each batch file.
    std::optional<Pending> m_pending;
};

} // namespace

std::unique_ptr<Reader> ucxReader(Collector& collector)
{
    return std::make_unique<UcxReader>(collector);
}

} // namespace mpilens::formats
