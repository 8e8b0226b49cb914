// What was measured. A live run, a saved run and another tool's file are all a Run. Units: seconds and bytes.
#pragma once

#include "core/base/settings.h"
#include "core/result/dataset.h"
#include "core/result/environment.h"
#include "core/result/runsetup.h"

#include <optional>

namespace mpilens
{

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
    std::string label;                        ///< What sets its series apart in a sweep over launches: "4 ranks".
    std::map<std::string, std::string> swept; ///< The settings that its series get from that sweep: "mca", "env".
    std::optional<RunSetup> maskedSetup;      ///< What setupOf gave before its text was masked. Ask setupOf.

    /// Gives a series that it measured its label and its swept settings.
    void mark(Series& series) const;
};

struct Run {
    std::string source;  ///< The path it was read from or is written to.
    std::string tool;    ///< "mpilens", "OSU 7.4"...
    std::string command; ///< The mpilens command that repeats it, if known.
    std::vector<Series> series;
    /// Series that a selection left out. They still count in finding drift, so that selecting changes no result.
    std::vector<Series> unselected;
    std::vector<Launch> launches; ///< Empty for another tool's file.
    int plannedLaunches = 0;
    long dataRows = 0;                 ///< How many rows of another tool's file held a measurement.
    std::vector<std::string> log;      ///< Lines that were not results: launcher chatter.
    std::vector<std::string> warnings; ///< What the reader skipped or guessed, with line numbers.
    std::vector<DataSet> dataSets;     ///< Results that are not curves.
    /// Signs that results are missing from another tool's file, such as a row that is cut off. Each is also a warning.
    std::vector<std::string> losses;
    std::string failure; ///< What shows that another tool's job crashed or was killed; empty if nothing does.
    /// A sentence that shows that another tool found wrong data, without saying at which size; empty if it found none.
    std::string corruption;
    std::optional<RunSetup> maskedSetup; ///< What setupOf gave before its log was left out. Ask setupOf.
    Origin origin;                       ///< What the file's text, path or modification time says. Ask originOf.

    /// Complete only if every planned launch was; otherwise the first other ending.
    Ending ending() const;
    /// Whether it has a point or a data set.
    bool hasResults() const;

    /// Its data sets of one kind.
    template <KindOfData Kind>
    std::vector<const Kind*> all() const
    {
        std::vector<const Kind*> found;
        for (const DataSet& data : dataSets)
            if (const Kind* one = std::get_if<Kind>(&data))
                found.push_back(one);
        return found;
    }
};

/// "complete", "incomplete", "incomplete (stopped)"...
std::string describe(Ending ending);

} // namespace mpilens
