// The time from a click on Run until all 24 default sizes are painted, beside mpirun starting and ending the engine
// with nothing to measure.
#include "tests/ui/window.h"

#include <fmt/format.h>

using namespace mpilens;

int main() // NOLINT(bugprone-exception-escape): a failure should end the benchmark loudly
{
    test::Window user;
    std::vector<double> clicks;
    std::vector<double> launches;
    for (int trial = 0; trial < 9; ++trial) {
        QElapsedTimer timer;
        timer.start();
        user.click("run");
        test::waitUntil([&] { return user.pointsOnPlot() >= 24; });
        user.page().plot().repaint();
        clicks.push_back(static_cast<double>(timer.elapsed()) / 1e3);
        user.click("stop");
        test::waitUntil([&] { return !user.page().queue().running(); });
        user.trigger("Remove");

        timer.start();
        user.sandbox.run({"mpirun", "--allow-run-as-root", "-np", "2", "mpilens-engine", "barrier", "--rounds", "1"});
        launches.push_back(static_cast<double>(timer.elapsed()) / 1e3);
    }
    fmt::print("click to whole curve: median {:.2f} s, worst {:.2f} s; an empty launch: median {:.2f} s\n",
               median(clicks), std::ranges::max(clicks), median(launches));
}
