// What a replay measures: the time of each of a schedule's kernels, in the order in which they ran.
#pragma once

#include "core/result/kinds/kind.h"

#include <span>

namespace mpilens
{

struct TimedKernel {
    int number = 0;          ///< Counts from 0 in each launch.
    double seconds = 0;      ///< On the slowest rank.
    double addedSeconds = 0; ///< How much later the job's last rank finishes this kernel than the one before it.
    int launch = 0;          ///< Index into Run::launches.
};

/// Of all launches that repeat one replay.
struct Timeline {
    std::string name;
    int ranks = 0;
    std::vector<TimedKernel> kernels; ///< In the order in which they were recorded.

    /// For each number that has a time, its times in all launches.
    std::map<int, std::vector<TimedKernel>> byNumber() const;
    /// Records and exports hold a timeline in the layout of a series. Nothing for any other series.
    static std::optional<Timeline> exportedAs(const Series& series);

    // See KindOfData.
    static constexpr std::string_view noun = "timeline";
    static constexpr std::string_view declarationRecord = "series";
    static constexpr std::string_view dataRecord = "samples";
    static std::optional<Timeline> declaredBy(const CheckedJson& record);
    void append(const CheckedJson& record, int launch);
    bool isContinuedBy(const Timeline& later) const { return later.ranks == ranks; }
    void exportTo(ExportSink& sink, ExportLayout layout) const;
    void forEachText(const TextVisitor& visit) { visit(name, TextKind::Other); }
};

namespace record
{
std::string timeline(int ranks);
std::string kernels(std::span<const TimedKernel> kernels);
} // namespace record

} // namespace mpilens
