// OSU Micro-Benchmarks 3 to 7. Times are µs, and MB is 10^6 bytes.
#include "core/base/text.h"
#include "core/formats/readers/columns.h"
#include "core/formats/readers/othertools.h"
#include "core/formats/readers/reader.h"
#include "core/formats/shape.h"

#include <algorithm>
#include <fmt/format.h>
#include <utility>

namespace mpilens::formats
{
namespace
{

/// A heading ends with its unit or is a word that has none; the spaces between headings cannot be relied on.
std::vector<std::string> osuHeadings(const Line& line)
{
    std::vector<std::string> headings;
    std::string heading;
    for (auto word : line.words) {
        if (word.starts_with('#'))
            word.remove_prefix(1);
        const std::string lower = lowerCase(word);
        heading += heading.empty() ? "" : " ";
        heading += lower;
        if (lower.ends_with(')') || lower.ends_with("/s") || lower == "size" || lower == "iterations" ||
            lower == "validation")
            headings.push_back(std::exchange(heading, {}));
    }
    if (!heading.empty())
        headings.push_back(heading);
    return headings;
}

PrintedColumn osuColumn(const std::string& heading)
{
    const std::string name = columnName(heading.substr(0, heading.find('(')));
    if (name == "size")
        return {PrintedColumn::Size};
    if (name == "validation")
        return {PrintedColumn::Note, {}, name};
    if (holds(heading, "(us)")) {
        if (name == "latency" || name == "avg_latency" || name == "pure_comm")
            return {PrintedColumn::Time, micro};
        if (name == "min_latency" || name == "min_comm")
            return {PrintedColumn::Minimum, micro};
        if (name == "max_latency" || name == "max_comm")
            return {PrintedColumn::Maximum, micro};
        return {PrintedColumn::Further, micro, name + "_s"};
    }
    if (holds(heading, "mb/s"))
        return {holds(name, "tail") ? PrintedColumn::Further : PrintedColumn::Bandwidth, mega, name + "_Bps"};
    if (name == "messages_s")
        return {PrintedColumn::Further, {}, "messages_per_second"};
    return {PrintedColumn::Further, {}, holds(heading, "%") ? name + "_percent" : name};
}

/// From the title between "OSU" and "Test".
Series osuSeries(const std::string& title, int pairs)
{
    Series series{.name = "OSU " + title};
    std::string lower = lowerCase(title);
    for (const std::string library : {"nccl", "rccl"}) {
        if (lower.starts_with(library + '-') || lower.starts_with(library + ' ')) {
            series.settings["library"] = library;
            lower.erase(0, library.size() + 1);
        }
    }
    for (const std::string device : {"cuda", "rocm", "openacc", "sycl"}) {
        if (lower.starts_with(device + ' ')) {
            series.settings["device"] = device;
            lower.erase(0, device.size() + 1);
        }
    }
    const std::string operation =
        columnName(lower.substr(0, std::min(lower.find(" personal"), lower.find(" latency"))));
    const bool rated = holds(lower, "bandwidth");
    const bool both = holds(lower, "bi-dir") || holds(lower, "bidir");
    const bool oneSided =
        holds(lower, "mpi_") || holds(lower, "one sided") || holds(lower, "put") || holds(lower, "get");
    if (rated) {
        series.benchmark = both ? "bistream" : "stream";
        series.ranks = 2 * std::max(pairs, 1);
        series.transfers = both ? 2 : std::max(pairs, 1);
        series.traits = {Span::PerMessage, TimeStatistic::Mean, RankClock::FirstRank};
        if (oneSided)
            series.settings["mode"] = holds(lower, "get") ? "get" : "put";
    } else if (oneSided) {
        series.benchmark = operation;
        series.ranks = 2;
        series.traits = {Span::PerCall, TimeStatistic::Mean, RankClock::FirstRank};
    } else if (lower.starts_with("latency") || lower.starts_with("multi")) {
        const bool manyPairs = operation == "multi";
        series.benchmark = "pingpong";
        series.ranks = manyPairs ? 0 : 2;
        series.traits = {Span::OneWay, TimeStatistic::Mean,
                         manyPairs ? RankClock::MeanOverRanks : RankClock::FirstRank};
        if (lower != "latency")
            series.settings["variant"] = lower;
    } else {
        const bool nonBlocking = operation.starts_with("non_blocking_");
        const std::string plain = operation.substr(nonBlocking ? std::size("non_blocking") : 0);
        const std::string known = collectiveNamed(plain);
        series.benchmark = nonBlocking ? "i" : "";
        series.benchmark += known.empty() ? plain : known;
        series.traits = {Span::PerCall, TimeStatistic::Mean, RankClock::MeanOverRanks};
        series.transfers = 0;
    }
    return series;
}

class OsuReader : public Reader
{
public:
    using Reader::Reader;

    bool take(const Line& line) override
    {
        if (isDigit(line.text.front()))
            return !m_title.empty() && takeRow(line);
        // Without its "#", a title must be more than a sentence that begins with OSU.
        if (const auto words = line.uncommented(); words.size() > 1 && (words[0] == "OSU" || words[0] == "#OSU") &&
                                                   (line.words[0] == "#" || holds(line.text, " Test")))
            return takeTitle(words.subspan(1));
        if (takeLineAboveTitle(line.text))
            return true;
        if (m_title.empty())
            return false;
        if (lowerCase(line.words[0]) == "nprocs:")
            return takeStartUp(line);
        const std::string lower = lowerCase(line.text);
        const auto start =
            trimmed(std::string_view(lower).substr(std::min(lower.find_first_not_of('#'), lower.size())));
        const bool headed = start.starts_with("size") || start.starts_with("avg latency") ||
                            start.starts_with("latency") || start.starts_with("overall") || start.starts_with("bandw");
        if (headed && (holds(lower, "(us)") || holds(lower, "mb/s")) && lower.find_first_of("=,:;|") == lower.npos)
            return takeHeader(line);
        return (line.text.starts_with('#') || !table || table->series.points.empty()) && takeSetting(line.text);
    }

    bool inTable() const override { return !m_title.empty(); }

    void close() override
    {
        endExcerpt();
        m_title.clear();
        table = nullptr;
    }

private:
    bool readsExcerpts() const override { return true; }

    bool takeTitle(std::span<const std::string_view> title)
    {
        close();
        std::vector<std::string> words;
        std::string tool = "OSU";
        for (auto word : title) {
            if (word.size() > 1 && word[0] == 'v' && isDigit(word[1]))
                tool = fmt::format("OSU {}", word.substr(1));
            else if (word != "MPI" && word != "Test")
                words.emplace_back(word.substr(word.starts_with("MPI-") ? 4 : 0));
        }
        m_title = joined(words, " ");
        m_settings = std::exchange(m_settingsAboveTitle, {});
        m_pairs = 0;
        out.nameTool(tool);
        return true;
    }

    bool takeLineAboveTitle(std::string_view text)
    {
        if (text.starts_with("# Number of Sender threads:")) {
            m_settingsAboveTitle["threads"] = firstWord(after(text, ":"));
        } else if (text.starts_with("# Number of Receiver threads:")) {
            if (std::string& threads = m_settingsAboveTitle["threads"]; threads != firstWord(after(text, ":")))
                threads += fmt::format(" to {}", firstWord(after(text, ":")));
        } else if (text.starts_with("Dimensions size =")) {
            // In more than one dimension, OSU's neighbourhood has the diagonals too.
            const auto axes = split(trimmed(after(text, "=")), ' ').size();
            m_settingsAboveTitle["dimensions"] = axes == 1 ? "1" : fmt::format("{} and diagonals", axes);
        } else {
            return text.starts_with("Time took to create topology graph");
        }
        return true;
    }

    /// "nprocs: 2, min: 219 ms, max: 220 ms, avg: 219 ms". The time is the slowest rank's, as the engine's is.
    bool takeStartUp(const Line& line)
    {
        constexpr UnitScale milli{-3};
        constexpr std::size_t wordCount = 11;
        const auto& words = line.words;
        if (lowerCase(m_title) != "init" || words.size() != wordCount || lowerCase(words[5]) != "max:" ||
            lowerCase(words.back()) != "ms")
            return false;
        const std::array<PrintedColumn, 3> columns = {{{PrintedColumn::Further, milli, "rank_min_s"},
                                                       {PrintedColumn::Time, milli},
                                                       {PrintedColumn::Further, milli, "rank_mean_s"}}};
        auto row = readRow(columns, std::array{words[3], words[6], words[9]});
        if (!row)
            return false;
        const int ranks = rankCount(words[1].substr(0, words[1].find_first_not_of("0123456789")));
        table = &out.start({.name = "OSU Init" + ranksSuffix(ranks),
                            .benchmark = "init",
                            .ranks = ranks,
                            .traits = {Span::PerCall, TimeStatistic::Unknown, RankClock::SlowestRank, SizeKind::None},
                            .transfers = 0},
                           line.number);
        addRow(std::move(*row));
        close();
        return true;
    }

    bool takeSetting(std::string_view text)
    {
        if (holds(text, "[ pairs:")) {
            m_pairs = std::min(rankCount(firstWord(after(text, "pairs:"))), 1 << 28);
            m_settings["window"] = firstWord(after(text, "window size:"));
        } else if (const auto type = after(text, "Datatype:"); !type.empty()) {
            m_settings["datatype"] = type.substr(0, type.find('.'));
        } else if (holds(text, "Synchronization:")) {
            m_settings["synchronization"] = after(text, ":");
        } else if (holds(text, "Window creation:")) {
            m_settings["window creation"] = after(text, ":");
        } else if (holds(text, "Send Buffer on")) {
            m_settings["memory"] = lowerCase(fmt::format("{} to {}", firstWord(after(text, "Send Buffer on")),
                                                         firstWord(after(text, "Receive Buffer on"))));
        } else {
            return false;
        }
        return true;
    }

    bool takeHeader(const Line& line)
    {
        endExcerpt();
        m_columns.clear();
        for (const auto& heading : osuHeadings(line))
            m_columns.push_back(osuColumn(heading));
        // A table that someone put together, or one of another benchmark than the title's, is a hand-made one.
        const auto times = std::ranges::count(m_columns, PrintedColumn::Time, &PrintedColumn::kind);
        const auto rates = std::ranges::count(m_columns, PrintedColumn::Bandwidth, &PrintedColumn::kind);
        const std::string title = lowerCase(m_title);
        if (times > 1 || rates > 1 || (holds(title, "bandwidth") ? rates : times) == 0) {
            close();
            return false;
        }
        startTable(line.number);
        return true;
    }

    void startTable(long line)
    {
        Series series = osuSeries(m_title, m_pairs);
        series.traits.size = sizeKindIf(m_columns.front().kind == PrintedColumn::Size);
        series.settings.insert(m_settings.begin(), m_settings.end());
        if (series.transfers > 0)
            series.transfers *= std::max(rankCount(series.setting("threads")), 1);
        if (const auto type = m_settings.find("datatype"); type != m_settings.end() && type->second != "MPI_CHAR")
            series.name += ", " + type->second;
        table = &out.start(std::move(series), line);
    }

    bool takeRow(const Line& line)
    {
        if (!table)
            return takeRowUnderTitle(line);
        const Series& series = table->series;
        // Some builds of 7.3 print the columns of --full under the short header.
        const auto time = std::ranges::find(m_columns, PrintedColumn::Time, &PrintedColumn::kind);
        if (series.points.empty() && line.words.size() == m_columns.size() + 3 && time != m_columns.end() &&
            series.transfers == 0 && m_columns.size() <= 3)
            m_columns.insert(time + 1, {{PrintedColumn::Minimum, micro},
                                        {PrintedColumn::Maximum, micro},
                                        {PrintedColumn::Further, {}, "iterations"}});
        auto row = readRow(m_columns, line.words);
        if (!row)
            return false;
        const bool rises = series.points.empty() || row->bytes > series.points.back().bytes;
        // One or two rows amid a table are some other program's.
        if (!m_excerpt.empty() && (between.endsExcerpt() || row->bytes <= m_excerpt.back().first.bytes ||
                                   (rises && !m_excerptIsApart && m_excerpt.size() < fewestExcerptRows)))
            endExcerpt();
        if (m_excerpt.empty() && !beginsExcerpt(row->bytes)) {
            if (rises)
                add(std::move(*row), line.number);
            return rises;
        }
        if (m_excerpt.empty())
            m_excerptIsApart = between.endsExcerpt();
        m_excerpt.emplace_back(std::move(*row), line.number);
        return true;
    }

    /// The header was left out of a paste.
    bool takeRowUnderTitle(const Line& line)
    {
        const bool rated = holds(lowerCase(m_title), "bandwidth");
        m_columns = {{PrintedColumn::Size},
                     {rated ? PrintedColumn::Bandwidth : PrintedColumn::Time, rated ? mega : micro}};
        auto row = readRow(m_columns, line.words);
        if (row && !m_excerpt.empty() && (between.endsExcerpt() || row->bytes <= m_excerpt.back().first.bytes))
            endExcerpt();
        if (row)
            m_excerpt.emplace_back(std::move(*row), line.number);
        m_excerptIsApart = true;
        return row.has_value();
    }

    void add(Point row, long line)
    {
        if (const auto check = row.notes.find("validation"); check != row.notes.end() && check->second == "Fail")
            out.warn(fmt::format("line {}: OSU's validation failed, so the data was corrupted", line));
        if (table->series.traits.statistic == TimeStatistic::Mean)
            row.reported.mean = row.reported.time;
        addRow(std::move(row));
    }

    /// Rows of latencies look like rows of bandwidths, so those without a header must have the shape of the table's.
    void endExcerpt()
    {
        if (m_excerpt.empty())
            return;
        const auto rows = std::exchange(m_excerpt, {});
        std::vector<double> sizes;
        std::vector<double> values;
        for (const auto& [row, line] : rows) {
            sizes.push_back(static_cast<double>(row.bytes));
            values.push_back(row.reported.time.value_or(row.reported.bandwidth.value_or(0)));
        }
        const bool fits = rows.size() >= fewestExcerptRows &&
                          shapeOf(sizes, values) == (rows[0].first.reported.time ? Shape::Time : Shape::Rate);
        if (fits && table)
            table = &startExcerpt(*table, rows[0].second);
        else if (fits)
            startTable(rows[0].second);
        else if (rows.size() >= fewestExcerptRows)
            out.warn(fmt::format("line {}: these rows have no header, and do not look like results of the OSU test "
                                 "above them. Put their own title and header before them",
                                 rows[0].second));
        for (const auto& [row, line] : rows) {
            if (fits)
                add(row, line);
            else
                out.notUnderstood(line);
        }
    }

    static constexpr std::size_t fewestExcerptRows = 3;
    std::vector<std::pair<Point, long>> m_excerpt; ///< Rows that may be another run's, with their lines.
    bool m_excerptIsApart = false;
    std::string m_title;
    std::map<std::string, std::string> m_settings;
    std::map<std::string, std::string> m_settingsAboveTitle;
    int m_pairs = 0;
    std::vector<PrintedColumn> m_columns;
};

} // namespace

std::unique_ptr<Reader> osuReader(Collector& collector)
{
    return std::make_unique<OsuReader>(collector);
}

} // namespace mpilens::formats
