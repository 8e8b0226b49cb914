// Tells apart the logs of another tool that only their paths or their numbers of nodes tell apart, such as shm/ and
// tcp/, so that they do not count as launches of one thing.
#pragma once

#include "core/result/run.h"

#include <set>

namespace mpilens
{

/// The key in Series::settings of a series that is marked.
inline const std::string pathSetting = "path";

class PathKinds
{
public:
    /// The runs must outlive it.
    explicit PathKinds(std::span<Run> runs);

    /// The names that series would get, such as "OSU Latency, shm". Empty if each series is of one kind.
    std::set<std::string> names() const;
    /// Whether the kinds of some series differ in their times by more than a quarter.
    bool differInTimes() const;
    /// Gives the series those names, and the setting.
    void mark() const;

private:
    /// By a series' name, and then by what sets its kind apart. Only names that have several kinds are here.
    std::map<std::string, std::map<std::string, std::vector<Series*>>> m_kinds;
};

} // namespace mpilens
