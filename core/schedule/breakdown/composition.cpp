#include "core/schedule/breakdown/composition.h"

#include <algorithm>
#include <cmath>

namespace mpilens::schedule
{
namespace
{

double addedBy(std::span<const KernelTime> times, std::size_t kernel)
{
    if (kernel >= times.size())
        return 0;
    return times[kernel].finish - (kernel > 0 ? times[kernel - 1].finish : 0);
}

} // namespace

Fit fitOf(const Cost& message)
{
    Series series{.name = "messages", .traits = {.pattern = Pattern::Stream}};
    for (const auto& [bytes, seconds] : message.points)
        if (seconds > 0)
            series.at(bytes).reported.time = seconds;
    return fitCurve(summarise({.series = {series}}).front());
}

ByType byType(const TimedSchedule& timed, std::span<const Slice> selection, Weight weight)
{
    ByType sums{};
    for (const Slice& slice : selection) {
        const Body& body = timed.schedule->bodyOf(slice.job);
        std::span<const KernelTime> times;
        std::size_t first = body.begin;
        if (weight == Weight::Predicted && !timed.predictions.empty()) {
            times = std::span(timed.predictions.front()->kernels).subspan(first);
        } else if (weight == Weight::Measured && timed.measured && timed.measured->jobs.contains(slice.job)) {
            times = timed.measured->jobs.at(slice.job).times;
            first = timed.measured->jobs.at(slice.job).begin;
        }
        for (std::size_t index = std::max(slice.begin, first); index < slice.end; ++index) {
            const Kernel& kernel = timed.schedule->kernels[index];
            double& sum = sums[static_cast<std::size_t>(kernel.type)];
            if (weight == Weight::Kernels)
                sum += 1;
            else if (weight != Weight::Data)
                sum += addedBy(times, index - first);
            else if (kernel.type == KernelType::Memory)
                sum += kernel.amount * body.ranks * kibibyte;
            else if (kernel.type != KernelType::Cpu)
                sum += (kernel.amount + kernel.pairwiseKib) * kibibyte;
        }
    }
    return sums;
}

CostlyKernels costliestKernels(const TimedSchedule& timed, std::span<const Slice> selection, std::size_t most)
{
    CostlyKernels found{.measured = timed.predictions.empty()};
    const auto keepCostliest = [&] {
        std::ranges::stable_sort(found.kernels, std::greater(), &CostlyKernel::seconds);
        found.kernels.resize(std::min(found.kernels.size(), most));
    };
    for (const Slice& slice : selection) {
        for (std::size_t index = slice.begin; index < slice.end; ++index) {
            const Slice one{slice.job, index, index + 1};
            const ByType times = byType(timed, {&one, 1}, found.measured ? Weight::Measured : Weight::Predicted);
            const double seconds = std::ranges::max(times);
            found.seconds += seconds;
            if (found.measured && timed.measured && !timed.measured->secondsOf(one))
                ++found.unmeasured;
            if (seconds > 0)
                found.kernels.push_back({one, seconds});
            if (found.kernels.size() > 2 * most)
                keepCostliest();
        }
    }
    keepCostliest();
    return found;
}

MessageSizes messageSizesOf(const Schedule& schedule, std::span<const Slice> selection, const Profile* profile)
{
    MessageSizes sizes;
    if (profile != nullptr && profile->message.known() && profile->message.measured)
        sizes.fit = fitOf(profile->message);
    for (const Piece& piece : sizes.fit.pieces)
        sizes.byPiece.push_back({piece.from, piece.to});

    std::map<int, Traffic> groups;
    const auto add = [&](Count calls, Bytes bytes, double Traffic::* count, double Traffic::* volume) {
        if (calls == 0)
            return;
        const int key = bytes > 0 ? static_cast<int>(16 * std::log2(bytes)) : -1;
        Traffic& group = groups.try_emplace(key, Traffic{bytes, bytes}).first->second;
        group.from = std::min(group.from, bytes);
        group.to = std::max(group.to, bytes);
        const auto above = std::ranges::upper_bound(sizes.byPiece, bytes, {}, &Traffic::from);
        const auto within = above == sizes.byPiece.begin() ? above : above - 1;
        Traffic* piece = sizes.byPiece.empty() ? nullptr : &*within;
        for (Traffic* traffic : {&group, piece, &sizes.total}) {
            if (traffic != nullptr) {
                traffic->*count += static_cast<double>(calls);
                traffic->*volume += static_cast<double>(calls) * static_cast<double>(bytes);
            }
        }
    };
    for (const Slice& slice : selection) {
        const int ranks = schedule.bodyOf(slice.job).ranks;
        for (std::size_t index = slice.begin; index < slice.end && ranks > 1; ++index) {
            if (schedule.kernels[index].type != KernelType::Mpi)
                continue;
            const Work work = workOf(schedule.kernels[index], ranks);
            add(work.messages, work.messageBytes, &Traffic::messages, &Traffic::messageBytes);
            add(work.count, work.bytes, &Traffic::broadcasts, &Traffic::broadcastBytes);
        }
    }
    for (const auto& [key, group] : groups)
        sizes.bySize.push_back(group);
    return sizes;
}

Accuracy accuracyOf(const TimedSchedule& timed, std::span<const Slice> selection)
{
    Accuracy accuracy;
    if (!timed.measured || timed.predictions.empty())
        return accuracy;
    for (const Slice& slice : selection) {
        for (std::size_t index = slice.begin; index < slice.end; ++index) {
            const double measured = timed.measured->secondsOf({slice.job, index, index + 1}).value_or(0);
            const double predicted = timed.predictions.front()->kernels[index].longest;
            const KernelType type = timed.schedule->kernels[index].type;
            if (measured >= Accuracy::leastSeconds && !std::isnan(predicted))
                (type >= KernelType::Read && type <= KernelType::Metadata ? accuracy.io : accuracy.computeAndMpi)
                    .push_back(std::abs(predicted / measured - 1));
        }
    }
    return accuracy;
}

} // namespace mpilens::schedule
