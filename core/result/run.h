// What was measured. A live run, a saved run and another tool's file are all a Run. Units: seconds and bytes.
#pragma once

#include "core/base/settings.h"
#include "core/result/environment.h"
#include "core/result/pairmap.h"
#include "core/result/traits.h"

#include <optional>

namespace mpilens
{

/// One timed batch, as the time of one operation.
struct Sample {
    double seconds = 0;
    int launch = 0; ///< Index into Run::launches; 0 where the source has none.
    int round = -1; ///< Samples of one launch and round were taken moments apart. -1 where that is not known.
};

/// Values that another tool computed itself, converted to seconds and bytes but otherwise as printed.
struct ReportedValues {
    std::optional<double> time; ///< The tool's headline time; SeriesTraits::statistic says which it is.
    std::optional<double> minimum;
    std::optional<double> mean;
    std::optional<double> maximum;
    std::optional<double> bandwidth;
};

struct Point {
    Bytes bytes = 0;
    std::vector<Sample> samples;
    ReportedValues reported;
    /// By SeriesColumn::name: a value for each sample, or a single one.
    std::map<std::string, std::vector<double>> columns;
    /// Further text, such as "stop", the reason why sampling ended.
    std::map<std::string, std::string> notes;
};

/// A jump in time between two adjacent sizes, confirmed by the engine.
struct Step {
    Bytes below = 0;
    Bytes above = 0;
    double ratio = 1;        ///< Time above over time below, from paired timings.
    bool rendezvous = false; ///< A send starts to wait for a late receiver here.
};

/// One curve.
struct Series {
    std::string name;      ///< Unique within its run.
    std::string benchmark; ///< The catalogue's name wherever one fits, also for another tool's series.
    int ranks = 0;         ///< How many took part; 0 if unknown.
    std::map<std::string, std::string> settings; ///< What sets this curve apart: "mode", "algorithm", "mca"...
    SeriesTraits traits;
    /// Bandwidth is transfers × bytes / time, and message rate transfers / time. 0 where neither means anything.
    double transfers = 1;
    std::vector<SeriesColumn> columns; ///< Those that its points have, in Point::columns.
    std::vector<Point> points;         ///< By rising size.
    std::vector<Step> steps;           ///< By rising size.
    /// For another tool's table that a log holds again, the name of the first. Each counts as a launch of that one.
    std::string repeats;
    int launch = -1; ///< For another tool's table, the index into Run::launches of the launch that printed it, if any.
    std::string guessedUnit; ///< Of a table's times or bandwidths, where neither the file nor an option states it.
    std::vector<Bytes> gaps; ///< Sizes that another tool gave up on, as after a time-out.

    /// Empty if it has no such setting.
    std::string setting(const std::string& key) const { return settings.contains(key) ? settings.at(key) : ""; }
    bool hasSizes() const { return traits.size != SizeKind::None; }
    /// Adds a column that a file names, unless it is there.
    void declareColumn(const std::string& columnName);
    /// The point of this size, which is inserted if there is none.
    Point& at(Bytes bytes);
};

enum class Ending {
    Unknown, ///< No end record: still running, killed, or cut off.
    Complete,
    Stopped,
    Failed,
    Corrupt, ///< A payload arrived changed.
};

/// Ties a launch to the launches of other configurations that were measured beside it.
struct Pairing {
    std::string group; ///< Shared by the launches of one pair, or of one pass of a sweep. Empty for a launch alone.
    /// All were alive at once, and rounds of one number were measured together. Otherwise they ran in random order.
    bool tookTurns = false;
    bool sequential = false; ///< Pairs were added until there was a verdict, which the test must allow for.
};

/// One start of the engine.
struct Launch {
    std::string benchmark;
    Settings options;    ///< The engine's options, defaults included.
    Settings launcher;   ///< The launch options; empty when the engine was started by hand.
    std::string command; ///< What started it.
    Environment environment;
    Ending ending = Ending::Unknown;
    std::string message; ///< Why it ended early.
    Pairing pairing;
};

struct Run {
    std::string source;  ///< The path it was read from or is written to.
    std::string tool;    ///< "mpilens", "OSU 7.4"...
    std::string command; ///< The mpilens command that repeats it, if known.
    std::vector<Series> series;
    /// Series that a selection left out. They still count in finding drift, so that selecting changes no figure.
    std::vector<Series> unselected;
    std::vector<Launch> launches; ///< Empty for another tool's file.
    int plannedLaunches = 0;
    long dataRows = 0;                 ///< How many rows of another tool's file held a measurement.
    std::vector<std::string> log;      ///< Lines that were not results: launcher chatter.
    std::vector<std::string> warnings; ///< What the reader skipped or guessed, with line numbers.
    std::vector<PairMap> pairMaps;     ///< Of the pairs benchmark, which makes no series.
    /// Signs that results are missing from another tool's file, such as a row that is cut off. Each is also a warning.
    std::vector<std::string> losses;
    std::string failure; ///< What shows that another tool's job crashed or was killed; empty if nothing does.

    /// Complete only if every planned launch was; otherwise the first other ending.
    Ending ending() const;
};

/// Its name, or that of the table that it repeats.
const std::string& pooledName(const Series& series);
/// The series without its points.
Series identityOf(const Series& series);
/// The index of the first launch that has samples of it; past all launches if none has.
int firstLaunchOf(const Series& series);
/// Whether a point's notes say that another tool found its data corrupt.
bool failsValidation(const std::map<std::string, std::string>& notes);

/// "complete", "incomplete", "incomplete (stopped)"...
std::string describe(Ending ending);

} // namespace mpilens
