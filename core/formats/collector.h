// Where readers put what they find: series, and an account of every row that gave no point.
#pragma once

#include "core/formats/options.h"
#include "core/result/run.h"

#include <deque>
#include <memory>
#include <unordered_map>

namespace mpilens::formats
{

class Collector;

/// A series whose rows may come in any order. Rows of one size become that size's samples.
class SeriesBuilder
{
public:
    SeriesBuilder(Collector& collector, Series identity, long firstLine)
        : series(std::move(identity)), line(firstLine), m_collector(collector)
    {
    }

    /// A row with an impossible value is only counted.
    void add(Point row);
    bool has(Bytes bytes) { return find(bytes) != nullptr; }
    /// Notes that the tool's own check found wrong data at this size, if there is a point of it.
    void markInvalid(Bytes bytes);
    Series finish();

    Series series;
    long line;             ///< Where its table begins.
    bool declared = false; ///< Its identity was exported with it, and is not to be inferred.
    long impossibleRows = 0;

private:
    Point* find(Bytes bytes);

    Collector& m_collector;
    bool m_repeats = false; ///< Whether any size has samples or several rows.
    /// Made only once sizes stop rising.
    std::unique_ptr<std::unordered_map<Bytes, std::size_t>> m_placeOfSize;
};

class Collector
{
public:
    Collector(const std::string& source, const ReadOptions& options) : m_run{.source = source}, m_options(options) {}

    const std::string& source() const { return m_run.source; }
    const ReadOptions& options() const { return m_options; }

    /// The builder stays where it is until `finish`.
    SeriesBuilder& start(Series series, long line);
    /// The same for a table that has ended already. An identity that was declared since then is left for the next.
    SeriesBuilder& startEarlier(Series series, long line);
    void add(DataSet data) { m_run.dataSets.push_back(std::move(data)); }
    /// Takes one "key: value" of the identity that an export wrote above the next table.
    void declare(std::string_view field);
    /// Says which of the file's recorded launches prints the tables that follow; -1 for none.
    void setLaunch(int launch) { m_launch = launch; }
    /// Takes what a line says of the date, the hosts or the library. It holds for the tables that follow, and the first
    /// of each also for the file.
    void noteOrigin(Origin stated);
    const Origin& origin() const { return m_run.origin; }
    void nameTool(const std::string& tool);
    /// Throws InputError past the limit.
    void countPoint();
    void countRows(long rows = 1) { m_run.dataRows += rows; }

    void notUnderstood(long line) { m_notUnderstood.add(line); }
    /// A row that says it has no result, such as a time-out or an empty cell.
    void gap(long line) { m_gaps.add(line); }
    void cutOff(long line);
    /// Warns that a result is missing.
    void lose(const std::string& loss);
    /// Says what shows that the job crashed or was killed. The first evidence is kept.
    void fail(const std::string& evidence);
    /// Says, in a sentence, that the tool found wrong data where no point can be marked. The first is kept.
    void noteWrongData(const std::string& evidence);
    /// Calls fail() if this line, which is no result, reports a crash, and noteWrongData() if it reports that.
    void lookForCrash(std::string_view line);
    const std::string& failure() const { return m_run.failure; }
    const std::string& corruption() const { return m_run.corruption; }
    /// The same text is kept once.
    void warn(const std::string& warning);
    /// Says that the rows from this line on were given the header of those before them.
    void warnOfExcerpt(long line);
    /// Why a table cannot be read: the error if nothing else can be either, otherwise a warning.
    void refuse(const std::string& cause);
    void log(std::string_view line);

    bool recognised() const { return !m_builders.empty() || !m_run.tool.empty(); }

    /// Adds everything to `run`, which may hold series from records. Throws InputError if it is left without any.
    Run finish(Run run);

private:
    struct Places {
        long count = 0;
        std::vector<long> first;
        void add(long line);
        std::string text() const;
    };

    Run m_run;
    const ReadOptions& m_options;
    std::deque<SeriesBuilder> m_builders;
    std::optional<Series> m_declared;
    Origin m_latestOrigin;
    std::vector<std::string> m_tools;
    std::string m_refusal;
    Places m_notUnderstood;
    Places m_gaps;
    long m_points = 0;
    int m_launch = -1;
};

/// "Coll. Init" as "coll_init": how a printed heading names a further column.
std::string columnName(std::string_view heading);
/// The text as a count of ranks; 0 if it is none.
int rankCount(std::string_view text);
/// ", 4 ranks", or nothing if that is not known.
std::string ranksSuffix(int ranks);

} // namespace mpilens::formats
