// CTF's bench_redistribution, as screen output and as its .dat file. The size is one rank's share of the tensor.
#include "core/base/text.h"
#include "core/formats/readers/reader.h"

#include <cmath>
#include <filesystem>
#include <fmt/format.h>

namespace mpilens::formats
{
namespace
{

/// Of a tensor of doubles; 0 if the texts give none.
double tensorBytes(std::string_view order, std::string_view edge)
{
    const double bytes = 8 * std::pow(rankCount(edge), rankCount(order));
    return rankCount(order) > 0 && bytes <= 0x1p53 ? bytes : 0;
}

Series ctfSeries(std::string_view kernel, int ranks)
{
    return {.name = fmt::format("CTF {}{}", kernel, ranksSuffix(ranks)),
            .benchmark = "redistribute",
            .ranks = ranks,
            .settings = {{"algorithm", std::string(kernel)}},
            .traits = {Span::PerCall, TimeStatistic::Median, RankClock::FirstRank}};
}

class CtfReader : public Reader
{
public:
    using Reader::Reader;

    bool take(const Line& line) override
    {
        const auto text = line.text;
        if (text.starts_with("Redistributing order")) {
            m_bytes = tensorBytes(firstWord(after(text, "order")), firstWord(after(text, "all dims")));
            m_layout = after(text, "and idx");
            m_gridRanks = 0;
            out.nameTool("CTF");
        } else if (text.starts_with("start topology:")) {
            m_gridRanks = 1;
            for (const auto extent : line.words.subspan(2))
                m_gridRanks *= rankCount(extent);
        } else if (text.starts_with("Performed ") && holds(text, "redistributions via kernel")) {
            out.nameTool("CTF");
            if (!takeScreenRow(line))
                out.notUnderstood(line.number);
        } else {
            const auto kernel = line.words[0];
            return (kernel == "NAIVE" || kernel == "ROR" || kernel.starts_with("ROR_") || kernel == "ALLTOALLW") &&
                   takeDataRow(line);
        }
        return true;
    }

private:
    bool takeScreenRow(const Line& line)
    {
        const auto range = after(line.text, "range = [");
        const ReportedValues reported{.time = measured(firstWord(after(line.text, "median ="))),
                                      .minimum = measured(firstWord(range)),
                                      .maximum = measured(after(range.substr(0, range.find(']')), ",")),
                                      .bandwidth = measured(firstWord(after(line.text, "N/(t*p) =")), giga)};
        if (!reported.time || !reported.maximum || !reported.bandwidth || !holds(range, "]"))
            return false;
        // The rank count is not printed. Bandwidth × time is one rank's share, to the six decimals of the time.
        const double share = *reported.bandwidth * *reported.time;
        const bool gridFits =
            m_gridRanks > 0 && std::abs(m_bytes / m_gridRanks - share) <= *reported.bandwidth * 1e-6 + 0.001 * share;
        const double count = gridFits ? m_gridRanks : std::round(m_bytes / share);
        const int ranks = count >= 1 && count < 1e9 ? static_cast<int>(count) : 0;
        const Bytes bytes = ranks > 0 ? std::llround(m_bytes / ranks) : 0;

        Series series = ctfSeries(firstWord(after(line.text, "via kernel")), ranks);
        series.traits.size = sizeKindIf(ranks > 0);
        if (!series.hasSizes())
            out.warn("the line 'Redistributing order ...' is missing or damaged, so the size is not known");
        SeriesBuilder*& builder = m_builders[series.name + m_layout];
        if (!builder || builder->has(bytes))
            builder = &out.start(std::move(series), line.number);
        builder->add({bytes, {}, reported});
        out.countRows();
        return true;
    }

    bool takeDataRow(const Line& line)
    {
        if (line.words.size() < 2 || !measured(line.words[1]))
            return false;
        out.nameTool("CTF");
        Point point;
        for (const auto word : line.words.subspan(1)) {
            const auto seconds = measured(word);
            if (!seconds) {
                out.notUnderstood(line.number);
                return true;
            }
            point.samples.push_back({*seconds});
        }
        // Times are sorted, so a row that lost its end would give too low a median.
        if (line.unterminated && point.samples.size() < m_samples) {
            out.cutOff(line.number);
            return true;
        }
        m_samples = point.samples.size();

        std::map<char, std::string> fields;
        for (const auto& part : split(std::filesystem::path(out.source()).filename().string(), '.'))
            if (part.size() > 1 && isDigit(part[1]))
                fields[part[0]] = part.substr(1);
        Series series = ctfSeries(line.words[0], rankCount(fields['p']));
        const double bytes = tensorBytes(fields['o'], fields['N']);
        series.traits.size = sizeKindIf(bytes > 0 && series.ranks > 0);
        if (series.hasSizes())
            point.bytes = std::llround(bytes / series.ranks);
        else
            out.warn("only a name such as bench_redist.p2.o2.N2048.dat gives the size of a CTF data file, so it is "
                     "not known");
        out.start(std::move(series), line.number).add(std::move(point));
        out.countRows();
        return true;
    }

    double m_bytes = 0;
    double m_gridRanks = 0;
    std::size_t m_samples = 0;
    std::string m_layout;
    std::map<std::string, SeriesBuilder*> m_builders;
};

} // namespace

std::unique_ptr<Reader> ctfReader(Collector& collector)
{
    return std::make_unique<CtfReader>(collector);
}

} // namespace mpilens::formats
