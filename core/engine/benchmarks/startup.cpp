// init: reports how long MPI_Init took, which gives one sample in each launch.
#include "core/engine/selfpaced.h"

namespace mpilens
{

void runStartUp(SelfPaced& run)
{
    const World& world = run.world();
    const double slowest = world.maxima({world.startUpSeconds()}).front();
    const double mean = world.sums({world.startUpSeconds()}).front() / world.size();
    run.start();
    const int series = run.declare(seriesOf(benchmarkNamed("init"), world.size()));
    const SampleRecord measured{0, 1, slowest, {{"rank_mean_s", mean}}};
    run.write(record::samples(series, -1, {&measured, 1}));
    run.end(Ending::Complete);
}

} // namespace mpilens
