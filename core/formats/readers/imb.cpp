// Intel MPI Benchmarks and Pallas. Times are µs. Mbytes is 2^20 bytes up to 4.1 and 10^6 since, so it is tested.
#include "core/base/text.h"
#include "core/formats/exporters.h"
#include "core/formats/readers/columns.h"
#include "core/formats/readers/othertools.h"
#include "core/formats/readers/reader.h"

#include <algorithm>
#include <cmath>
#include <fmt/format.h>
#include <utility>

namespace mpilens::formats
{
namespace
{

constexpr double binaryOverDecimal = 1.048576;
/// From this version on, a whole run is known to end with a line about MPI_Finalize. IMB-MT has none.
constexpr Bytes firstWithLastLine = 4;
/// Before this version, Reduce_scatter divides the size among the ranks.
constexpr Bytes firstWithBlockSizes = 2019;

PrintedColumn imbColumn(std::string_view heading)
{
    const std::string lower = lowerCase(heading);
    const std::string name = columnName(lower.substr(0, lower.find('[')));
    if (name == "bytes")
        return {PrintedColumn::Size};
    if (name == "mbytes_sec")
        return {PrintedColumn::Bandwidth, mega};
    if (name == "msg_sec")
        return {PrintedColumn::Further, {}, "messages_per_second"};
    if (!lower.ends_with("[usec]"))
        return {PrintedColumn::Further, {}, holds(lower, "%") ? name + "_percent" : name};
    if (name == "t" || name == "t_avg" || name == "t_pure")
        return {PrintedColumn::Time, micro};
    if (name == "t_min" || name == "t_max")
        return {name == "t_min" ? PrintedColumn::Minimum : PrintedColumn::Maximum, micro};
    return {PrintedColumn::Further, micro, name + "_s"};
}

void identifyImb(Series& series, const std::string& lower)
{
    const auto set = [&](const std::string& benchmark, Span span, double transfers) {
        series.benchmark = benchmark;
        series.traits.span = span;
        series.transfers = transfers;
    };

    if (lower.starts_with("pingpong"))
        set("pingpong", Span::OneWay, 1);
    else if (lower.starts_with("pingping"))
        set("head", Span::PerExchange, 1);
    else if (lower == "sendrecv")
        set(lower, Span::PerExchange, 2);
    else if (lower == "exchange")
        set("halo", Span::PerExchange, 4);
    else if (lower == "uniband" || lower == "biband") // completeTraits counts their pairs.
        set(lower == "uniband" ? "stream" : "bistream", Span::PerMessage, 0);
    else if (holds(lower, "write") || holds(lower, "read"))
        set("io", Span::PerCall, 0);
    else if (const auto known = collectiveNamed(lower); !known.empty())
        set(known, Span::PerCall, 0);
    else
        set(lower, lower.empty() ? Span::Unknown : Span::PerCall, 0);
}

/// Bytes in one "Mbytes" over 10^6, if a row has enough digits to tell 2^20 from 10^6.
std::optional<double> megabyteShown(const Series& series)
{
    constexpr double enough = 0.02;
    for (auto point = series.points.rbegin(); point != series.points.rend(); ++point) {
        const auto time = point->reported.maximum ? point->reported.maximum : point->reported.time;
        const auto messages = point->columns.find("messages_per_second");
        const double bandwidth = point->reported.bandwidth.value_or(0);
        double rate = time > 0 ? 1 / *time : 0;
        if (messages != point->columns.end())
            rate = messages->second.front();
        if (bandwidth <= 0 || rate <= 0)
            continue;
        const double rounding = 0.005e6 / bandwidth + (time > 0 ? 0.005e-6 / *time : 1 / rate) + 1e-4;
        if (rounding > enough)
            continue;
        const double ratio = static_cast<double>(point->bytes) * rate / bandwidth;
        for (const int messagesAtOnce : {1, 2, 4, series.ranks - 1})
            for (const double unit : {1.0, binaryOverDecimal})
                if (std::abs(messagesAtOnce * ratio / unit - 1) <= rounding)
                    return unit;
    }
    return std::nullopt;
}

class ImbReader : public Reader
{
public:
    using Reader::Reader;

    bool take(const Line& line) override
    {
        if (isDigit(line.text.front()))
            return table && takeRow(line);
        if (line.words.size() > 1 && line.words.size() < 16 && isHeader(line))
            return takeHeader(line);
        if (!line.text.starts_with('#') && !mayHaveLostItsHash(line))
            return false;
        if (holds(line.text, "MPI Benchmark") && (holds(line.text, "Intel") || holds(line.text, "PALLAS")))
            return takeBanner(line);
        if (holds(line.text, "All processes entering"))
            m_unfinishedBanner = 0;
        if (const auto words = line.uncommented(); words.size() == 2 && words[0] == "Benchmarking") {
            close();
            m_name = words[1];
            return true;
        }
        return !m_name.empty() && takeDetail(line);
    }

    void close() override
    {
        endTable();
        m_name.clear();
        m_mode.clear();
        m_ranks = 0;
        m_groups = 0;
    }

    void finish() override
    {
        if (const long line = std::exchange(m_unfinishedBanner, 0); line > 0)
            out.lose(fmt::format(
                "line {}: this IMB run lacks its last line, 'All processes entering MPI_Finalize', so it was cut short",
                line));
    }

private:
    bool readsExcerpts() const override { return true; }

    /// With bars between its headings, it is a hand-made table.
    static bool isHeader(const Line& line)
    {
        const auto isCount = [](std::string_view word) {
            return word.size() == std::size("repetitions") && lowerCase(word) == "#repetitions";
        };
        const bool stripped = (line.words[0] == "repetitions" || line.words[1] == "repetitions") &&
                              (holds(line.text, "[usec]") || holds(line.text, "Mbytes/sec"));
        return (stripped || std::ranges::any_of(line.words, isCount)) && !holds(line.text, "|");
    }

    static bool mayHaveLostItsHash(const Line& line)
    {
        const auto first = line.words[0];
        return (first.starts_with("Intel") && holds(line.text, " part")) ||
               (first == "Benchmarking" && line.words.size() == 2 && line.words[1][0] <= 'Z') || first == "processes" ||
               first == "MODE:" || (first == "(" && holds(line.text, "groups of")) ||
               line.text.starts_with("All processes entering");
    }

    bool takeBanner(const Line& line)
    {
        close();
        const auto first = std::ranges::find_if(line.words, [](std::string_view word) {
            return isDigit(word[0]) || (word.size() > 1 && word[0] == 'V' && isDigit(word[1]));
        });
        const auto version = first == line.words.end() ? "" : firstWord(first->substr(first->starts_with('V') ? 1 : 0));
        m_major = wholeNumber(version.substr(0, version.find('.'))).value_or(0);
        m_megabyte.reset();
        if (m_major != 0 && m_major != 2017)
            m_megabyte = m_major < 2017 ? binaryOverDecimal : 1;
        m_bannered = true;
        finish();
        m_unfinishedBanner = m_major >= firstWithLastLine && !holds(line.text, "MT part") ? line.number : 0;
        out.nameTool(std::string(trimmed(fmt::format("{} {}", holds(line.text, "PALLAS") ? "PMB" : "IMB", version))));
        return true;
    }

    bool takeDetail(const Line& line)
    {
        const auto text = line.text;
        if (holds(text, "#processes") || text.starts_with("processes =")) {
            m_ranks = rankCount(firstWord(after(text, "=")));
        } else if (holds(text, "groups of")) {
            m_groups = rankCount(firstWord(after(text, "(")));
            m_ranks = rankCount(firstWord(after(text, "groups of")));
        } else if (holds(text, "MODE:")) {
            m_mode = lowerCase(after(text, "MODE:"));
        } else if (holds(text, "All processes entering")) {
            close();
        } else {
            return text.starts_with("#--") || text == "#" || holds(text, "Group") || holds(text, "additional process");
        }
        return true;
    }

    bool takeHeader(const Line& line)
    {
        // A pasted table with other columns is not of the benchmark that was named above the last one.
        const auto headings = line.uncommented();
        if (table && m_mode.empty() && headings.size() != m_columns.size())
            close();
        endTable();
        m_columns.clear();
        for (const auto heading : headings)
            m_columns.push_back(imbColumn(heading));
        const auto has = [&](PrintedColumn::Kind kind) {
            return std::ranges::find(m_columns, kind, &PrintedColumn::kind) != m_columns.end();
        };
        Series series{.name = m_name.empty() ? "IMB" : "IMB " + m_name,
                      .ranks = m_ranks,
                      .traits = {Span::Unknown, TimeStatistic::Mean,
                                 has(PrintedColumn::Maximum) ? RankClock::MeanOverRanks : RankClock::SlowestRank,
                                 sizeKindIf(has(PrintedColumn::Size))}};
        identifyImb(series, lowerCase(m_name.substr(m_name.starts_with("Multi-") ? std::size("Multi") : 0)));
        series.name += m_groups > 0 ? fmt::format(", {} groups of {} ranks", m_groups, m_ranks) : ranksSuffix(m_ranks);
        if (m_groups > 0)
            series.settings["groups"] = std::to_string(m_groups);
        if (series.benchmark == "io")
            series.settings["operation"] = m_name;
        if (series.traits.span == Span::PerMessage && m_ranks == 0)
            out.warn(fmt::format(
                "line {}: this table does not say how many pairs its rates add up; one pair is assumed", line.number));
        if (holds(lowerCase(m_name), "reduce_scatter"))
            settleReduceScatterSize(series, line.number);
        if (!m_mode.empty()) {
            series.settings["mode"] = m_mode;
            series.name += ", " + m_mode;
        }
        if (!m_bannered)
            out.nameTool("IMB");
        table = &out.start(std::move(series), line.number);
        return true;
    }

    void settleReduceScatterSize(Series& series, long line)
    {
        if (m_major == 0)
            out.warn(fmt::format("line {}: no version shows whether these sizes are one rank's block, as from IMB "
                                 "2019, or all ranks' blocks together; one block is assumed",
                                 line));
        else if (m_major < firstWithBlockSizes)
            setSizeToAllBlocks(series);
    }

    bool takeRow(const Line& line)
    {
        auto row = readRow(m_columns, line.words);
        if (!row) {
            const bool gap =
                holds(line.text, "time-out") || holds(line.text, "out-of-mem") || holds(line.text, "int-overflow");
            if (gap) {
                out.gap(line.number);
                table->series.gaps.push_back(table->series.hasSizes() ? wholeNumber(line.words[0]).value_or(0) : 0);
            }
            return gap;
        }
        if (beginsExcerpt(row->bytes)) {
            const SeriesBuilder& earlier = *table;
            endTable();
            table = &startExcerpt(earlier, line.number);
        }
        if (const auto defects = row->columns.find("defects");
            defects != row->columns.end() && defects->second[0] > 0) {
            out.warn(fmt::format("line {}: IMB found defects, so the data was corrupted", line.number));
            row->notes["validation"] = "Fail";
        }
        row->reported.mean = row->reported.time;
        addRow(std::move(*row));
        return true;
    }

    void endTable()
    {
        if (!table)
            return;
        Series& series = std::exchange(table, nullptr)->series;
        if (const auto shown = megabyteShown(series))
            m_megabyte = shown;
        for (Point& point : series.points) {
            if (!m_megabyte && point.reported.bandwidth > 0)
                out.warn("neither a version nor the values show whether Mbytes is 10^6 or 2^20 bytes; 10^6 is assumed");
            if (point.reported.bandwidth)
                *point.reported.bandwidth *= m_megabyte.value_or(1);
            else if (const auto repeats = point.columns.find(repeatBandwidth); repeats != point.columns.end())
                for (double& bandwidth : repeats->second)
                    bandwidth *= m_megabyte.value_or(1);
        }
    }

    std::string m_name;
    std::string m_mode;
    int m_ranks = 0;
    int m_groups = 0;
    Bytes m_major = 0; ///< The version's first number; 0 if it is not known.
    bool m_bannered = false;
    long m_unfinishedBanner = 0;      ///< The line of the banner of a run that has not yet ended.
    std::optional<double> m_megabyte; ///< From the version, or from the last table that showed it.
    std::vector<PrintedColumn> m_columns;
};

} // namespace

std::unique_ptr<Reader> imbReader(Collector& collector)
{
    return std::make_unique<ImbReader>(collector);
}

} // namespace mpilens::formats
