#include "core/launch/backgroundtask.h"

#include "core/base/cancellation.h"
#include "core/base/error.h"
#include "tests/support/processes.h"

#include <QCoreApplication>
#include <QThread>

#include <gmock/gmock.h>

#include <atomic>
#include <semaphore>

namespace mpilens
{
namespace
{

class Background : public testing::Test
{
protected:
    /// Ends only by being cancelled.
    int endlessWork()
    {
        try {
            for (;; QThread::msleep(1))
                throwIfCancelled();
        } catch (const Cancelled&) {
            ++cancellations;
            throw;
        }
    }

    int argumentCount = 0;
    QCoreApplication application{argumentCount, nullptr};
    std::atomic<int> cancellations = 0;
    std::vector<std::string> delivered;
    const std::function<void(int)> done = [this](int result) { delivered.push_back(std::to_string(result)); };
    const BackgroundTask::Failed failed = [this](const std::string& message) { delivered.push_back(message); };
    QObject owner;
};

} // namespace

TEST_F(Background, WorkRunsOnAnotherThreadAndItsResultArrivesOnTheOwners)
{
    inBackground(
        &owner, [] { return QThread::currentThread(); },
        [&](const QThread* worker) {
            EXPECT_NE(worker, owner.thread());
            EXPECT_EQ(QThread::currentThread(), owner.thread());
            done(1);
        },
        failed);
    ASSERT_TRUE(test::waitUntil([&] { return !delivered.empty(); }));
    EXPECT_THAT(delivered, testing::ElementsAre("1"));
}

TEST_F(Background, WhateverIsThrownArrivesAsAMessage)
{
    inBackground(&owner, []() -> int { throw InputError("a.txt is empty."); }, done, failed);
    inBackground(&owner, []() -> int { throw std::bad_alloc(); }, done, failed);
    inBackground(&owner, []() -> int { throw 1; }, done, failed);
    ASSERT_TRUE(test::waitUntil([&] { return delivered.size() == 3; }));
    EXPECT_THAT(delivered, testing::UnorderedElementsAre("a.txt is empty.", "std::bad_alloc",
                                                         testing::HasSubstr("unknown error")));
}

TEST_F(Background, ACancelledTaskStopsAndDeliversNothing)
{
    bool ended = false;
    auto* task = new BackgroundTask(&owner, BackgroundTask::chain([&] { return endlessWork(); }, done), failed,
                                    [&] { ended = true; });
    task->cancel();
    ASSERT_TRUE(test::waitUntil([&] { return ended; }));
    EXPECT_EQ(cancellations, 1);
    EXPECT_THAT(delivered, testing::IsEmpty());
}

TEST_F(Background, DeletingTheOwnerStopsTheWork)
{
    {
        QObject dialog;
        inBackground(&dialog, [&] { return endlessWork(); }, done, failed);
    }
    EXPECT_EQ(cancellations, 1);
    QCoreApplication::processEvents();
    EXPECT_THAT(delivered, testing::IsEmpty());
}

TEST_F(Background, ANewRequestCancelsTheRunningOneAndReplacesTheWaitingOne)
{
    LatestOnlyJob job;
    job.ask([&] { return endlessWork(); }, done, failed);
    job.ask([] { return 2; }, done, failed);
    job.ask([] { return 3; }, done, failed);
    ASSERT_TRUE(test::waitUntil([&] { return !job.busy(); }));
    EXPECT_EQ(cancellations, 1);
    EXPECT_THAT(delivered, testing::ElementsAre("3"));
}

TEST_F(Background, TwoRequestsInARowAreNeverCancelled)
{
    std::binary_semaphore started(0);
    std::binary_semaphore proceed(0);
    LatestOnlyJob job;
    job.ask([&] { return endlessWork(); }, done, failed);
    job.ask(
        [&] {
            started.release();
            proceed.acquire();
            throwIfCancelled();
            return 2;
        },
        done, failed);
    EXPECT_TRUE(test::waitUntil([&] { return started.try_acquire(); }));
    job.ask([] { return 3; }, done, failed);
    proceed.release();
    ASSERT_TRUE(test::waitUntil([&] { return !job.busy(); }));
    EXPECT_THAT(delivered, testing::ElementsAre("2", "3"));
}

TEST_F(Background, AJobGoesOnAfterAFailure)
{
    LatestOnlyJob job;
    job.ask([]() -> int { throw RunError("no disk."); }, done, failed);
    ASSERT_TRUE(test::waitUntil([&] { return !job.busy(); }));
    job.ask([] { return 2; }, done, failed);
    ASSERT_TRUE(test::waitUntil([&] { return !job.busy(); }));
    EXPECT_THAT(delivered, testing::ElementsAre("no disk.", "2"));
}

} // namespace mpilens
