// The log of Grid's Benchmark_IO. The size is the whole file, and MB is 2^20 bytes. Passes become samples.
#include "core/formats/readers/reader.h"

#include <algorithm>
#include <cmath>
#include <fmt/format.h>

namespace mpilens::formats
{
namespace
{

class GridReader : public Reader
{
public:
    using Reader::Reader;

    bool take(const Line& line) override
    {
        if (line.words.size() < 3 || line.words[0] != "Grid" || line.words[1] != ":")
            return false;
        const auto message = after(line.text, " s : ");
        if (message.starts_with("Pass ")) {
            m_pass = rankCount(after(message.substr(0, message.find('/')), "Pass"));
            if (m_pass == 1)
                m_builders.clear();
        } else if (message.starts_with("Grid is setup to use")) {
            m_builders.clear();
            m_edge = 0;
        } else if (message.starts_with("-- Local volume")) {
            m_edge = rankCount(after(message.substr(0, message.find('^')), "volume"));
            out.nameTool("Grid");
        } else if (m_edge > 0 && (message.starts_with("Std I/O") || message.starts_with("IOobject:")) &&
                   holds(message, " bytes")) {
            if (!takeRow(line, message))
                out.notUnderstood(line.number);
        } else {
            return false;
        }
        return true;
    }

private:
    /// ... B bytes in T s[,] R MB/s
    bool takeRow(const Line& line, std::string_view message)
    {
        const auto unit = std::ranges::find(line.words, "bytes");
        if (line.words.end() - unit < 6 || unit[5] != "MB/s")
            return false;
        const auto bytes = wholeNumber(unit[-1]);
        const ReportedValues reported{.time = measured(unit[2]), .bandwidth = measured(unit[4], mebi)};
        if (!bytes || !reported.time || !reported.bandwidth)
            return false;

        constexpr double siteBytes = 192;
        const double fields = static_cast<double>(*bytes) / (std::pow(m_edge, 4) * siteBytes);
        const int ranks = fields == std::floor(fields) && fields < 1e9 ? static_cast<int>(fields) : 0;
        const std::string api = message.starts_with("Std") ? "std" : "C-Lime";
        const std::string operation = holds(message, "write") ? "write" : "read";
        const std::string name = fmt::format("Grid {} {}{}", api, operation, ranksSuffix(ranks));
        SeriesBuilder*& builder = m_builders[name];
        if (!builder)
            builder = &out.start({.name = name,
                                  .benchmark = "io",
                                  .ranks = ranks,
                                  .settings = {{"operation", operation}, {"api", api}},
                                  .traits = {Span::PerFile, TimeStatistic::Unknown, RankClock::FirstRank}},
                                 line.number);
        builder->add({*bytes, {}, reported, {{"pass", {1.0 * std::max(m_pass, 1)}}, {"L", {1.0 * m_edge}}}});
        out.countRows();
        return true;
    }

    int m_pass = 0;
    int m_edge = 0; ///< L, of the local volume L^4.
    std::map<std::string, SeriesBuilder*> m_builders;
};

} // namespace

std::unique_ptr<Reader> gridReader(Collector& collector)
{
    return std::make_unique<GridReader>(collector);
}

} // namespace mpilens::formats
