// The .mpilens format, in both directions: one JSON object a line. docs/file-format.md describes it.
#pragma once

#include "core/result/run.h"

namespace mpilens
{

constexpr int formatVersion = 1;

/// Every record begins with this, which tells it from launcher chatter.
constexpr std::string_view recordPrefix = R"({"mpilens":)";

/// The result of one batch, as the engine reports it.
struct Measured {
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
    std::string mca;   ///< The swept NAME=VALUE, if any.
};

struct Progress {
    double fraction = 0; ///< Of the current launch.
    std::string phase;
};

/// Each function gives whole lines, newline included.
namespace record
{
std::string start(const Launch& launch);
/// Any line but a start record is left as it is.
std::string withContext(std::string_view text, const LaunchContext& context);
/// Declares the series' identity, not its points. Ids count from 0 in each launch.
std::string series(int id, const Series& series);
/// As many lines as keep each under the 4096 bytes that mpirun forwards in one piece.
std::string samples(int series, int round, std::span<const Measured> measured);
std::string step(int series, const Step& step);
std::string stop(int series, std::string_view reason, std::span<const Bytes> sizes);
/// Declares the map's ends, not its readings.
std::string pairMap(const PairMap& map);
std::string pairs(std::span<const PairReading> readings);
std::string progress(const Progress& progress);
std::string log(std::string_view text);
std::string warning(std::string_view text);
std::string end(Ending ending, std::string_view message = {});
} // namespace record

enum class LineKind { Chatter, Damaged, Start, Data, Progress, End };

/// Builds a Run from lines, as they arrive or from a file.
class RecordReader
{
public:
    explicit RecordReader(std::string source);

    /// Takes one line without its newline. Throws InputError only for a newer format version.
    LineKind read(std::string_view line);

    const Run& run() const { return m_run; }
    Run take() { return std::move(m_run); }
    const Progress& progress() const { return m_progress; }
    /// The message of an end record that came before any start: the engine refused the plan.
    const std::string& refusal() const { return m_refusal; }

private:
    struct Record;
    LineKind apply(const Record& record);
    void startLaunch(const Record& record);
    void declareSeries(const Record& record);
    void addSamples(const Record& record);
    void declarePairMap(const Record& record);
    void addPairs(const Record& record);
    Series& seriesOf(const Record& record);

    Run m_run;
    Progress m_progress;
    std::string m_refusal;
    std::string m_label;
    std::string m_mca;
    std::map<int, std::size_t> m_seriesById; ///< For the current launch.
    bool m_hasPairMap = false;               ///< Likewise.
    long m_line = 0;
    long m_points = 0;
};

/// Whether the text holds a record anywhere.
bool holdsRecords(std::string_view text);

/// A whole file. Throws InputError if it has no whole start record or is from a newer version.
Run readRecords(std::string_view text, const std::string& source);

} // namespace mpilens
