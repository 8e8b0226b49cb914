#include "core/view/workspace/kepttimes.h"

#include "core/base/crc32.h"
#include "core/base/error.h"

namespace mpilens
{

std::string fingerprintOf(const schedule::Schedule& schedule)
{
    std::uint32_t sum = 0;
    const auto add = [&](auto... numbers) {
        for (const double number : {static_cast<double>(numbers)...})
            sum = crc32Of({reinterpret_cast<const char*>(&number), sizeof number}, sum);
    };
    for (const schedule::Kernel& kernel : schedule.kernels)
        add(kernel.type, kernel.mapped, kernel.invalidates, kernel.amount, kernel.count, kernel.pairwiseKib,
            kernel.pairwiseCount, kernel.files);
    for (const schedule::Job& job : schedule.jobs)
        add(schedule.bodies[job.body].ranks, schedule.bodies[job.body].begin, schedule.bodies[job.body].end);
    return fmt::format("{:08x}", sum);
}

void keepTimes(SavedSchedule& saved, const schedule::Measured& measured)
{
    saved.measuredWarnings = measured.warnings;
    for (const auto& [job, kernels] : measured.jobs)
        saved.measured.push_back({job, kernels.begin, transformed(kernels.times, &schedule::KernelTime::longest),
                                  transformed(kernels.times, &schedule::KernelTime::finish)});
}

schedule::Measured keptTimes(const SavedSchedule& saved, const schedule::Schedule& schedule, const std::string& source)
{
    schedule::Measured measured{.warnings = saved.measuredWarnings};
    for (const SavedTimes& times : saved.measured) {
        const schedule::Body* body = times.job < schedule.jobs.size() ? &schedule.bodyOf(times.job) : nullptr;
        if (body == nullptr || times.longest.size() != times.finish.size() || times.begin < body->begin ||
            times.begin + times.longest.size() > body->end)
            throw InputError("{}: $.schedule.measured[{}] does not fit the schedule. Remove it, or replay again.",
                             source, &times - saved.measured.data());
        schedule::MeasuredJob job{times.begin};
        for (std::size_t kernel = 0; kernel < times.longest.size(); ++kernel)
            job.times.push_back({times.longest[kernel], times.finish[kernel]});
        measured.jobs[times.job] = std::move(job);
    }
    return measured;
}

} // namespace mpilens
