#include "core/formats/joblog.h"

#include "core/formats/exporters.h"
#include "core/formats/readers/reader.h"
#include "core/formats/sampleparser.h"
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

/// Whether a line that no reader took begins like a row, as opposed to "2 more processes have sent help".
bool looksLikeRow(const Line& line)
{
    if (!isDigit(line.text.front()))
        return false;
    const auto numbers = std::ranges::count_if(line.words, [](std::string_view word) { return isDigit(word[0]); });
    const bool sentence = line.words.size() > 3 && std::ranges::all_of(line.words[1], [](char c) { return c >= 'a'; });
    return holds(line.text, "-->") || 2 * numbers >= std::ssize(line.words) || (!sentence && scaled(line.words[0]));
}

class JobLog
{
public:
    explicit JobLog(Collector& collector) : m_out(collector), m_readers(allReaders(collector)) {}

    /// Whether the line was a result, or belonged to one.
    bool take(const Line& line)
    {
        if (line.text.starts_with(identityComment)) {
            m_out.declare(line.text.substr(identityComment.size()));
            return true;
        }
        if (line.unterminated && inTable() && looksCutOff(line, m_previous)) {
            m_out.cutOff(line.number);
            return true;
        }
        if (offer(line)) {
            m_previous = endOf(line);
            return true;
        }
        if (inTable() && looksLikeRow(line))
            m_out.notUnderstood(line.number);
        return false;
    }

    void finish()
    {
        close();
        for (const auto& reader : m_readers)
            reader->finish();
    }

private:
    void close()
    {
        if (m_active)
            m_active->close();
    }

    bool inTable() const { return m_active && m_active->inTable(); }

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
};

} // namespace

Run readJobLog(std::string_view text, Collector& collector)
{
    std::optional<RecordReader> records;
    if (holdsRecords(text))
        records.emplace(collector.source(), applyCatalogue);
    JobLog log(collector);
    SampleParser samples;
    Lines lines(text);
    while (const Line* line = lines.next()) {
        const bool record = records && holdsRecords(line->raw);
        if (const SampleBatch* batch = record ? samples.parse(line->raw) : nullptr;
            batch && records->readSamples(*batch))
            continue;
        const bool done = !record && (line->text.empty() || log.take(*line));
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
    log.finish();
    if (!records)
        return {};
    if (records->run().launches.empty() && records->refusal().empty()) {
        const std::string cause = "too short: it ends before its first record does, so nothing was measured";
        collector.refuse(cause);
        collector.lose(cause);
    } else if (records->run().launches.empty()) {
        collector.refuse("the run never started: " +
                         records->refusal().substr(0, records->refusal().find_last_not_of('.') + 1));
        collector.fail("it never started");
    }
    return records->take();
}

} // namespace mpilens::formats
