#include "core/engine/sampling/longbatch.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace mpilens
{

std::pair<BatchRequest, BatchTime> measureInParts(Backend& backend, const BatchRequest& whole, double partSeconds,
                                                  double endTime)
{
    double operationSeconds = whole.expectedSeconds / (whole.repetitions + whole.warmUps);
    BatchTime total{.batchSeconds = 0};
    // Returns the number of operations made, which is at most `wanted`, and 0 if there is no time for one.
    const auto makePart = [&](int wanted, double until, bool required, BatchTime& timing) {
        const double fitting =
            std::min(std::max(partSeconds, operationSeconds), until - backend.now()) / operationSeconds;
        BatchRequest part = whole;
        part.repetitions = static_cast<int>(std::clamp<double>(fitting, required ? 1 : 0, wanted));
        if (part.repetitions == 0)
            return 0;
        // The check between two parts disturbs the caches, which matters only to a short operation.
        part.warmUps = whole.warmUps > 0 && part.repetitions >= 8 ? 1 : 0;
        part.expectedSeconds = (part.repetitions + part.warmUps) * operationSeconds;
        timing = backend.request({&part, 1}).front();
        total.visitSeconds += timing.visitSeconds;
        operationSeconds = std::max(timing.visitSeconds, 1e-9) / (part.repetitions + part.warmUps);
        return part.repetitions;
    };

    BatchRequest done = whole;
    BatchTime timing;
    done.warmUps = 0;
    const double warmUntil =
        std::max(std::midpoint(backend.now(), endTime), endTime - whole.repetitions * operationSeconds);
    for (int made = 1; made > 0 && done.warmUps < whole.warmUps; done.warmUps += made)
        made = makePart(whole.warmUps - done.warmUps, warmUntil, false, timing);

    done.repetitions = 0;
    int counted = 0;
    while (done.repetitions < whole.repetitions) {
        const int made = makePart(whole.repetitions - done.repetitions, endTime, done.repetitions == 0, timing);
        if (made == 0)
            break;
        done.repetitions += made;
        total.batchSeconds += timing.batchSeconds;
        if (timing.isVoid())
            continue;
        counted += made;
        const double weight = static_cast<double>(made) / counted;
        total.seconds = std::lerp(total.isVoid() ? 0 : total.seconds, timing.seconds, weight);
        total.columns.resize(timing.columns.size());
        for (std::size_t column = 0; column < total.columns.size(); ++column)
            total.columns[column] = std::lerp(total.columns[column], timing.columns[column], weight);
    }
    return {done, total};
}

} // namespace mpilens
