// mpptest and goptest, as cit plot commands or as gnuplot data. "ave time" is the best time, unless -givedy was used.
#include "core/base/text.h"
#include "core/formats/readers/columns.h"
#include "core/formats/readers/reader.h"

#include <cmath>
#include <fmt/format.h>
#include <utility>

namespace mpilens::formats
{
namespace
{

/// From the plot's "type = ...", which a gnuplot data file lacks.
Series mpptestSeries(const std::string& type)
{
    const std::string lower = lowerCase(type);
    const auto series = [&](const std::string& benchmark, Span span, double transfers, int ranks) {
        return Series{.name = type.empty() ? "mpptest" : "mpptest " + type,
                      .benchmark = benchmark,
                      .ranks = ranks,
                      .traits = {span, TimeStatistic::Minimum, RankClock::FirstRank},
                      .transfers = transfers};
    };
    if (holds(lower, "halo"))
        return series("halo", Span::PerExchange, 1, 0);
    if (holds(lower, "memcpy"))
        return series("memcpy", Span::PerCall, 1, 1);
    if (holds(lower, "overlap"))
        return series("overlap", Span::OneWay, 0, 2);
    if (holds(lower, "head"))
        return series("head", Span::PerExchange, 1, 2);
    if (lower.ends_with("sum"))
        return series("allreduce", Span::PerCall, 0, 0);
    // goptest's "scatter" is a broadcast.
    if (lower == "scatter" || lower.starts_with("bcast"))
        return series("bcast", Span::PerCall, 0, 0);
    if (lower == "sync")
        return series("barrier", Span::PerCall, 0, 0);
    if (lower.starts_with("col"))
        return series("allgather", Span::PerCall, 0, 0);
    return series(holds(lower, "bisect") ? "bisect" : "pingpong", Span::OneWay, 1, 2);
}

class MpptestReader : public Reader
{
public:
    using Reader::Reader;

    bool take(const Line& line) override
    {
        const auto text = line.text;
        if (isDigit(text.front()))
            return m_section == Section::Diagnostics || (m_section == Section::Pairs && takePairRow(line)) ||
                   (m_section == Section::Collective && takeCollectiveRow(line));
        if (text.starts_with("title left '")) {
            close();
            if (holds(text, "(doubles)") || holds(text, "(ints)"))
                m_elementBytes = holds(text, "(ints)") ? 4 : 8;
        } else if (text.starts_with("'type =")) {
            const auto type = after(text, "=");
            m_type = type.substr(0, type.find('\''));
        } else if (line.words.size() > 4 && lowerCase(line.words[0]) == "#p0") {
            m_section = Section::Pairs;
            m_rateScale = holds(lowerCase(text), "mb/s") ? mega : UnitScale{};
            // With -overlap, each row is a series.
            table = holds(m_type, "overlap") ? nullptr : &out.start(mpptestSeries(m_type), line.number);
            out.nameTool("mpptest");
        } else if (text.starts_with("#np") && holds(text, "time (us)")) {
            m_section = Section::Collective;
            out.nameTool("goptest");
        } else if (text.starts_with("#Test Diagnostics")) {
            m_section = Section::Diagnostics;
        } else if (m_section != Section::None && (text == "wait" || text == "new page")) {
            close();
        } else {
            return m_section != Section::None && (text.starts_with("plot ") || text.starts_with("join"));
        }
        return true;
    }

    bool inTable() const override { return m_section != Section::None; }

    void close() override
    {
        m_section = Section::None;
        m_type.clear();
        m_elementBytes = 1;
    }

private:
    enum class Section { None, Pairs, Collective, Diagnostics };

    bool takePairRow(const Line& line)
    {
        if (line.words.size() < 6)
            return false;
        const PrintedColumn columns[] = {{PrintedColumn::Size},
                                         {PrintedColumn::Time, micro},
                                         {PrintedColumn::Bandwidth, m_rateScale},
                                         {PrintedColumn::Minimum, micro},
                                         {PrintedColumn::Maximum, micro}};
        const bool spread = line.words.size() == 8;
        auto row = readRow(std::span(columns).first(spread ? 5 : 3), line.words.subspan(3));
        if (!row)
            return false;
        out.countRows();
        if (table && table->declared) {
            table->add(std::move(*row));
            return true;
        }
        ReportedValues& reported = row->reported;
        auto& statistic = spread ? reported.mean : reported.minimum;
        statistic = reported.time;
        // Where the length does not count bytes, the rate is not bytes a second.
        if ((!table || m_elementBytes != 1) && reported.bandwidth)
            row->columns["printed_rate"] = {*std::exchange(reported.bandwidth, {})};
        SeriesBuilder& builder = table ? *table : startOverlap(*row, line.number);
        row->bytes *= m_elementBytes;
        if (spread)
            builder.series.traits.statistic = TimeStatistic::Mean;
        inferPairs(builder.series, *row);
        builder.add(std::move(*row));
        return true;
    }

    /// With -overlap, the length is an amount of computing, and the one message size is in the title.
    SeriesBuilder& startOverlap(Point& row, long line)
    {
        Series series = mpptestSeries(m_type);
        series.name += fmt::format(", work {}", row.bytes);
        series.settings["work"] = std::to_string(row.bytes);
        const auto bytes = wholeNumber(firstWord(after(m_type, "overlap-")));
        series.traits.size = sizeKindIf(bytes.has_value());
        row.bytes = bytes.value_or(0);
        return out.start(std::move(series), line);
    }

    /// -bisect adds up the rates of all pairs, which is the only trace of it in a data file.
    static void inferPairs(Series& series, const Point& row)
    {
        if (row.bytes == 0 || !row.reported.bandwidth || !row.reported.minimum || series.transfers == 0)
            return;
        const double pairs =
            std::round(*row.reported.bandwidth * *row.reported.minimum / static_cast<double>(row.bytes));
        if (pairs < 2 || pairs > 1e8)
            return;
        series.transfers = pairs;
        if (series.benchmark == "pingpong" || series.benchmark == "bisect") {
            series.benchmark = "bisect";
            series.ranks = 2 * static_cast<int>(pairs);
        }
    }

    bool takeCollectiveRow(const Line& line)
    {
        const auto& sizes = out.options().columnSizes;
        const int ranks = rankCount(line.words[0]);
        std::vector<double> times;
        for (const auto word : line.words.subspan(1))
            if (const auto time = measured(word, micro))
                times.push_back(*time);
        if (ranks == 0 || times.empty() || times.size() + 1 != line.words.size())
            return false;
        const bool barrier = m_type == "sync" && times.size() == 1;
        if (times.size() != sizes.size() && !barrier) {
            out.refuse(fmt::format("line {}: goptest's sizes run across the columns, and only its plot script names "
                                   "them. Give the {} sizes, in bytes, with --column-sizes",
                                   line.number, times.size()));
            return true;
        }
        Series series{.name = (m_type.empty() ? "goptest" : "goptest " + m_type) + ranksSuffix(ranks),
                      .benchmark = m_type.empty() ? "" : mpptestSeries(m_type).benchmark,
                      .ranks = ranks,
                      .traits = {Span::PerCall, TimeStatistic::Minimum, RankClock::FirstRank, sizeKindIf(!barrier)},
                      .transfers = 0};
        SeriesBuilder& builder = out.start(std::move(series), line.number);
        for (std::size_t i = 0; i < times.size(); ++i)
            builder.add({barrier ? 0 : sizes[i], {}, {.time = times[i], .minimum = times[i]}});
        out.countRows();
        return true;
    }

    Section m_section = Section::None;
    std::string m_type;
    Bytes m_elementBytes = 1;
    UnitScale m_rateScale;
};

} // namespace

std::unique_ptr<Reader> mpptestReader(Collector& collector)
{
    return std::make_unique<MpptestReader>(collector);
}

} // namespace mpilens::formats
