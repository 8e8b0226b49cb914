#include "core/lessons/manualmodel.h"

#include <cmath>

namespace mpilens::lessons
{

std::vector<Residual> residualsOf(const ManualModel& model, const Curve& curve)
{
    std::vector<Residual> residuals;
    for (const Summary& point : curve.points)
        if (point.time > 0)
            residuals.push_back(
                {point.bytes, *point.time, 1 - model.timeAt(static_cast<double>(point.bytes)) / *point.time});
    return residuals;
}

double errorOf(const ManualModel& model, const Curve& curve)
{
    const auto residuals = residualsOf(model, curve);
    double squares = 0;
    for (const Residual& residual : residuals)
        squares += residual.relative * residual.relative;
    return residuals.empty() ? 0 : std::sqrt(squares / static_cast<double>(residuals.size()));
}

std::optional<ManualModel> bestManualModel(const Curve& curve)
{
    const Fit fit = fitCurve(curve, {Model::Weighted});
    if (!fit.ok() || fit.pieces.front().secondsPerByte.value <= 0)
        return std::nullopt;
    return ManualModel{fit.latency.value, 1 / fit.pieces.front().secondsPerByte.value};
}

} // namespace mpilens::lessons
