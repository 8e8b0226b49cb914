// How curves are drawn.
#pragma once

#include "core/analysis/fit.h"
#include "core/view/figure/figuresettings.h"

namespace mpilens
{

enum class Band { Interval, Quartiles, Percentiles, Range, None };

/// As the command line and a workspace spell them.
inline const std::vector<std::string> bandNames = {"interval", "quartiles", "percentiles", "range", "none"};

/// A figure has room for this many panels against ranks.
constexpr std::size_t maxRanksAtSizes = 8;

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
    std::vector<Bytes> againstRanksAt; ///< Plots these sizes against the rank count.
    double leastEffect = 0.05;
    FigureSettings figure;

    bool operator==(const ViewOptions&) const = default;
};

} // namespace mpilens
