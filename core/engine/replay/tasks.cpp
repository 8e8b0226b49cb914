#include "core/engine/replay/tasks.h"

#include "core/engine/machine.h"
#include "core/engine/watchdog.h"
#include "core/result/error.h"

namespace mpilens::schedule
{

void runTask(const World& world, const EngineJob& job, const RecordSink& sink)
{
    const Settings settings = withDefaults(job.benchmark.options, job.given);
    const bool leads = world.rank() == 0;
    const double deadline = settings.seconds("deadline");
    const auto message = fmt::format("the {} launch was still going after {:.0f} s, and was ended. Raise --deadline, "
                                     "or ask for less work.",
                                     job.benchmark.name, deadline);
    setDeadline(deadline + (leads ? 0 : 2), leads ? '\n' + record::end(Ending::Failed, message) : "",
                "mpilens-engine: " + message + '\n');

    const Environment environment = surveyEnvironment(world, Clock::measure());
    const RecordSink leaderSink = [&](const std::string& lines) {
        if (leads)
            sink(lines);
    };
    const Task task{world, settings, leaderSink, [&] {
                        if (leads)
                            sink(record::start({.benchmark = job.benchmark.name,
                                                .options = settings,
                                                .command = job.command,
                                                .environment = environment}));
                    }};
    try {
        if (job.benchmark.name == "replay")
            replayWork(task);
        else
            calibrate(task);
        leaderSink(record::end(Ending::Complete));
    } catch (const InputError&) {
        throw;
    } catch (const std::exception& error) {
        // Only this rank knows, and the others are waiting for it.
        leaderSink(record::end(Ending::Failed, error.what()));
        fmt::print(stderr, "mpilens-engine: rank {}: {}\n", world.rank(), error.what());
        world.abort(1);
    }
}

} // namespace mpilens::schedule
