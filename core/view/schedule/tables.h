// A schedule's values as sentences and table cells, shared by the terminal and the window.
#pragma once

#include "core/schedule/breakdown/composition.h"
#include "core/schedule/breakdown/tree.h"
#include "core/view/schedule/cells.h"

namespace mpilens::schedule
{

/// "1.73 MiB", "1.20 G", "333".
std::string formatAmount(Metric metric, double value);

/// "2 jobs, 11 kernels, up to 5 ranks".
std::string describe(const Schedule& schedule, std::span<const Slice> selection);

/// For a heading: "predicted" and "what if", or the names of two different machines.
std::string machineLabel(const TimedSchedule& timed, std::size_t machine);
/// The columns for which the tree has data.
std::vector<Column> columnsOf(const Tree& tree);
std::string headingOf(const Tree& tree, Column column);
std::string cellOf(const Tree& tree, int node, Column column);
/// What a kernel does, as it would be run: "444 broadcasts of 2 KiB". Empty for other nodes.
std::string detailOf(const Tree& tree, int node);
std::string detailOf(const Schedule& schedule, const Slice& slice);
/// "job 3 forecast, frame 1".
std::string placeOf(const Schedule& schedule, const Slice& kernel);

/// A node and all below it, down to `deepest`.
TextTable treeTable(const Tree& tree, int node, Tier deepest, Audience audience);
/// Empty if no time is known.
TextTable costliestTable(const TimedSchedule& timed, std::span<const Slice> selection, std::size_t most,
                         Audience audience);
TextTable statisticsTable(const Statistics& statistics, Metric metric, Audience audience);
TextTable histogramTable(const Statistics& statistics, Metric metric, Audience audience);
TextTable typeTable(const TimedSchedule& timed, std::span<const Slice> selection, Audience audience);
TextTable trafficTable(const MessageSizes& sizes, Audience audience);
/// A column for each machine: the whole schedule's time, and the split of the selection's.
TextTable predictionTable(const TimedSchedule& timed, std::span<const Slice> selection, Audience audience);
TextTable timelineTable(const TimedSchedule& timed, std::span<const Slice> selection, Audience audience);

/// When the whole schedule ends, why the sum of its jobs differs, and the speed-up of a second machine.
std::string endText(const TimedSchedule& timed);
std::vector<std::string> warningNotes(const Schedule& schedule);
/// A machine's critical path, then its cautions, and the assumptions that it does not share with the first machine.
std::vector<std::string> predictionNotes(const TimedSchedule& timed, std::size_t machine);
/// Empty unless there are both predicted and measured times.
std::string accuracyText(const TimedSchedule& timed, std::span<const Slice> selection);

/// A cell that a spreadsheet would take for a formula gets an apostrophe.
std::string csvOf(const TextTable& table);

} // namespace mpilens::schedule
