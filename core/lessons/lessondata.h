// The runs behind a lesson, and the measures that its formulas can take of them. docs/teaching.md lists the measures.
#pragma once

#include "core/analysis/fit.h"
#include "core/lessons/amount.h"
#include "core/schedule/predict/prediction.h"

#include <cmath>
#include <memory>

namespace mpilens::lessons
{

struct SeriesPlace {
    std::size_t run = 0;
    std::size_t series = 0;
};

/// A curve that a lesson has named.
struct MeasuredCurve {
    std::vector<SeriesPlace> places; ///< All series that fit the name, by rising rank count. The rest is of the last.
    std::shared_ptr<const Run> run;
    Curve curve;
    Fit piecewise;
    Fit weighted;
    Fit ols;
    bool crowded = false; ///< Its run had more ranks than cores.

    /// Whether its times are too few or too scattered to have a cause put to them.
    bool disturbed() const;
};

struct LessonData {
    std::vector<std::shared_ptr<const Run>> runs;
    std::map<std::string, MeasuredCurve> subjects; ///< Without the names that no series fits.
    bool recorded = false;
    double linkBytesPerSecond = NAN; ///< The nominal rate of a recording's links.
    std::shared_ptr<const schedule::Schedule> schedule;
    std::optional<schedule::Profile> profile; ///< Only with a schedule.
};

struct Measure {
    /// `subject` is null unless the measure is of a curve. NaN where the runs do not give the figure.
    using Take = double (*)(const LessonData& lessonData, const MeasuredCurve* measured,
                            std::span<const double> arguments);

    bool ofCurve = false;        ///< Its first argument names a curve.
    std::vector<Unit> arguments; ///< The others.
    Amount like;                 ///< The kind of its result.
    Take take = nullptr;
};

const std::map<std::string, Measure, std::less<>>& measures();

} // namespace mpilens::lessons
