// Times opening a map of 1024 nodes in the window, and drawing it. Needs a display. It leaves the map in the named
// file.
#include "core/formats/writefile.h"
#include "tests/cluster/syntheticpairs.h"
#include "ui/explore/explorepage.h"
#include "ui/plot/heatmap/heatmapview.h"
#include "ui/window/application.h"
#include "ui/window/mainwindow.h"

#include <QApplication>
#include <QElapsedTimer>

int main(int argc, char** argv) // NOLINT(bugprone-exception-escape): ending is all that could be done
{
    using namespace mpilens;
    if (argc != 2) {
        fmt::print(stderr, "usage: bench_heatmap SCRATCH-FILE\n");
        return 2;
    }
    writeFile(argv[1], test::syntheticPairs(1024, [](int from, int to) {
                  if (from == 700 || to == 700)
                      return 3;
                  return from == 100 && to == 400 ? 2 : 1;
              }));
    QElapsedTimer timer;
    timer.start();
    const Application application(Application::OnScreen);
    MainWindow window;
    window.show();
    window.explore().opener().open({argv[1]});
    auto* view = window.findChild<HeatMapView*>();
    while (view->map() == nullptr)
        QApplication::processEvents(QEventLoop::WaitForMoreEvents);
    view->repaint();
    fmt::print("from start to the first picture: {} ms\n", timer.restart());
    constexpr int frames = 100;
    for (int frame = 0; frame < frames; ++frame)
        view->repaint();
    fmt::print("a frame of the whole map: {:.1f} ms\n", static_cast<double>(timer.elapsed()) / frames);
}
