// A schedule as a tree of workload, job, frame and kernel, with each node's work and times, in a chosen order.
#pragma once

#include "core/schedule/breakdown/series.h"
#include "core/schedule/breakdown/timedschedule.h"

namespace mpilens::schedule
{

enum class Tier : char { Root, Workload, Job, Frame, Kernel };
enum class Column { Name, Ranks, Value, Predicted, Versus, Measured, Error };

struct Node {
    Tier tier = Tier::Root;
    std::array<bool, maxMachines> lowerBound{}; ///< Part of it is not predicted.
    int parent = 0;
    int firstChild = 0; ///< Its children are consecutive nodes.
    int children = 0;
    int row = 0; ///< Its place among its siblings, once sorted.
    int ranks = 0;
    Slice slice; ///< For a workload, that of its first job.
    double value = 0;
    std::array<double, maxMachines> predicted{}; ///< NaN where unknown. Above a job, the sum over jobs.
    double measured = 0;                         ///< NaN where unknown. Above a job, the sum over jobs.
};

struct TreeOptions {
    Metric metric = Metric::Flops;
    Column sortBy = Column::Name; ///< Sorting by name keeps the schedule's order.
    bool descending = false;
    Tier deepest = Tier::Kernel;

    bool operator==(const TreeOptions&) const = default;
};

/// Node 0 is the root. A node's number depends only on the schedule, the selection and the depth.
class Tree
{
public:
    Tree(TimedSchedule timed, std::span<const Slice> jobs, const TreeOptions& options);

    const TimedSchedule& timed() const { return m_timed; }
    const TreeOptions& options() const { return m_options; }
    int size() const { return static_cast<int>(m_nodes.size()); }
    const Node& operator[](int node) const { return m_nodes[node]; }
    int childAt(int node, int row) const { return m_sorted[m_nodes[node].firstChild + row]; }

    std::string nameOf(int node) const;
    /// NaN where there is none. The error is (predicted - measured) / measured.
    double numberAt(int node, Column column) const;
    /// The node's number as a fraction of the whole tree's, or 0 where that has no meaning.
    double shareAt(int node, Column column) const;
    Selection selectionOf(int node) const;

private:
    void addChildren(int parent, std::span<const Slice> slices);
    void fillIn(Node& node) const;
    void sortChildren(const Node& parent);

    TimedSchedule m_timed;
    TreeOptions m_options;
    std::vector<Node> m_nodes;
    std::vector<int> m_sorted;
};

} // namespace mpilens::schedule
