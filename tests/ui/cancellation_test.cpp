#include "core/base/cancellation.h"

#include "core/formats/open.h"
#include "core/view/explore/presentation.h"

#include <gtest/gtest.h>

namespace mpilens
{

TEST(Cancellation, EndsFitsAndComparisons)
{
    const std::vector runs = {openRun(MPILENS_SOURCE_DIR "/resources/examples/tcp.mpilens")};
    Workspace workspace;
    workspace.add(load(runs.front()));
    std::stop_source stop;
    currentStopToken = stop.get_token();
    EXPECT_EQ(present(workspace).shown.size(), 1);
    stop.request_stop();
    EXPECT_THROW(present(workspace), Cancelled);
    EXPECT_THROW(compareRuns(runs, runs), Cancelled);
    currentStopToken = {};
}

} // namespace mpilens
