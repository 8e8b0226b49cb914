// Reads mpiP's report. Its aggregates hold only twenty sites, so the sections with a row for each site and rank are
// read.
#include "core/base/text.h"
#include "core/formats/lines.h"
#include "core/schedule/recording/builder.h"

namespace mpilens::recording
{
namespace
{

class MpiPReader
{
public:
    explicit MpiPReader(const std::string& source) : m_builder(source, "mpiP") {}

    void read(const formats::Line& line)
    {
        m_builder.setPlace(fmt::format("line {}", line.number));
        // A report that was pasted from a web page has no-break spaces.
        const std::string spaced = replaced(line.raw, "\u00a0", " ");
        const std::string_view text = trimmed(spaced);
        formats::splitWords(text, m_words);
        if (text.starts_with("@---"))
            beginSection(trimmed(text.substr(4)));
        else if (text.starts_with('@'))
            readHeader(text.substr(1));
        else if (m_words.empty() || text.starts_with("---") || m_section == Section::None || line.unterminated)
            return;
        else if (m_columns.empty())
            m_columns.assign(m_words.begin(), m_words.end());
        else if (m_section == Section::Sites)
            readSite();
        else if (m_section == Section::RankTimes)
            readRankTime();
        else
            readSiteOfRank();
    }

    Recording finish()
    {
        m_builder.setPlace({});
        if (!m_hasEnded)
            m_builder.fail(
                "this mpiP report is cut off before 'End of Report', so its sums would be wrong. Use the whole file.");
        if (m_rows.empty())
            m_builder.fail("this mpiP report has no times for each call site and rank. Run mpiP without -c and -d in "
                           "the variable MPIP.");
        Recording& recording = m_builder.recording();
        for (auto& [key, row] : m_rows) {
            const auto rank = m_ranks.find(key.first);
            if (rank == m_ranks.end())
                m_builder.fail(fmt::format("rank {} has calls, but is missing under 'MPI Time'.", key.first));
            // mpiP gives no bytes for a receive.
            const CallKind& kind = recording.calls[row.call];
            if (!kind.onlyReceives || m_bytes.contains(key))
                m_builder.setBytes(row, m_bytes[key], kind.name.ends_with('v') || kind.name.ends_with("scatter"));
            rank->second.rows.push_back(row);
        }
        for (auto& [number, rank] : m_ranks) {
            double listed = 0;
            for (const CallRow& row : rank.rows)
                listed += row.seconds;
            if (listed < 0.97 * rank.mpiSeconds)
                m_builder.warn("The report lists only some call sites, as mpiP's -t makes it do, so the sums for each "
                               "call are too low.");
            rank.host = m_hosts[number];
            recording.ranks.push_back(std::move(rank));
        }
        recording.hasReceives = false;
        recording.onSharedMemory = true;
        assumeDuplex(recording);
        m_builder.warn("mpiP gives times to three digits, one mean size for each call site, no peers and no sizes of "
                       "receives. Every collective is taken to span all ranks.");
        return m_builder.finish();
    }

private:
    enum class Section { None, RankTimes, Sites, SiteTimes, SiteBytes };

    void beginSection(std::string_view title)
    {
        m_columns.clear();
        m_section = Section::None;
        m_hasEnded |= title.starts_with("End of Report");
        for (const auto& [start, section] : {std::pair{"MPI Time", Section::RankTimes},
                                             {"Callsites", Section::Sites},
                                             {"Callsite Time statistics", Section::SiteTimes},
                                             {"Callsite Message Sent statistics", Section::SiteBytes},
                                             {"Callsite I/O statistics", Section::SiteBytes},
                                             {"Callsite RMA statistics", Section::SiteBytes}})
            if (title.starts_with(start))
                m_section = section;
    }

    void readHeader(std::string_view text)
    {
        Recording& recording = m_builder.recording();
        const std::string_view key = trimmed(text.substr(0, text.find(':')));
        const std::string_view value = formats::after(text, ":");
        if (key == "mpiP" && !m_ranks.empty())
            m_builder.fail("a second report begins here. Give each a file of its own.");
        if (key == "Command")
            recording.program = formats::firstWord(value);
        else if (key == "Version")
            recording.tool = fmt::format("mpiP {}", value);
        else if (key == "MPI Task Assignment")
            m_hosts[noteRank(formats::firstWord(value))] = formats::after(value, " ");
    }

    int noteRank(std::string_view word)
    {
        const int number = m_builder.rankNumber(parseNumber(word), "a rank");
        m_builder.recording().size = std::max(m_builder.recording().size, number + 1);
        return number;
    }

    std::string_view cell(std::string_view column) const
    {
        const auto index = static_cast<std::size_t>(std::ranges::find(m_columns, column) - m_columns.begin());
        if (index == m_columns.size() || m_words.size() != m_columns.size())
            m_builder.fail(
                fmt::format("this row has no column '{}'. Use the report as mpiP wrote it, without -c.", column));
        return m_words[index];
    }

    double secondsIn(std::string_view column, double unit) const
    {
        const auto value = parseNumber(cell(column));
        return m_builder.seconds(value ? std::optional(*value * unit) : std::nullopt, column);
    }

    void readRankTime()
    {
        if (cell("Task") == "*")
            return;
        const int number = noteRank(cell("Task"));
        m_ranks[number] = {
            .number = number, .wallSeconds = secondsIn("AppTime", 1), .mpiSeconds = secondsIn("MPITime", 1)};
    }

    /// ID, level, file or address, a line unless it is an address, the function, which may hold blanks, and the call.
    void readSite()
    {
        if (m_words.size() < 5 || m_words[1] != "0")
            return;
        const bool hasLine = m_words[3].find_first_not_of("0123456789") == std::string_view::npos;
        CallSite site{.address = std::string(m_words[2])};
        if (hasLine) {
            site = {.address = fmt::format("{}:{}", m_words[2], m_words[3]), .file = site.address};
            site.line = static_cast<int>(std::min(parseNumber(m_words[3]).value_or(0), 1e9));
        }
        const auto function = std::span(m_words).subspan(hasLine ? 4 : 3);
        site.function = joined(function.first(function.size() - 1), " ", [](std::string_view word) { return word; });
        if (site.function == "[unknown]")
            site.function.clear();
        m_sites[std::string(m_words[0])] = m_builder.site(site);
    }

    void readSiteOfRank()
    {
        // The concise form has no such column.
        if (std::ranges::count(m_columns, "Rank") == 0 || cell("Rank") == "*")
            return;
        const std::string site(cell("Site"));
        const int call = m_builder.call(fmt::format("MPI_{}", cell("Name")));
        const Key key{noteRank(cell("Rank")), {call, site}};
        if (m_section == Section::SiteBytes) {
            m_bytes[key] = m_builder.amount(parseNumber(cell("Sum")), "Sum");
            return;
        }
        const double count = m_builder.amount(parseNumber(cell("Count")), "Count");
        m_rows[key] = {.call = call,
                       .site = m_sites.contains(site) ? std::optional(m_sites[site]) : std::nullopt,
                       .count = count,
                       .seconds = m_builder.seconds(count * secondsIn("Mean", 1e-3), "Count times Mean"),
                       .shortestSeconds = secondsIn("Min", 1e-3)};
    }

    /// The rank, the call and the site's ID.
    using Key = std::pair<int, std::pair<int, std::string>>;

    RecordingBuilder m_builder;
    Section m_section = Section::None;
    bool m_hasEnded = false;
    std::vector<std::string_view> m_words;
    std::vector<std::string> m_columns;
    std::map<int, Rank> m_ranks;
    std::map<int, std::string> m_hosts;
    std::map<std::string, int> m_sites;
    std::map<Key, CallRow> m_rows;
    std::map<Key, double> m_bytes;
};

} // namespace

Recording readMpiPReport(std::string_view text, const std::string& source)
{
    MpiPReader reader(source);
    formats::Lines lines(formats::readablePart(text, {}), false);
    while (const formats::Line* line = lines.next())
        reader.read(*line);
    return reader.finish();
}

} // namespace mpilens::recording
