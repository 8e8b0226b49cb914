// IOR's text output. The size is the transfer size, and the time is a whole phase, so size / time means nothing.
#include "core/formats/readers/ior.h"

#include "core/base/text.h"
#include "core/formats/readers/columns.h"
#include "core/formats/readers/reader.h"

#include <algorithm>
#include <cmath>
#include <fmt/format.h>

namespace mpilens::formats
{
namespace
{

PrintedColumn iorColumn(std::string_view heading)
{
    constexpr UnitScale kibi{0, 1024};
    const std::string name = columnName(heading.substr(0, heading.find('(')));
    if (name == "bw")
        return {PrintedColumn::Bandwidth, mebi};
    if (name == "total")
        return {PrintedColumn::Time};
    if (heading.ends_with("(KiB)"))
        return {PrintedColumn::Further, kibi, name + "_bytes"};
    if (name == "iter")
        return {PrintedColumn::Further, {}, "iteration"};
    return {PrintedColumn::Further, {}, heading.ends_with("(s)") ? name + "_s" : name};
}

class IorReader : public Reader
{
public:
    explicit IorReader(Collector& collector) : Reader(collector), m_curves(collector) {}

    bool take(const Line& line) override
    {
        const auto first = line.words[0];
        if (first.starts_with("IOR-") && holds(line.text, "MPI Coordinated Test")) {
            close();
            m_open = true;
            m_bannered = true;
            m_iterations = 0;
            const auto version = first.substr(std::size("IOR"));
            out.nameTool(fmt::format("IOR {}", version.substr(0, version.find(':'))));
            return true;
        }
        if (line.words.size() > 4 && first == "access" && line.words[1] == "bw(MiB/s)")
            return takeHeader(line);
        if (line.words.size() > 4 && first == "Operation" && line.words[1] == "Max(MiB)") {
            m_columns.clear();
            m_summary.assign(line.words.begin(), line.words.end());
            return opened();
        }
        if (!m_open)
            return false;
        if ((first == "write" || first == "read") && line.words.size() > 1 && isDigit(line.words[1][0])) {
            if (!(m_columns.empty() ? takeSummaryRow(line) : takeIteration(line)))
                out.notUnderstood(line.number);
            return true;
        }
        return first == "remove" || takeOption(line.text);
    }

    bool inTable() const override { return !m_columns.empty(); }

    void close() override
    {
        m_open = false;
        m_test = {};
        m_transfer.reset();
        m_columns.clear();
        m_summary.clear();
    }

private:
    bool opened()
    {
        if (!m_bannered)
            out.nameTool("IOR");
        m_curves.startTest();
        m_open = true;
        return true;
    }

    bool takeHeader(const Line& line)
    {
        m_columns.clear();
        for (const auto heading : line.words.subspan(1))
            m_columns.push_back(iorColumn(heading));
        return opened();
    }

    bool takeOption(std::string_view text)
    {
        const auto mark = text.find_first_of(":=");
        if (mark == std::string_view::npos)
            return false;
        const auto key = trimmed(text.substr(0, mark));
        const auto value = trimmed(text.substr(mark + 1));
        if (key == "api")
            m_test.api = firstWord(value);
        else if (key == "access")
            m_test.access = firstWord(value);
        else if (key == "tasks" || key == "clients")
            m_test.tasks = rankCount(firstWord(value));
        else if (key == "xfersize")
            m_transfer = holds(value, ".") ? std::nullopt : parseBytes(value);
        else
            return false;
        return true;
    }

    bool takeIteration(const Line& line)
    {
        auto row = readRow(m_columns, line.words.subspan(1));
        if (!row)
            return false;
        const auto transfer = row->columns.extract("xfer_bytes");
        if (!transfer || transfer.mapped()[0] < 0 || transfer.mapped()[0] > 0x1p53)
            return false;
        // The row's size is rounded, to 0.01 KiB or to 1 KiB. The options have the exact one.
        const double shown = transfer.mapped()[0];
        const bool exact = m_transfer && std::abs(static_cast<double>(*m_transfer) - shown) <= 6 + 0.001 * shown;
        row->bytes = exact ? *m_transfer : std::llround(shown);
        m_curves.add(m_test, std::string(line.words[0]), std::move(*row), line.number);
        ++m_iterations;
        return true;
    }

    /// The summary repeats the iterations, so it counts only where they are missing.
    bool takeSummaryRow(const Line& line)
    {
        if (m_iterations > 0)
            return true;
        if (line.words.size() != m_summary.size())
            return false;
        const auto cell = [&](const char* heading) {
            const auto found = std::ranges::find(m_summary, heading);
            return found == m_summary.end() ? "" : line.words[found - m_summary.begin()];
        };
        const auto bytes = wholeNumber(cell("xsize"));
        const auto time = measured(cell("Mean(s)"));
        const auto bandwidth = measured(cell("Mean(MiB)"), mebi);
        if (!bytes || !bandwidth)
            return false;
        const IorTest test{std::string(cell("API")), cell("fPP") == "1" ? "file-per-process" : "single-shared-file",
                           rankCount(cell("#Tasks"))};
        m_curves.startTest();
        m_curves.add(test, std::string(line.words[0]), {*bytes, {}, {.time = time, .bandwidth = bandwidth}},
                     line.number);
        return true;
    }

    IorCurves m_curves;
    bool m_open = false;
    bool m_bannered = false;
    long m_iterations = 0;
    IorTest m_test;
    std::optional<Bytes> m_transfer;
    std::vector<PrintedColumn> m_columns;
    std::vector<std::string> m_summary;
};

} // namespace

void IorCurves::add(const IorTest& test, const std::string& operation, Point row, long line)
{
    std::vector<std::string> parts = {"IOR " + operation, test.api, test.access};
    std::erase(parts, "");
    const std::string name = joined(parts, ", ") + ranksSuffix(test.tasks);
    SeriesBuilder*& builder = m_current[name];
    if (!builder) {
        SeriesBuilder*& latest = m_latest[name];
        if (!latest || latest->has(row.bytes))
            latest =
                &m_collector.start({.name = name,
                                    .benchmark = "io",
                                    .ranks = test.tasks,
                                    .settings = {{"operation", operation}, {"api", test.api}, {"access", test.access}},
                                    .traits = {Span::PerPhase, TimeStatistic::Unknown, RankClock::SlowestRank},
                                    .transfers = 0},
                                   line);
        builder = latest;
    }
    builder->add(std::move(row));
    m_collector.countRows();
}

std::unique_ptr<Reader> iorReader(Collector& collector)
{
    return std::make_unique<IorReader>(collector);
}

} // namespace mpilens::formats
