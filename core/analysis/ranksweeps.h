// Finds the curves that differ only in their rank count, and keeps those of different machines apart.
#pragma once

#include "core/analysis/curve.h"

namespace mpilens
{

/// Where a curve comes from, and what the user calls it.
struct CurveSource {
    std::string file;
    std::string setup;      ///< The MPI library and its settings, as far as the file states them.
    std::string title;      ///< Of its run.
    bool isTitled = false;  ///< The user chose that title.
    std::string group;      ///< The user's group of runs, if any.
    std::string seriesName; ///< The user's name for this curve, if any.
};

/// With a title that is the file's name, and nothing from the user.
CurveSource curveSourceOf(const Run& run, const Series& series);

/// One benchmark on one machine.
struct RankSweep {
    std::string name;                 ///< Unique among the sweeps. It names the machine if there are several.
    std::vector<std::size_t> members; ///< Indices of curves, by rising rank count. A count may repeat.
};

/// Every curve is in exactly one sweep, and one of unknown rank count is alone in it. Sweeps of one curve come last.
///
/// A machine is the runs of one group, or else those to which the user gave one title, or else one file with several
/// rank counts. Other files of one setup are joined by their paths; docs/figures.md has the rules. Without `sources`,
/// all curves are taken to come from one file.
std::vector<RankSweep> rankSweepsOf(std::span<const Curve> curves, std::span<const CurveSource> sources = {});

} // namespace mpilens
