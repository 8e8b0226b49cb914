#include "core/formats/joblog.h"

#include "core/base/text.h"
#include "core/formats/exporters.h"
#include "core/formats/loggedorigin.h"
#include "core/formats/paste.h"
#include "core/formats/readers/reader.h"
#include "core/formats/sampleparser.h"
#include "core/formats/sidebyside.h"
#include "core/formats/table/header.h"
#include "core/plan/catalogue.h"
#include "core/result/records.h"

#include <algorithm>

namespace mpilens::formats
{
namespace
{

/// How a line ends. Tools print fixed decimals in fixed widths, so a row that was cut off ends differently.
struct LineEnd {
    std::size_t width = 0;
    std::size_t decimals = 0;
    bool number = false;
};

LineEnd endOf(const Line& line)
{
    const auto last = line.words.back();
    const auto point = last.rfind('.');
    return {static_cast<std::size_t>(last.end() - line.padded.begin()),
            point == std::string_view::npos ? 0 : last.size() - point - 1, isDigit(last.front())};
}

bool looksCutOff(const Line& line, const LineEnd& previous)
{
    const LineEnd end = endOf(line);
    // IOR's rows begin with a word and end with a count, so a cut takes a whole cell and its reader sees that.
    if (!line.unterminated || !isDigit(line.text.front()) || !end.number || isBlank(line.padded.back()))
        return false;
    if (previous.number && previous.decimals > 0)
        return end.decimals < previous.decimals;
    return end.decimals < 2 && end.width < previous.width;
}

/// Whether a line that no reader took is like a row, as opposed to "2 more processes have sent help".
bool looksLikeRow(const Line& line)
{
    const auto numbers = std::ranges::count_if(line.words, [](std::string_view word) { return isDigit(word[0]); });
    if (!isDigit(line.text.front()))
        return numbers >= 2 && numbers + 1 == std::ssize(line.words) && line.words[0].size() <= 3 &&
               holds(line.text, ".");
    const bool sentence = line.words.size() > 3 && std::ranges::all_of(line.words[1], [](char c) { return c >= 'a'; });
    return holds(line.text, "-->") || 2 * numbers >= std::ssize(line.words) || (!sentence && scaled(line.words[0]));
}

/// Gathers the runs of lines that no reader takes. Looking for a table is slow, so runs of mere prose are left out.
class Passages
{
public:
    void add(const Line& line)
    {
        if (!m_begin) {
            m_begin = line.source.data();
            m_firstLine = line.number;
        }
        m_end = line.source.data() + line.source.size() + (line.unterminated ? 0 : 1);
        if (m_rows >= fewestRows)
            return;
        const auto digits = std::ranges::count_if(line.text, isDigit);
        const auto letters = std::ranges::count_if(line.text, [](char c) { return c >= 'A' && c <= 'z'; });
        const bool labelled = (holds(line.text, "ytes") || holds(line.text, "ize")) && holds(line.text, ".");
        m_rows += digits > 1 && (2 * digits >= letters || labelled) ? 1 : 0;
    }

    void end()
    {
        if (m_rows >= fewestRows)
            all.push_back({{m_begin, m_end}, m_firstLine});
        m_begin = nullptr;
        m_rows = 0;
    }

    std::vector<Passage> all;

private:
    static constexpr int fewestRows = 2;
    const char* m_begin = nullptr;
    const char* m_end = nullptr;
    long m_firstLine = 0;
    int m_rows = 0;
};

class JobLog
{
public:
    explicit JobLog(Collector& collector) : m_out(collector), m_readers(allReaders(collector)) {}

    /// Whether the line was a result, or belonged to one.
    bool take(const Line& line)
    {
        // A name in it may hold what looks like markup.
        if (line.text.starts_with(identityComment) && holds(line.raw, identityComment)) {
            m_out.declare(trimmed(line.raw.substr(line.raw.find(identityComment) + identityComment.size())));
            return true;
        }
        if (line.unterminated && inTable() && looksCutOff(line, m_previous)) {
            m_out.cutOff(line.number);
            return true;
        }
        const bool numeric = isDigit(line.words[line.words.size() > 1 && line.words[0] == "|" ? 1 : 0].front());
        return numeric && m_sideBySide.active() ? takeRowsSideBySide(line)
                                                : takeHeadingsSideBySide(line) || takeWhole(line);
    }

    std::vector<long> finish()
    {
        readHeldLines();
        close();
        for (const auto& reader : m_readers)
            reader->finish();
        return std::move(m_strayRows);
    }

private:
    void close()
    {
        if (m_active)
            m_active->close();
    }

    bool inTable() const { return m_active && m_active->inTable(); }

    bool takeWhole(const Line& line)
    {
        const bool numeric = isDigit(line.text.front());
        if (numeric && m_active)
            m_active->interrupt(m_afterRow ? m_between : Interruption());
        if (offer(line) || (numeric && inTable() && offerPart(rowBeforeRemark(line.text), line.number))) {
            m_previous = endOf(line);
            m_afterRow = numeric || (m_afterRow && line.text.starts_with("---"));
            m_between = {};
            m_rowsExpected = inTable();
            return true;
        }
        if (m_rowsExpected && looksLikeRow(line))
            m_strayRows.push_back(line.number);
        else if (m_between.add(line.text) && inTable() && (m_afterRow || !m_active->hasSeries()) &&
                 isHeaderLine(line.text))
            close(); // A hand-made table follows.
        return false;
    }

    /// Calls `use` with a part of a line as a line of its own.
    static bool asLine(std::string_view part, long number, const auto& use)
    {
        Lines lines(part, false, number);
        const Line* line = lines.next();
        return line && !line->text.empty() && use(*line);
    }

    bool offerPart(std::string_view part, long number)
    {
        return asLine(part, number, [&](const Line& line) { return m_active->take(line); });
    }

    bool takePart(std::string_view part, long number)
    {
        return asLine(part, number, [&](const Line& line) { return takeWhole(line); });
    }

    bool takeHeadingsSideBySide(const Line& line)
    {
        if (isDigit(line.text.front()))
            return false;
        const auto parts = repeatedHeadings(line);
        if (m_sideBySide.hasRows() && !isElision(line.text))
            readHeldLines();
        // Only these tools' titles and headers are known never to repeat their first word.
        const auto isPart = [&](std::string_view word) { return holds(parts.front(), word); };
        if (parts.empty() ||
            !(m_sideBySide.active() ||
              std::ranges::any_of(std::array{"OSU ", "Size ", "algbw ", "Benchmarking ", "repetitions "}, isPart)) ||
            !takePart(parts.front(), line.number))
            return false;
        m_sideBySide.addHeadings(line, parts);
        return true;
    }

    bool takeRowsSideBySide(const Line& line)
    {
        const auto first = m_sideBySide.addRow(line);
        if (!first && looksLikeRow(line))
            m_strayRows.push_back(line.number);
        return first && (first->empty() || takePart(*first, line.number));
    }

    void readHeldLines()
    {
        for (const auto& [text, number] : m_sideBySide.release())
            takePart(text, number);
    }

    bool offer(const Line& line)
    {
        if (m_active && m_active->take(line))
            return true;
        // No tool's output begins with a row of CSV, and a large table has millions of them.
        if (line.words.size() == 1 && isDigit(line.text.back()) && holds(line.text, ","))
            return false;
        for (const auto& reader : m_readers) {
            if (reader.get() != m_active && reader->take(line)) {
                close();
                m_active = reader.get();
                return true;
            }
        }
        return false;
    }

    Collector& m_out;
    Readers m_readers;
    Reader* m_active = nullptr;
    LineEnd m_previous;
    bool m_afterRow = false; ///< The last line that was taken is a row.
    bool m_rowsExpected = false;
    Interruption m_between; ///< Since that row.
    SideBySide m_sideBySide;
    std::vector<long> m_strayRows;
};

} // namespace

JobLogContents readJobLog(std::string_view text, Collector& collector)
{
    std::optional<RecordReader> records;
    if (holdsRecords(text))
        records.emplace(collector.source(), applyCatalogue);
    JobLog log(collector);
    SampleParser samples;
    Passages passages;
    Lines lines(text);
    while (const Line* line = lines.next()) {
        const bool record = records && holdsRecords(line->raw);
        if (const SampleBatch* batch = record ? samples.parse(line->raw) : nullptr;
            batch && records->readSamples(*batch))
            continue;
        if (!record && mayStateOrigin(*line))
            collector.noteOrigin(originIn(*line));
        const bool done = !record && (line->text.empty() || log.take(*line));
        if (!done && !records)
            passages.add(*line);
        else if (!line->text.empty())
            passages.end();
        // The record reader sees every line, if only as a blank one, so that its line numbers are right.
        if (records)
            records->read(done ? "" : line->raw);
        else if (!done)
            collector.log(line->text);
        // The engine's own end records say how its launches ended.
        if (!record && !done && (!records || collector.recognised()))
            collector.lookForCrash(line->text);
        if (record) {
            const int launch = records->launchOf(0);
            collector.setLaunch(launch >= 0 && records->run().launches[launch].ending == Ending::Unknown ? launch : -1);
        }
    }
    passages.end();
    JobLogContents contents{.passages = std::move(passages.all), .strayRows = log.finish()};
    if (!records)
        return contents;
    if (records->run().launches.empty() && records->refusal().empty()) {
        const std::string cause = "too short: it ends before its first record does, so nothing was measured";
        collector.refuse(cause);
        collector.lose(cause);
    } else if (records->run().launches.empty()) {
        collector.refuse("the run never started: " +
                         records->refusal().substr(0, records->refusal().find_last_not_of('.') + 1));
        collector.fail("it never started");
    }
    contents.recorded = records->take();
    return contents;
}

} // namespace mpilens::formats
