// How curves are drawn.
#pragma once

#include "core/analysis/fit.h"

namespace mpilens
{

enum class Band { Interval, Quartiles, Percentiles, Range, None };

/// As the command line and a workspace spell them.
inline const std::vector<std::string> bandNames = {"interval", "quartiles", "percentiles", "range", "none"};

struct ViewOptions {
    std::vector<Model> models = {
        Model::Piecewise}; ///< The first model gives the headline values. An empty list hides the fit.
    Statistic statistic = Statistic::Median;
    Band band = Band::Interval;
    bool time = true;
    bool bandwidth = true;
    bool rate = false;
    bool residuals = true;
    bool logSize = true;
    bool logTime = true;
    bool logBandwidth = false;
    bool textbook = false;
    bool caches = false;
    std::optional<double> linkBytesPerSecond;
    std::optional<Bytes> againstRanksAt; ///< Plots this size against the rank count.
    double leastEffect = 0.05;

    bool operator==(const ViewOptions&) const = default;
};

} // namespace mpilens
