// The runs behind a lesson, and the measures that its formulas can take of them. docs/lesson-format.md lists them.
#pragma once

#include "core/analysis/fit.h"
#include "core/lessons/amount.h"
#include "core/schedule/predict/prediction.h"
#include "core/schedule/recording/breakdown.h"

#include <cmath>
#include <memory>

namespace mpilens::lessons
{

struct SeriesIndex {
    std::size_t run = 0;
    std::size_t series = 0;
};

/// A curve that a lesson has named.
struct MeasuredCurve {
    std::vector<SeriesIndex>
        matches; ///< All series that match, by increasing rank count. The other members describe the last.
    std::shared_ptr<const Run> run;
    Curve curve;
    Fit piecewise;
    Fit weighted;
    Fit ols;
    bool oversubscribed = false; ///< Its run had more ranks than cores.

    /// Whether its times are too few or too scattered to be explained.
    bool disturbed() const;
};

struct LessonData {
    std::vector<std::shared_ptr<const Run>> runs;
    std::map<std::string, MeasuredCurve> curvesByName; ///< A name that matches no series is left out.
    bool recorded = false;
    double linkBytesPerSecond = NAN; ///< The nominal rate of a recording's links.
    std::shared_ptr<const schedule::Schedule> schedule;
    std::optional<schedule::Profile> profile;            ///< Only with a schedule.
    std::shared_ptr<const recording::Breakdown> program; ///< A recorded program, if one is among the files.
    /// From the first curve that is a ping-pong; see messageTimesOf(). Textbook costs are built on it.
    std::optional<Fit> messageTimes;

    /// Whether a run was stopped, failed or is cut off.
    bool isIncomplete() const;
};

/// A model that passes through each measured time of a ping-pong, so that a cost which is drawn from it agrees with
/// one that the text works out from those times.
Fit messageTimesOf(const MeasuredCurve& pingpong);

/// The textbook's time for the algorithm that a series measured. NaN without such an algorithm or a ping-pong.
double textbookSeconds(const LessonData& lessonData, const Series& series, double bytes, int ranks);

struct Measure {
    using Curves = std::span<const MeasuredCurve* const>;
    /// The result is NaN if the runs do not give the value.
    using Function = double (*)(const LessonData& lessonData, Curves curves, std::span<const double> arguments);

    std::size_t curves = 0;      ///< How many of its first arguments name curves.
    std::vector<Unit> arguments; ///< The units of the other arguments.
    Amount like;                 ///< The kind of its result.
    Function function = nullptr;
};

const std::map<std::string, Measure, std::less<>>& measures();

} // namespace mpilens::lessons
