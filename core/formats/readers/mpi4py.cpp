// "python -m mpi4py.bench": pingpong, whose times are one way and whose MB is 10^6 bytes, and ringtest.
#include "core/formats/readers/columns.h"
#include "core/formats/readers/reader.h"
#include "core/formats/readers/sizesweeps.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include <fmt/format.h>

namespace mpilens::formats
{
namespace
{

/// The times include Python's own work, so the setting `library` keeps them apart from those of a C program.
Series mpi4pySeries(std::string name, std::string benchmark, int ranks)
{
    return {.name = std::move(name),
            .benchmark = std::move(benchmark),
            .ranks = ranks,
            .settings = {{"library", "mpi4py"}},
            .traits = {Span::OneWay, TimeStatistic::Mean, RankClock::FirstRank}};
}

Series mpi4pyPingPong()
{
    return mpi4pySeries("mpi4py.bench pingpong", "pingpong", 2);
}

class Mpi4pyReader : public Reader
{
public:
    explicit Mpi4pyReader(Collector& collector) : Reader(collector), m_sweeps(collector) {}

    bool take(const Line& line) override
    {
        if (isDigit(line.text.front()))
            return m_sweeps.inTable() && takeRow(line);
        const auto words = line.words.subspan(line.words[0] == "#" ? 1 : 0);
        if (words.size() < 3)
            return false;
        if (words[0] == "Size" && words[1] == "[B]")
            return takeHeader(line);
        if (words[0] == "time" && words[1] == "for")
            return takeRing(words, line.number);
        if (line.text.ends_with("received message does not match!"))
            m_mismatch = true;
        if (words.size() != 3 || words[0] != "MPI" || words[1] != "PingPong" || words[2] != "Test")
            return false;
        close();
        m_titled = true;
        return true;
    }

    bool inTable() const override { return m_sweeps.inTable(); }

    void close() override
    {
        if (m_sweeps.inTable())
            m_sweeps.endTable(mpi4pyPingPong());
        m_titled = false;
    }

    void finish() override
    {
        if (m_mismatch)
            out.noteWrongData("The check of mpi4py's ringtest failed in a run that printed no result.");
    }

private:
    bool takeHeader(const Line& line)
    {
        const bool timed = holds(line.text, "Time Mean [s]") && holds(line.text, "StdDev [s]");
        if (timed && holds(line.text, "Tasks/s")) {
            close();
            out.nameTool("mpi4py.bench");
            out.refuse(fmt::format("line {}: this table of mpi4py.bench futures times batches of tasks, not messages, "
                                   "and is not read",
                                   line.number));
            return true;
        }
        // Without the times, the header alone could be that of any table.
        if (!holds(line.text, "Bandwidth [MB/s]") || !(timed || m_titled))
            return false;
        close();
        m_columns = {{PrintedColumn::Size}, {PrintedColumn::Bandwidth, mega}};
        if (timed)
            m_columns.insert(m_columns.end(), {{PrintedColumn::Time},
                                               {PrintedColumn::Further, {}, "stddev_s"},
                                               {PrintedColumn::Further, {}, "iterations"}});
        out.nameTool("mpi4py.bench");
        m_sweeps.beginTable(line.number);
        return true;
    }

    bool takeRow(const Line& line)
    {
        // A bar and a plus-minus sign stand between the numbers. A log in another encoding changes the sign.
        std::vector<std::string_view> cells;
        std::ranges::copy_if(line.words, std::back_inserter(cells),
                             [](std::string_view word) { return word == "nan" || std::ranges::any_of(word, isDigit); });
        auto row = line.words.size() <= cells.size() + 2 ? readRow(m_columns, cells) : std::nullopt;
        if (!row || (m_columns.size() == 2 && line.words.size() != 2))
            return false;
        row->reported.mean = row->reported.time;
        if (between.hasText())
            m_sweeps.splitBefore(row->bytes, mpi4pyPingPong(), line.number);
        m_sweeps.add(std::move(*row));
        return true;
    }

    /// "time for 1000 loops = 0.004 seconds (4 processes, 64 bytes)". In a loop, the message makes a hop for each rank.
    bool takeRing(std::span<const std::string_view> words, long line)
    {
        if (words.size() != 11 || words[3] != "loops" || words[6] != "seconds" || words[8] != "processes," ||
            words[10] != "bytes)")
            return false;
        close();
        out.nameTool("mpi4py.bench");
        const auto loops = wholeNumber(words[2]).value_or(0);
        const auto seconds = measured(words[5]);
        const int ranks = rankCount(words[7].substr(1));
        const auto bytes = wholeNumber(words[9]);
        if (loops == 0 || !seconds || ranks == 0 || !bytes) {
            out.notUnderstood(line);
            return true;
        }
        const double hop = *seconds / static_cast<double>(loops) / ranks;
        Point row{.bytes = *bytes, .reported = {.time = hop, .mean = hop}};
        row.columns["iterations"] = {static_cast<double>(loops)};
        if (std::exchange(m_mismatch, false)) {
            out.warn(fmt::format("line {}: ringtest's check failed, so the data was corrupted", line));
            row.notes["validation"] = "Fail";
        }
        m_sweeps.beginTable(line);
        m_sweeps.add(std::move(row));
        m_sweeps.endTable(mpi4pySeries("mpi4py.bench ringtest" + ranksSuffix(ranks), "ring", ranks));
        return true;
    }

    SizeSweeps m_sweeps;
    std::vector<PrintedColumn> m_columns;
    bool m_titled = false;
    bool m_mismatch = false; ///< Python's warning comes before the result that it concerns.
};

} // namespace

std::unique_ptr<Reader> mpi4pyReader(Collector& collector)
{
    return std::make_unique<Mpi4pyReader>(collector);
}

} // namespace mpilens::formats
