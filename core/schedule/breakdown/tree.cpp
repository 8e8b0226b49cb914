#include "core/schedule/breakdown/tree.h"

#include "core/base/cancellation.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_map>

namespace mpilens::schedule
{
namespace
{

/// In order of first appearance.
std::vector<Selection> byWorkload(const Schedule& schedule, std::span<const Slice> jobs)
{
    std::vector<Selection> groups;
    std::unordered_map<std::string_view, std::size_t> places;
    for (const Slice& job : jobs) {
        const auto [place, isNew] = places.try_emplace(schedule.bodyOf(job.job).workload, groups.size());
        if (isNew)
            groups.emplace_back();
        groups[place->second].push_back(job);
    }
    return groups;
}

} // namespace

Tree::Tree(TimedSchedule timed, std::span<const Slice> jobs, const TreeOptions& options)
    : m_timed(std::move(timed)), m_options(options), m_nodes(1)
{
    const Schedule& schedule = *m_timed.schedule;
    const auto workloads = byWorkload(schedule, jobs);
    std::size_t size = 1 + workloads.size();
    for (const Slice& job : jobs)
        size += 1 + (options.deepest > Tier::Job ? schedule.bodyOf(job.job).frameEnds.size() + job.end - job.begin : 0);
    m_nodes.reserve(size);

    Selection slices;
    std::ranges::transform(workloads, std::back_inserter(slices), [](const Selection& group) { return group.front(); });
    addChildren(0, slices);
    for (int index = 1; index < std::ssize(m_nodes) && m_nodes[index].tier < options.deepest; ++index) {
        const auto [job, begin, end] = m_nodes[index].slice;
        slices.clear();
        if (m_nodes[index].tier == Tier::Workload)
            slices = workloads[index - 1];
        else if (m_nodes[index].tier == Tier::Job)
            for (const std::size_t frameEnd : schedule.bodyOf(job).frameEnds)
                slices.push_back({job, slices.empty() ? begin : slices.back().end, frameEnd});
        else
            for (std::size_t kernel = begin; kernel < end; ++kernel)
                slices.push_back({job, kernel, kernel + 1});
        addChildren(index, slices);
    }

    m_sorted.resize(m_nodes.size());
    std::iota(m_sorted.begin(), m_sorted.end(), 0);
    std::for_each(m_nodes.rbegin(), m_nodes.rend(), [this](auto& node) {
        throwIfCancelled();
        fillIn(node);
        sortChildren(node);
    });
}

void Tree::addChildren(int parent, std::span<const Slice> slices)
{
    const auto tier = static_cast<Tier>(static_cast<int>(m_nodes[parent].tier) + 1);
    m_nodes[parent].firstChild = static_cast<int>(m_nodes.size());
    m_nodes[parent].children = static_cast<int>(slices.size());
    for (const Slice& slice : slices)
        m_nodes.push_back({.tier = tier, .parent = parent, .slice = slice});
}

void Tree::fillIn(Node& node) const
{
    if (node.tier < Tier::Job) {
        for (const Node& child : std::span(m_nodes).subspan(node.firstChild, node.children)) {
            node.ranks = std::max(node.ranks, child.ranks);
            node.value += child.value;
            node.measured += child.measured;
            for (std::size_t machine = 0; machine < maxMachines; ++machine) {
                node.predicted[machine] += std::isnan(child.predicted[machine]) ? 0 : child.predicted[machine];
                node.lowerBound[machine] |= child.lowerBound[machine];
            }
        }
        return;
    }
    const Schedule& schedule = *m_timed.schedule;
    const Body& body = schedule.bodyOf(node.slice.job);
    node.ranks = body.external ? 0 : body.ranks;
    node.measured = m_timed.measured ? m_timed.measured->secondsOf(node.slice).value_or(NAN) : NAN;
    for (std::size_t kernel = node.slice.begin; kernel < node.slice.end; ++kernel)
        node.value += valueOf(schedule.kernels[kernel], m_options.metric);
    for (std::size_t machine = 0; machine < m_timed.predictions.size(); ++machine) {
        const Prediction& prediction = *m_timed.predictions[machine];
        node.predicted[machine] = body.external ? NAN : secondsOf(schedule, prediction, node.slice);
        node.lowerBound[machine] = body.external;
        for (std::size_t kernel = node.slice.begin; kernel < node.slice.end; ++kernel)
            node.lowerBound[machine] |= std::isnan(prediction.kernels[kernel].longest);
    }
}

void Tree::sortChildren(const Node& parent)
{
    const auto children = std::span(m_sorted).subspan(parent.firstChild, parent.children);
    if (m_options.sortBy != Column::Name && children.size() > 1)
        std::ranges::stable_sort(children, {}, [&](int node) {
            const double number = numberAt(node, m_options.sortBy);
            if (std::isnan(number))
                return HUGE_VAL;
            return m_options.descending ? -number : number;
        });
    else if (m_options.descending)
        std::ranges::reverse(children);
    for (int row = 0; row < parent.children; ++row)
        m_nodes[children[row]].row = row;
}

std::string Tree::nameOf(int node) const
{
    const Node& it = m_nodes[node];
    if (it.tier == Tier::Root)
        return "sum of all jobs";
    const Schedule& schedule = *m_timed.schedule;
    const Body& body = schedule.bodyOf(it.slice.job);
    switch (it.tier) {
    case Tier::Workload:
        return body.workload.empty() ? "(no workload)" : body.workload;
    case Tier::Job:
        return fmt::format("job {}{}{}{}", schedule.jobs[it.slice.job].id, body.name.empty() ? "" : " ", body.name,
                           body.external ? " (external)" : "");
    case Tier::Frame:
        return fmt::format("frame {}", node - m_nodes[it.parent].firstChild);
    default:
        return std::string(kernelNames[static_cast<std::size_t>(schedule.kernels[it.slice.begin].type)]);
    }
}

double Tree::numberAt(int node, Column column) const
{
    const Node& it = m_nodes[node];
    const auto predicted = [&](std::size_t machine) {
        return machine < m_timed.predictions.size() ? it.predicted[machine] : NAN;
    };
    switch (column) {
    case Column::Ranks:
        return it.ranks > 0 ? static_cast<double>(it.ranks) : NAN;
    case Column::Value:
        return it.ranks > 0 ? it.value : NAN;
    case Column::Predicted:
        return predicted(0);
    case Column::Versus:
        return predicted(1);
    case Column::Measured:
        return m_timed.measured ? it.measured : NAN;
    case Column::Error:
        return it.measured > 0 && !it.lowerBound[0] ? predicted(0) / it.measured - 1 : NAN;
    default:
        return NAN;
    }
}

double Tree::shareAt(int node, Column column) const
{
    const double share = numberAt(node, column) / numberAt(0, column);
    return column >= Column::Value && column < Column::Error && share > 0 ? std::min(share, 1.0) : 0;
}

Selection Tree::selectionOf(int node) const
{
    const Node& it = m_nodes[node];
    if (it.tier >= Tier::Job)
        return {it.slice};
    Selection selection;
    for (int child = it.firstChild; child < it.firstChild + it.children; ++child)
        std::ranges::copy(selectionOf(child), std::back_inserter(selection));
    std::ranges::sort(selection, {}, &Slice::job);
    return selection;
}

} // namespace mpilens::schedule
