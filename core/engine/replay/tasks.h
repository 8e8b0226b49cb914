// The engine's two tasks for schedules: replaying kernels, and measuring what each kind of kernel costs.
#pragma once

#include "core/engine/engine.h"

#include <functional>

namespace mpilens::schedule
{

/// Collective, like runEngine.
void runTask(const World& world, const EngineJob& job, const RecordSink& sink);

/// What a task is given. All ranks may call `sink` and `announce`; only rank 0's count.
struct Task {
    const World& world;
    Settings settings;
    RecordSink sink;
    /// Writes the start record. To be called once nothing can be refused any more.
    std::function<void()> announce;
};

void replayWork(const Task& task);
void calibrate(const Task& task);

} // namespace mpilens::schedule
