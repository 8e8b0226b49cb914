// fabtests and fi_pingpong, which use libfabric and no MPI. A transfer is one message, so a ping-pong's usec/xfer is
// one way. MB is 10^6 bytes. Sizes and counts are cut down to a few digits, as in "1.5k": binary sizes, decimal counts.
#include "core/base/text.h"
#include "core/formats/readers/echoedcommands.h"
#include "core/formats/readers/reader.h"
#include "core/formats/readers/sizesweeps.h"
#include "core/result/validation.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>

namespace mpilens::formats
{
namespace
{

bool isFabtestsProgram(std::string_view name)
{
    return name.starts_with("fi_") && name.find_first_of("(:.,") == name.npos &&
           (holds(name, "pingpong") || holds(name, "_bw"));
}

/// The least and the greatest whole number that are printed alike.
struct Abbreviated {
    double least = 0;
    double most = 0;
};

std::optional<Abbreviated> abbreviatedNumber(std::string_view text, bool isSize)
{
    const auto power = text.empty() ? text.npos : std::string_view(isSize ? "kmg" : "kmb").find(text.back());
    const bool exact = power == text.npos;
    const double unit = exact ? 1 : std::pow(isSize ? 1024.0 : 1000.0, static_cast<double>(power + 1));
    const auto value = measured(exact ? text : text.substr(0, text.size() - 1));
    if (!value || *value * unit > static_cast<double>(maxPointBytes))
        return std::nullopt;
    const double step = isSize && !exact && *value < 10 ? 0.1 : 1;
    return Abbreviated{std::ceil(*value * unit), std::ceil((*value + step) * unit) - 1};
}

struct FabtestsRow {
    Abbreviated size;
    Abbreviated iterations;
    Abbreviated total;
    double seconds = 0;
    double bandwidth = 0;
};

/// What the totals of a table's rows say of the transfers in one iteration: two in a ping-pong, and one in a stream.
struct TransferCount {
    bool mayBeOne = true;
    bool mayBeTwo = true;
    bool twoIfExact = true; ///< If the counts of iterations are the round numbers that they seem to be.

    void add(const FabtestsRow& row)
    {
        const auto fits = [&](double transfers, double mostIterations) {
            return transfers * row.size.least * row.iterations.least <= row.total.most &&
                   transfers * row.size.most * mostIterations >= row.total.least;
        };
        mayBeOne &= fits(1, row.iterations.most);
        mayBeTwo &= fits(2, row.iterations.most);
        twoIfExact &= fits(2, row.iterations.least) && (row.size.most == 0 || !fits(1, row.iterations.least));
    }

    bool isTwo() const { return mayBeTwo && (!mayBeOne || twoIfExact); }
};

class FabtestsReader : public Reader
{
public:
    explicit FabtestsReader(Collector& collector) : Reader(collector), m_sweeps(collector) {}

    bool take(const Line& line) override
    {
        if (isDigit(line.text.front()))
            return m_sweeps.inTable() && takeRow(line);
        if (line.words.size() > 5 && (line.words[0] == "bytes" || line.words[1] == "bytes") &&
            holds(line.text, "usec/xfer"))
            return takeHeader(line);
        if (line.text.starts_with("- { xfer_size:"))
            return takeYamlRow(line);
        if (line.text.starts_with("Data check error (") && holds(line.text, "buffer size"))
            return takeFailedCheck(line, firstWord(after(line.text, "buffer size")));
        if (line.text.starts_with("Error at iteration=") && holds(line.text, " byte="))
            return takeFailedCheck(line, firstWord(after(line.text, " size=")));
        if (m_commands.see(line) && !m_sweeps.rows().empty())
            close();
        return m_sweeps.inTable() && m_named && takeRow(line);
    }

    bool inTable() const override { return m_sweeps.inTable(); }

    void close() override
    {
        if (m_sweeps.inTable())
            m_sweeps.endTable(seriesOfTable());
        m_transfers = {};
        m_test.clear();
        m_cells = 0;
        m_named = false;
        m_acknowledged = false;
    }

private:
    void beginTable(long line)
    {
        close();
        m_commands.beginTable();
        m_program = m_commands.program();
        m_settings = {{"library", "libfabric"}};
        for (const auto& [option, name] : {std::pair{"-p", "provider"}, {"-D", "device"}})
            if (const std::string value = m_commands.option(option); !value.empty())
                m_settings[name] = replaced(value, "\"", "");
        if (holds(m_program, "_rma_"))
            m_settings["mode"] = m_commands.option("-o") == "read" ? "get" : "put";
        out.nameTool("fabtests");
        m_sweeps.beginTable(line);
    }

    Series seriesOfTable() const
    {
        const bool pingPong =
            m_acknowledged || (m_program.empty() ? m_transfers.isTwo() : holds(m_program, "pingpong"));
        std::string test = m_acknowledged ? "fi_pingpong" : m_program;
        if (test.empty())
            test = pingPong ? "ping-pong" : "bandwidth";
        Series series{
            .name = "fabtests " + (m_test.empty() ? test : m_test),
            .benchmark = pingPong ? "pingpong" : "stream",
            .ranks = 2,
            .settings = m_settings,
            .traits = {pingPong ? Span::OneWay : Span::PerMessage, TimeStatistic::Mean, RankClock::FirstRank}};
        if (!m_test.empty())
            series.settings["variant"] = m_test;
        // fi_rdm_atomic waits for each operation, and names it as in FI_INT8_FI_SUM_base_lat.
        if (m_test.starts_with("FI_")) {
            series.benchmark = "rdma_atomic";
            series.traits.span = Span::PerCall;
            series.traits.oneSided = true;
        }
        return series;
    }

    bool takeHeader(const Line& line)
    {
        const auto has = [&](const char* heading) { return std::ranges::count(line.words, heading) > 0; };
        const bool acknowledged = has("#ack") || has("ack");
        if (!has("total") || !(has("MB/sec") || has("Gb/sec")) || !(has("iters") || acknowledged) || has("xfers"))
            return false;
        beginTable(line.number);
        m_named = line.words[0] == "name";
        m_acknowledged = acknowledged;
        m_cells = line.words.size() - (line.words[0] == "bytes" ? 0 : 1);
        m_bandwidthScale = has("Gb/sec") ? UnitScale{9, 0.125} : mega;
        return true;
    }

    bool takeRow(const Line& line)
    {
        // The size, the iterations, perhaps the replies, the total, the elapsed time, the bandwidth, and the time.
        const std::size_t total = m_acknowledged ? 3 : 2;
        if (m_cells < total + 4 || line.words.size() != m_cells + (m_named ? 1 : 0))
            return false;
        const auto cells = line.words.last(m_cells);
        const auto size = abbreviatedNumber(cells[0], true);
        const auto iterations = abbreviatedNumber(cells[1], false);
        const auto bytes = abbreviatedNumber(cells[total], true);
        const auto bandwidth = measured(cells[total + 2], m_bandwidthScale);
        const auto seconds = measured(cells[total + 3], micro);
        if (!size || !iterations || !bytes || !bandwidth || !seconds || !cells[total + 1].ends_with('s'))
            return false;
        if (m_acknowledged && (cells[2].starts_with('+') || cells[2].starts_with('-')))
            out.warn(fmt::format("line {}: fi_pingpong did not get one reply for each message", line.number));
        if (m_named)
            selectTest(line.words[0], line.number);
        else if (between.hasText())
            m_sweeps.splitBefore(std::llround(size->least), seriesOfTable(), line.number);
        addTransfer({*size, *iterations, *bytes, *seconds, *bandwidth});
        return true;
    }

    /// With -m, each row is a mapping in YAML, and its numbers are exact.
    bool takeYamlRow(const Line& line)
    {
        const auto cell = [&](const char* key) { return firstWord(after(line.text, key)); };
        const auto size = abbreviatedNumber(cell("xfer_size:"), true);
        const auto iterations = abbreviatedNumber(cell("iterations:"), false);
        const auto bytes = abbreviatedNumber(cell("total:"), true);
        const auto seconds = measured(cell("usec/xfer:"), micro);
        const auto bandwidth = measured(cell("MB/sec:"), mega);
        if (!m_sweeps.inTable() || m_cells > 0)
            beginTable(line.number);
        m_bandwidthScale = mega;
        if (size && iterations && bytes && seconds && bandwidth && line.text.ends_with('}'))
            addTransfer({*size, *iterations, *bytes, *seconds, *bandwidth});
        else
            out.notUnderstood(line.number);
        return true;
    }

    /// One table can hold several tests. A name such as "4k_lat" begins with the size.
    void selectTest(std::string_view name, long line)
    {
        const std::string test(isDigit(name.front()) && holds(name, "_") ? after(name, "_") : name);
        if (test != m_test && !m_sweeps.rows().empty()) {
            m_sweeps.endTable(seriesOfTable());
            m_sweeps.beginTable(line);
            m_transfers = {};
        }
        m_test = test;
    }

    /// A size such as 1500 is printed as 1.4k. The time and the bandwidth, which have two decimals, narrow it down.
    Bytes sizeOf(const FabtestsRow& row)
    {
        const double slack = 0.005 * m_bandwidthScale.value() * row.seconds + 0.005 * micro.value() * row.bandwidth;
        const double implied = row.seconds * row.bandwidth;
        const bool round = std::fmod(row.size.least, 512) == 0;
        if (row.size.least == row.size.most || (round && implied - slack <= 1.001 * row.size.least))
            return std::llround(row.size.least);
        out.warn("fabtests prints sizes to two or three digits, so those that are not round were estimated from the "
                 "time and the bandwidth");
        return std::llround(std::clamp(implied, row.size.least, std::max(row.size.least, row.size.most)));
    }

    void addTransfer(const FabtestsRow& row)
    {
        m_transfers.add(row);
        m_commands.markUsed();
        Point point{.bytes = sizeOf(row), .reported = {.time = row.seconds, .mean = row.seconds}};
        // A bandwidth that was rounded to 0.00 is worked out from the time instead.
        if (row.bandwidth > 0)
            point.reported.bandwidth = row.bandwidth;
        m_sweeps.add(std::move(point));
    }

    /// The test ends at the size that failed, and prints no row for it.
    bool takeFailedCheck(const Line& line, std::string_view size)
    {
        const auto bytes = wholeNumber(size);
        if (!bytes)
            return false;
        if (!m_sweeps.inTable())
            beginTable(line.number);
        out.warn(fmt::format("line {}: fabtests' data check failed, so the data was corrupted", line.number));
        m_sweeps.add({.bytes = *bytes, .notes = {{"validation", "Fail"}}});
        return true;
    }

    SizeSweeps m_sweeps;
    EchoedCommands m_commands{"fi_", isFabtestsProgram};
    std::string m_program;
    std::map<std::string, std::string> m_settings;
    std::string m_test;
    TransferCount m_transfers;
    std::size_t m_cells = 0; ///< In a row, without its name; 0 for a table that has no header.
    bool m_named = false;
    bool m_acknowledged = false; ///< Only fi_pingpong counts the replies.
    UnitScale m_bandwidthScale = mega;
};

} // namespace

std::unique_ptr<Reader> fabtestsReader(Collector& collector)
{
    return std::make_unique<FabtestsReader>(collector);
}

} // namespace mpilens::formats
