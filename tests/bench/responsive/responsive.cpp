// Times the window's start, its frames and opening a large run, and the longest that the UI thread is blocked.
#include "core/result/records.h"
#include "tests/ui/window.h"
#include "ui/explore/tabs/detailtabs.h"
#include "ui/report/publish.h"

#include <fmt/format.h>

#include <filesystem>
#include <random>

using namespace mpilens;

namespace
{

constexpr int sizesInCurve = 60;

/// 60 sizes with a step at 4 KiB, and 3% noise.
std::string runText(int rounds, unsigned seed)
{
    std::mt19937 random(seed);
    std::lognormal_distribution<double> noise(0, 0.03);
    std::string text = record::start({.benchmark = "pingpong"}) +
                       record::series(0, {.name = "pingpong", .benchmark = "pingpong", .ranks = 2});
    for (int round = 0; round < rounds; ++round) {
        std::vector<SampleRecord> samples;
        for (int index = 0; index < sizesInCurve; ++index) {
            const double bytes = std::round(index + std::pow(1.3, index));
            samples.push_back({static_cast<Bytes>(bytes), 10,
                               (1 + 0.05 * seed) * noise(random) * ((bytes > 4096 ? 3e-6 : 1e-6) + bytes / 1e10)});
        }
        text += record::samples(0, round, samples);
    }
    return text + record::end(Ending::Complete);
}

std::string millionKernels()
{
    std::string frame = R"({"name":"cpu","flops":1000})";
    for (int kernel = 1; kernel < 100; ++kernel)
        frame += fmt::format(R"(,{{"name":"file-read","kb_read":{},"n_read":2,"mmap":false}})", kernel);
    std::string text = R"({"tag":"KRONOS-KSCHEDULE-MAGIC","version":3,"created":"2026-01-01T00:00:00Z","jobs":[)";
    for (int job = 0; job < 10'000; ++job)
        text += fmt::format(R"({}{{"metadata":{{"job_name":"j{}"}},"num_procs":2,"frames":[[{}]]}})",
                            job > 0 ? "," : "", job, frame);
    return text + "]}";
}

double millisecondsOf(const std::function<void()>& action)
{
    QElapsedTimer timer;
    timer.start();
    action();
    return static_cast<double>(timer.nsecsElapsed()) / 1e6;
}

/// Prints how long `action` takes, and the longest wait of a timer that is always due.
void watch(const std::string& what, const std::function<void()>& action)
{
    QElapsedTimer since;
    since.start();
    qint64 longest = 0;
    QTimer pulse;
    QObject::connect(&pulse, &QTimer::timeout, [&] { longest = std::max(longest, since.restart()); });
    pulse.start(1);
    const double total = millisecondsOf([&] {
        action();
        QTest::qWait(5);
    });
    fmt::print("{:<48} {:7.0f} ms, longest stall {:3} ms\n", what, total, longest);
}

/// Each frame has another zoom, so that all of the figure is laid out and painted again.
void timeFrames(test::Window& user, const std::string& what)
{
    std::vector<double> frames;
    frames.reserve(101);
    for (int frame = 0; frame < 101; ++frame) {
        user.page().plot().setZoom({Interval{1 + 0.01 * frame, 6e6 - 2e4 * frame}});
        frames.push_back(millisecondsOf([&] { user.page().plot().repaint(); }));
    }
    std::ranges::sort(frames);
    fmt::print("a frame of {:<37} {:7.1f} ms, 95th percentile {:.1f} ms, at {}x{}\n", what, frames[50], frames[95],
               user.page().plot().width(), user.page().plot().height());
}

void timeStart(const char* self)
{
    std::vector<double> starts;
    starts.reserve(9);
    for (int trial = 0; trial < 9; ++trial) {
        QProcess child;
        starts.push_back(millisecondsOf([&] {
            child.start(self, {"start"});
            child.waitForReadyRead();
        }));
        child.waitForFinished();
    }
    fmt::print("{:<48} {:7.0f} ms\n", "from exec to the painted window", median(starts));
}

void timeCurves(test::Window& user)
{
    std::vector<std::string> files;
    files.reserve(100);
    for (unsigned seed = 0; seed < 100; ++seed)
        files.push_back(user.sandbox.write(fmt::format("{}.mpilens", seed), runText(30, seed)));
    watch("open 5 runs", [&] { user.drop({files.begin(), files.begin() + 5}); });
    timeFrames(user, "5 curves with their fits");
    watch("open 95 more", [&] { user.drop({files.begin() + 5, files.end()}); });
    watch("plot all 100", [&] {
        user.page().store().edit([](Workspace& workspace) { workspace.showAll(); });
        user.settle();
    });
    timeFrames(user, "100 curves of 60 points");
    watch("compare 99 with a baseline", [&] { user.trigger("Use as Baseline"); });
    watch("write their report", [&] {
        bool done = false;
        writeReportLater(&*user.window, {.workspace = user.page().store().workspace()}, user.sandbox.path("r.pdf"),
                         [&](const std::string& /*problem*/) { done = true; });
        test::waitUntil([&] { return done; });
    });
    user.page().store().replace({});
    user.settle();
}

void timeLargeFiles(test::Window& user)
{
    const std::string large = user.sandbox.write("large.mpilens", runText(1'000'000 / sizesInCurve + 1, 1));
    user.settle();
    watch("open a run of a million samples", [&] { user.drop({large}); });
    watch("show each of its tabs", [&] {
        for (int tab = 0; tab <= DetailTabs::LogIndex; ++tab) {
            user.page().tabs().setCurrentIndex(tab);
            QTest::qWait(20);
        }
    });
    const std::string schedule = user.sandbox.write("large.kschedule", millionKernels());
    watch("open a schedule of a million kernels",
          [&] { user.drop({schedule, test::fixture("schedule/profile-v1.json")}); });
    watch("show each of its views, and filter it", [&] {
        auto& views = user.find<QTabBar>("scheduleViews");
        for (int view = views.count() - 1; view >= 0; --view) {
            views.setCurrentIndex(view);
            user.settle();
        }
        user.choose("scheduleMetric", "kb_read");
        user.type("scheduleFilter", "j1");
        user.settle();
    });
}

/// Prints the CPU seconds that it takes to show ratios to the first curve, with the Compare tab open. Then prints the
/// seconds that it takes to close the window while they are worked out again.
void timeRatios(test::Window& user, const std::string& folder)
{
    Store& store = user.page().store();
    user.drop({folder});
    store.edit([](Workspace& workspace) { workspace.showAll(); });
    user.settle();
    const auto useBaseline = [](Workspace& workspace) { workspace.baseline = workspace.shownKeys().front(); };
    const std::clock_t start = std::clock();
    user.page().tabs().setCurrentIndex(DetailTabs::CompareIndex);
    store.edit(useBaseline);
    user.settle();
    const double cpuSeconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
    store.edit(useBaseline);
    QTest::qWait(20);
    const double closing = millisecondsOf([&] {
        user.window.reset();
        user.application.reset();
    });
    fmt::print("{:.3f} {:.3f}\n", cpuSeconds, closing / 1000);
}

} // namespace

int main(int argc, char** argv) // NOLINT(bugprone-exception-escape): a failure should end the benchmark loudly
{
    if (argc == 2) {
        const Application application(Application::OnScreen);
        MainWindow window;
        window.show();
        std::ignore = QTest::qWaitForWindowExposed(&window);
        window.repaint();
        fmt::print("up\n");
        return std::fflush(stdout);
    }
    test::Window user;
    if (argc == 3) { // ratios FOLDER
        timeRatios(user, argv[2]);
        return 0;
    }
    timeStart(argv[0]);
    timeCurves(user);
    watch("a live ping-pong", [&] {
        user.click("run");
        test::waitUntil([&] { return !user.page().queue().running(); });
    });
    timeLargeFiles(user);
}
