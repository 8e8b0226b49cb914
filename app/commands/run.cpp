#include "app/commands/run.h"

#include "app/commands/measuring.h"
#include "app/commands/show.h"

namespace mpilens
{

Command runCommand()
{
    const std::vector<Option> own = {{.name = "output",
                                      .help = "The run's file. Default: a new one in the user's data directory.",
                                      .letter = 'o',
                                      .placeholder = "FILE"}};
    return makeMeasuringCommand("run", "Launch a benchmark and save its results", own,
                                [](const Plan& plan, const Settings& settings) {
                                    const Measurement measurement = measure({{plan, settings.text("output")}});
                                    const Run& run = measurement.runs.front();
                                    if (!run.series.empty())
                                        fmt::print("{}", showText(run));
                                    measurement.requireComplete();
                                    return Done;
                                });
}

} // namespace mpilens
