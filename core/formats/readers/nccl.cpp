// nccl-tests and rccl-tests. The curve is the out-of-place time and algbw; the rest are further columns.
#include "core/formats/readers/columns.h"
#include "core/formats/readers/othertools.h"
#include "core/formats/readers/reader.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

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
        if (table && holds(text, " NCCL ") && takeLogLine(line))
            return true;
        if (!m_pieces.empty() && (isDigit(text.front()) || text.starts_with("N/A")))
            return takePiece(text, line.number);
        if (isDigit(text.front()))
            return takeRow(line.words, line.number) || takePiece(text, line.number);
        const auto words = line.uncommented();
        if (holds(text, "algbw") && holds(text, "busbw") && holds(text, "time") &&
            text.find_first_of(",|") == text.npos && (words[0].ends_with("size") || words[0].ends_with("bytes")))
            return takeHeader(words, line.number);
        if (text.starts_with('#') && holds(text, "Collective test starting:")) {
            close();
            const auto program = after(text, ":");
            m_collective = program.substr(0, program.find("_perf"));
        } else if (words[0] == "nThread") {
            close();
            m_groups.clear();
        } else if (words[0] == "Rank" && holds(text, " Pid ")) {
            // With NCCL_TESTS_SPLIT, each group runs the collective by itself.
            m_groups[std::string(firstWord(after(text, " Group ")))].emplace(firstWord(after(text, "Rank")));
            m_hosts.emplace(firstWord(after(text, " on ")));
        } else if (table && holds(text, "Avg bus bandwidth")) {
            // Rows that were picked out of several runs make one curve.
            if (m_headed)
                close();
        } else {
            return table && holds(text, "(GB/s)") && words[0].starts_with('(');
        }
        return true;
    }

    void close() override
    {
        dropPieces();
        table = nullptr;
    }

private:
    bool readsExcerpts() const override { return true; }

    /// With NCCL_DEBUG, lines such as "host:41:41 [0] NCCL INFO ..." follow each of the three pieces that a row is
    /// printed in, with nothing between the last cell and the host's name.
    bool takeLogLine(const Line& line)
    {
        const auto tag = std::ranges::find_if(line.words, [](std::string_view word) {
            return std::ranges::count(word, ':') >= 2 && isDigit(word.back());
        });
        if (tag == line.words.end())
            return false;
        const auto glued = tag->substr(0, tag->find(':'));
        std::size_t cellLength = 0;
        if (tag == line.words.begin()) {
            m_hosts.emplace(glued);
        } else {
            while (cellLength < glued.size() && !m_hosts.contains(glued.substr(cellLength)))
                ++cellLength;
            if (cellLength == glued.size())
                cellLength =
                    glued.starts_with("N/A") ? 3 : std::min(glued.find_first_not_of("-0123456789"), cellLength);
            takePiece({line.text.begin(), tag->begin() + cellLength}, line.number);
        }
        out.log({tag->begin() + cellLength, line.text.end()});
        return true;
    }

    bool takePiece(std::string_view piece, long line)
    {
        std::vector<std::string_view> cells;
        splitWords(piece, cells);
        // Only the first piece begins with two whole numbers, the size and the count.
        const bool first = cells.size() > 2 && wholeNumber(cells[0]) && wholeNumber(cells[1]);
        if (!table || (!first && m_pieces.empty()))
            return false;
        if (first) {
            dropPieces();
            m_piecesLine = line;
        }
        m_pieces.append(piece).push_back(' ');
        const std::string row = m_pieces;
        splitWords(row, cells);
        if (takeRow(cells, m_piecesLine))
            m_pieces.clear();
        else if (cells.size() >= m_columns.size() + m_leading)
            dropPieces();
        return true;
    }

    /// A row that has only the first of its two measurements still gives a point.
    void dropPieces()
    {
        const std::string row = std::exchange(m_pieces, {});
        std::vector<std::string_view> cells;
        splitWords(row, cells);
        const bool half = cells.size() == m_leading + m_columns.size() / 2;
        cells.resize(half ? m_leading + m_columns.size() : 0, "N/A");
        if (!row.empty() && !(half && takeRow(cells, m_piecesLine)))
            out.notUnderstood(m_piecesLine);
    }

    /// Rows that were pasted without their header are known by their layout, and by algbw being size / time.
    bool takeHeaderFor(std::span<const std::string_view> cells, long line)
    {
        constexpr std::size_t measurements = 8;
        if (cells.size() < measurements + 3 || cells.size() > measurements + 5 || isDigit(cells[2][0]) ||
            !wholeNumber(cells[1]))
            return false;
        const auto values = cells.last(measurements);
        const auto agrees = [&](std::size_t time) {
            const double rate = measured(cells[0]).value_or(NAN) / measured(values[time], micro).value_or(NAN);
            return std::abs(rate - measured(values[time + 1], giga).value_or(NAN)) < 0.02 * rate + 1e7;
        };
        if (!agrees(0) || !agrees(4))
            return false;
        std::vector<std::string_view> headings(cells.size() - measurements, "size");
        for (int half = 0; half < 2; ++half)
            headings.insert(headings.end(), {"time", "algbw", "busbw", holds(values[3], "e") ? "error" : "#wrong"});
        takeHeader(headings, line);
        m_headed = false;
        return true;
    }

    bool takeHeader(std::span<const std::string_view> headings, long line)
    {
        close();
        m_headed = true;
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
        const int ranks = m_groups.empty() ? 0 : static_cast<int>(m_groups.begin()->second.size());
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
        if (std::ranges::count(headings, "cputime") > 0)
            series.traits.span = Span::CpuTimePerCall;
        out.nameTool("nccl-tests");
        table = &out.start(std::move(series), line);
        m_collective.clear();
        m_kind.clear();
        return true;
    }

    bool takeRow(std::span<const std::string_view> cells, long line)
    {
        if (!table && !takeHeaderFor(cells, line))
            return false;
        const auto isStamp = [](std::string_view cell) {
            return holds(cell, ":") || std::ranges::count(cell, '-') > 1;
        };
        while (!cells.empty() && isStamp(cells.back()))
            cells = cells.first(cells.size() - 1);
        // Old releases leave redop blank, so columns are counted from the right.
        if (cells.size() < m_columns.size() + std::clamp<std::size_t>(m_leading, 2, 3) ||
            cells.size() > m_columns.size() + m_leading)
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
                out.warn(fmt::format("line {}: nccl-tests found wrong values, so the data was corrupted", line));
                row->notes["validation"] = "Fail";
            }
        }
        selectKind(leading.subspan(2), line);
        // With --run_cycles, the sizes start again in one table, and are repeats.
        if ((between.hasText() || between.endsExcerpt() || !m_headed) && beginsExcerpt(*bytes))
            table = m_headed ? &startExcerpt(*table, line) : &out.start(identityOf(table->series), line);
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
    std::map<std::string, std::set<std::string>> m_groups; ///< The ranks of each.
    std::set<std::string, std::less<>> m_hosts;
    bool m_headed = false;
    std::string m_pieces; ///< Of a row that log lines have split.
    long m_piecesLine = 0;
    std::size_t m_leading = 0; ///< Headings before the first time.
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
