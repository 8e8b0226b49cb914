#include "core/base/cancellation.h"

#include "core/formats/open.h"
#include "core/schedule/breakdown/tree.h"
#include "core/schedule/read/reader.h"
#include "core/view/explore/presentation.h"
#include "tests/support/program.h"

#include <gtest/gtest.h>

namespace mpilens
{

TEST(Cancellation, EndsFitsAndComparisons)
{
    const std::vector runs = {openRun(MPILENS_SOURCE_DIR "/resources/examples/tcp.mpilens")};
    Workspace workspace;
    workspace.add(analyseRun(runs.front()));
    std::stop_source stop;
    currentStopToken = stop.get_token();
    EXPECT_EQ(present(workspace).shown.size(), 1);
    stop.request_stop();
    EXPECT_THROW(present(workspace), Cancelled);
    EXPECT_THROW(compareRuns(runs, runs), Cancelled);
    currentStopToken = {};
}

TEST(Cancellation, EndsTheReadingPredictionAndBreakdownOfASchedule)
{
    const std::string path = test::fixture("schedule/serial-and-wide.kschedule");
    const auto jobs = std::make_shared<const schedule::Schedule>(schedule::openSchedule(path));
    std::stop_source stop;
    stop.request_stop();
    currentStopToken = stop.get_token();
    EXPECT_THROW(schedule::openSchedule(path), Cancelled);
    EXPECT_THROW(schedule::predict(*jobs, {}), Cancelled);
    EXPECT_THROW(schedule::Tree({jobs}, schedule::selectJobs(*jobs), {}), Cancelled);
    currentStopToken = {};
}

} // namespace mpilens
