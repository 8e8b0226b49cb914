// The queue of live runs, and what its observers are told.
#include "core/base/error.h"
#include "core/launch/runcontroller.h"
#include "tests/support/processes.h"

#include <QCoreApplication>
#include <QThread>
#include <gmock/gmock.h>

namespace mpilens
{

TEST(RunController, EachRunEndsWithOneFinalUpdateAndAnObserversErrorIsReported)
{
    int count = 0;
    const QCoreApplication application(count, nullptr);
    const Plan plan{"pingpong",
                    {{{"engine", {MPILENS_BIN_DIR "/mpilens-engine"}},
                      {"oversubscribe", {"true"}},
                      {"sizes", {"8"}},
                      {"rounds", {"3"}}}}};
    std::vector<std::string> events;
    const auto observer = [&](const std::string& name) -> RunObserver {
        const auto analyse = [&, name](const WorkResult& result, bool final) -> RunObserver::Update {
            EXPECT_NE(QThread::currentThread(), application.thread());
            if (!final)
                return nullptr;
            if (name == "second")
                throw RunError("second threw");
            const std::size_t samples = result.runs.at(0).series.at(0).points.at(0).samples.size();
            return [&, name, samples] { events.push_back(fmt::format("{} has {}", name, samples)); };
        };
        return {analyse, [&, name](const WorkResult&) { events.push_back(name + " starts"); }};
    };
    RunController controller;
    QObject::connect(&controller, &RunController::failed,
                     [&](const Failure& failure) { events.push_back(failure.message); });
    controller.add({.jobs = {{plan}}}, observer("first"));
    controller.add({.jobs = {{plan}}}, observer("second"));
    EXPECT_EQ(controller.waiting(), 1U);
    ASSERT_TRUE(test::waitUntil([&] { return !controller.running(); }));
    EXPECT_THAT(events, testing::ElementsAre("first starts", "first has 3", "second starts", "second threw"));
}

} // namespace mpilens
