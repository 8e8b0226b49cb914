// The runs behind a lesson, and the measures that its formulas can take of them. docs/teaching.md lists the measures.
#pragma once

#include "core/analysis/fit.h"
#include "core/lessons/amount.h"
#include "core/schedule/predict/prediction.h"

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
    std::optional<schedule::Profile> profile; ///< Only with a schedule.
};

struct Measure {
    /// `measured` is null unless the measure takes a curve. The result is NaN if the runs do not give the value.
    using Function = double (*)(const LessonData& lessonData, const MeasuredCurve* measured,
                                std::span<const double> arguments);

    bool takesCurve = false;     ///< Its first argument names a curve.
    std::vector<Unit> arguments; ///< The units of the other arguments.
    Amount like;                 ///< The kind of its result.
    Function function = nullptr;
};

const std::map<std::string, Measure, std::less<>>& measures();

} // namespace mpilens::lessons
