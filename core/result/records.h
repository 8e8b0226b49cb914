// The .mpilens format, in both directions: one JSON object a line. docs/file-format.md describes it.
#pragma once

#include "core/result/run.h"

#include <functional>
#include <memory>

namespace mpilens
{

/// The newest that is read. Only a file whose launches are interleaved needs it; any other is written as version 1.
constexpr int formatVersion = 2;

/// Every record begins with this, which tells it from launcher chatter.
constexpr std::string_view recordPrefix = R"({"mpilens":)";

/// The result of one batch, as the engine reports it.
struct SampleRecord {
    Bytes bytes = 0;
    int repetitions = 0;
    double seconds = 0;
    std::map<std::string, double> columns;
};

/// What only the launching side knows, and adds to the engine's start record.
struct LaunchContext {
    std::string runCommand;
    std::string launchCommand;
    Settings launcher;
    int plannedLaunches = 1;
    std::string label; ///< What sets this launch's series apart in a sweep over launches: "4 ranks".
    std::string mca;   ///< The NAME=VALUE of --sweep-mca, if any.
    std::string env;   ///< The same of --sweep-env.
    Pairing pairing;
    int member = 0;           ///< Its number among the launches that take turns.
    bool interleaved = false; ///< Those launches write to one file.
};

struct Progress {
    double fraction = 0; ///< Of the current launch.
    std::string phase;
};

/// Each function gives whole lines, newline included, all under the 4096 bytes that mpirun forwards in one piece.
namespace record
{
std::string start(const Launch& launch);
/// Any line but a start record is left as it is.
std::string withContext(std::string_view text, const LaunchContext& context);
/// Marks the records as those of one of the launches that take turns. Member 0 needs no mark.
std::string ofMember(std::string lines, int member);
/// Declares the series' identity, not its points. Ids count from 0 in each launch.
std::string series(int id, const Series& series);
std::string samples(int series, int round, std::span<const SampleRecord> measured);
std::string step(int series, const Step& step);
std::string stop(int series, std::string_view reason, std::span<const Bytes> sizes);
std::string arrivals(int series, Bytes bytes, const Arrivals& arrivals);
std::string progress(const Progress& progress);
std::string log(std::string_view text);
std::string warning(std::string_view text);
std::string end(Ending ending, std::string_view message = {});
/// Whether the line is what end() gives for Ending::Corrupt.
bool endsAsCorrupt(std::string_view line);
} // namespace record

/// "start", "samples"...; empty for a line that holds no record. The rest of the record is not looked at.
std::string_view recordKind(std::string_view line);

class PartJoiner;

/// Fills in the traits that a file does not store, from the series' benchmark and settings. See applyCatalogue.
using CompleteTraits = void (*)(Series& series);

/// A "samples" record.
struct SampleBatch {
    int member = 0;
    int series = 0;
    int round = 0;
    std::vector<Bytes> sizes;
    std::vector<double> seconds;
    std::map<std::string, std::vector<double>> columns;
};

enum class LineKind { Chatter, Damaged, Start, Data, Progress, End };

/// Builds a Run from lines, as they arrive or from a file.
class RecordReader
{
public:
    RecordReader(std::string source, CompleteTraits completeTraits);

    /// Takes one line without its newline. Throws InputError only for a newer format version.
    LineKind read(std::string_view line);

    /// Takes the place of read() for a line that the caller has parsed. If it returns false, the line must go to
    /// read().
    bool readSamples(const SampleBatch& batch);

    /// Whether a record has held a measurement.
    bool hasResults() const { return m_hasResults; }
    const Run& run() const { return m_run; }
    Run take() { return std::move(m_run); }
    const Progress& progress() const { return m_progress; }
    /// The message of an end record that came before any start: the engine refused the plan.
    const std::string& refusal() const { return m_refusal; }
    /// The index into Run::launches of a member's latest launch; -1 if it has none, or its start is not yet whole.
    int launchOf(int member) const;

private:
    struct Record;
    /// What is known of the launch that one member is writing.
    struct Source {
        int launch = -1;
        std::map<int, std::size_t> seriesById;
        std::optional<std::size_t> dataSet; ///< Index into Run::dataSets.
        std::shared_ptr<PartJoiner> unfinished;
    };

    LineKind guarded(const std::function<LineKind()>& action);
    LineKind receive(Record record);
    void finishParts(Source& source);
    LineKind apply(const Record& record, Source& source);
    void startLaunch(const Record& record, Source& source);
    void startUnknownLaunch(const std::string& benchmark, Source& source);
    bool isOpen(const Source& source) const;
    void endLaunch(const Record& record, Source& source);
    void declareSeries(const Record& record, Source& source);
    void addSamples(const SampleBatch& batch, const Source& source);
    void addArrivals(const Record& record, const Source& source);
    bool applyToDataSet(const CheckedJson& json, const std::string& kind, Source& source);
    template <typename Kind>
    void declareDataSet(Kind data, const CheckedJson& json, Source& source);
    Series& seriesOf(const Record& record, const Source& source);

    Run m_run;
    CompleteTraits m_completeTraits;
    Progress m_progress;
    std::string m_refusal;
    std::map<int, Source> m_sources;      ///< By member.
    std::vector<int> m_declaringLaunches; ///< For each series, the launch that declared it first.
    bool m_hasLabels = false;
    bool m_hasResults = false;
    long m_line = 0;
    long m_points = 0;
};

/// Whether the text holds a record anywhere.
bool holdsRecords(std::string_view text);

/// A whole file. Throws InputError if it holds no launch or is from a newer version.
Run readRecords(std::string_view text, const std::string& source, CompleteTraits completeTraits);

} // namespace mpilens
