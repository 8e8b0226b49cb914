// nccl-tests and rccl-tests. The curve is the out-of-place time and algbw; the rest are further columns.
#include "core/formats/readers/columns.h"
#include "core/formats/readers/othertools.h"
#include "core/formats/readers/reader.h"

#include <algorithm>
#include <cmath>

#include <fmt/ranges.h>

namespace mpilens::formats
{
namespace
{

class NcclReader : public Reader
{
public:
    using Reader::Reader;

    bool take(const Line& line) override
    {
        const auto text = line.text;
        if (isDigit(text.front()))
            return table && takeRow(line);
        if (!text.starts_with('#') || line.words.size() < 2)
            return false;
        if (holds(text, "algbw") && holds(text, "busbw") && holds(text, "time") && !holds(text, ","))
            return takeHeader(line);
        if (holds(text, "Collective test starting:")) {
            close();
            const auto program = after(text, ":");
            m_collective = program.substr(0, program.find("_perf"));
        } else if (line.words[1] == "nThread") {
            close();
            m_groups.clear();
        } else if (line.words[1] == "Rank" && holds(text, " Pid ")) {
            // With NCCL_TESTS_SPLIT, each group runs the collective by itself.
            ++m_groups[std::string(firstWord(after(text, " Group ")))];
        } else if (table && holds(text, "Avg bus bandwidth")) {
            close();
        } else {
            return table && holds(text, "(GB/s)");
        }
        return true;
    }

private:
    bool takeHeader(const Line& line)
    {
        const auto headings = line.words.subspan(line.words[0] == "#" ? 1 : 0);
        // The first releases headed the sizes "bytes", and printed milliseconds.
        const UnitScale timeScale = headings[0].ends_with("bytes") ? UnitScale{-3} : micro;
        m_columns.clear();
        m_leading = 0;
        int times = 0;
        for (const auto heading : headings) {
            const bool time = heading == "time" || heading == "cputime";
            times += time ? 1 : 0;
            const std::string name = (times > 1 ? "in_place_" : "") + columnName(heading);
            if (times == 0)
                ++m_leading;
            else if (time)
                m_columns.push_back(
                    {times == 1 ? PrintedColumn::Time : PrintedColumn::Further, timeScale, name + "_s"});
            else if (heading.ends_with("bw"))
                m_columns.push_back(
                    {name == "algbw" ? PrintedColumn::Bandwidth : PrintedColumn::Further, giga, name + "_Bps"});
            else if (heading.starts_with("i_") && !holds(heading, "%"))
                m_columns.push_back({PrintedColumn::Further, timeScale, name + "_s"});
            else if (heading != "timestamp")
                m_columns.push_back({PrintedColumn::Further, {}, name});
        }
        // The table is that of the first rank's group.
        const int ranks = m_groups.empty() ? 0 : m_groups.begin()->second;
        const std::string known = collectiveNamed(m_collective);
        Series series{.name = (m_collective.empty() ? "NCCL" : "NCCL " + m_collective) + ranksSuffix(ranks),
                      .benchmark = known.empty() ? m_collective : known,
                      .ranks = ranks,
                      .traits = {Span::PerCall, TimeStatistic::Mean, RankClock::MeanOverRanks}};

        series.traits.deviceMemory = true;
        if (m_groups.size() > 1) {
            series.settings["groups"] = std::to_string(m_groups.size());
            series.name += fmt::format(" in each of {} groups", m_groups.size());
        }
        if (holds(line.text, "cputime"))
            series.traits.span = Span::CpuTimePerCall;
        out.nameTool("nccl-tests");
        table = &out.start(std::move(series), line.number);
        m_collective.clear();
        m_kind.clear();
        return true;
    }

    bool takeRow(const Line& line)
    {
        auto cells = line.words;
        const auto isStamp = [](std::string_view cell) {
            return holds(cell, ":") || std::ranges::count(cell, '-') > 1;
        };
        while (!cells.empty() && isStamp(cells.back()))
            cells = cells.first(cells.size() - 1);
        // Old releases leave redop blank, so columns are counted from the right.
        if (cells.size() < m_columns.size() + 3 || cells.size() > m_columns.size() + m_leading)
            return false;
        const auto leading = cells.first(cells.size() - m_columns.size());
        const auto bytes = wholeNumber(leading[0]);
        auto row = readRow(m_columns, cells.last(m_columns.size()));
        if (!bytes || !row || !row->reported.time)
            return false;
        row->bytes = *bytes;
        // A row that lost its end is also short, but its values do not agree.
        const double implied = static_cast<double>(*bytes) / *row->reported.time;
        if (leading.size() != m_leading &&
            !(std::abs(implied - row->reported.bandwidth.value_or(0)) < 0.02 * implied + 1e7))
            return false;
        row->reported.mean = row->reported.time;
        for (const auto* check : {"wrong", "in_place_wrong"}) {
            if (const auto wrong = row->columns.find(check); wrong != row->columns.end() && wrong->second[0] > 0) {
                out.warn(
                    fmt::format("line {}: nccl-tests found wrong values, so the data arrived changed", line.number));
                row->notes["validation"] = "Fail";
            }
        }
        selectKind(leading.subspan(2), line.number);
        addRow(std::move(*row));
        return true;
    }

    /// One table can go through several types, operations and roots, each from the smallest size again.
    void selectKind(std::span<const std::string_view> cells, long line)
    {
        if (std::ranges::equal(cells, m_kind))
            return;
        const std::string kind = fmt::to_string(fmt::join(cells, " "));
        if (m_kind.empty()) {
            m_identity = table->series;
        } else {
            table = &out.start(m_identity, line);
            table->series.name += ", " + kind;
        }
        table->series.settings["type"] = kind;
        m_kind.assign(cells.begin(), cells.end());
    }

    std::string m_collective;
    std::map<std::string, int> m_groups; ///< How many ranks each has.
    std::size_t m_leading = 0;           ///< Headings before the first time.
    std::vector<PrintedColumn> m_columns;
    std::vector<std::string> m_kind;
    Series m_identity;
};

} // namespace

std::unique_ptr<Reader> ncclReader(Collector& collector)
{
    return std::make_unique<NcclReader>(collector);
}

} // namespace mpilens::formats
