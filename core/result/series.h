// One curve: times against size. Units: seconds and bytes.
#pragma once

#include "core/base/units.h"
#include "core/result/origin.h"
#include "core/result/traits.h"

#include <map>
#include <memory>
#include <optional>
#include <vector>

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

/// The column that holds the bandwidth that another tool printed for each repeat of a size.
inline const std::string repeatBandwidth = "printed_Bps";

/// Of a collective whose ranks start by a common clock: when each entered and left one typical call.
struct Arrivals {
    std::vector<double> arrivalSeconds; ///< By rank, from the first arrival.
    std::vector<double> exitSeconds;
    int root = -1;      ///< -1 if the collective has none.
    long calls = 0;     ///< All that were started at this size.
    long lateCalls = 0; ///< Those of them that were discarded, because a rank missed its start.
};

struct Point {
    Bytes bytes = 0;
    std::vector<Sample> samples;
    ReportedValues reported;
    /// By SeriesColumn::name: a value for each sample, or a single one.
    std::map<std::string, std::vector<double>> columns;
    /// Further text, such as "stop", the reason why sampling ended.
    std::map<std::string, std::string> notes;
    std::shared_ptr<const Arrivals> arrivals; ///< Null for most points. The times are those of the last launch.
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
    Origin origin;           ///< What the text above another tool's table says. Ask originOf.

    /// Empty if it has no such setting.
    std::string setting(const std::string& key) const { return settings.contains(key) ? settings.at(key) : ""; }
    bool hasSizes() const { return traits.size != SizeKind::None; }
    /// Adds a column that a file names, unless it is there.
    void declareColumn(const std::string& columnName);
    /// The point of this size, which is inserted if there is none.
    Point& at(Bytes bytes);
};

/// Its name, or that of the table that it repeats.
const std::string& pooledName(const Series& series);
/// Its name without the benchmark's, for a table of one benchmark's series: "naive", "a.mpilens: naive".
std::string shortName(const Series& series);
/// The series without its points.
Series identityOf(const Series& series);
/// The index of the first launch that has samples of it; past all launches if none has.
int firstLaunchOf(const Series& series);
/// Whether a point's notes say that another tool found its data corrupt.
bool failsValidation(const std::map<std::string, std::string>& notes);

} // namespace mpilens
