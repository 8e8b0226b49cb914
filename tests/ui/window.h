// The real window on a real X server, with the user actions that the tests perform.
#pragma once

#include "tests/support/display.h"
#include "tests/support/processes.h"
#include "tests/support/program.h"
#include "ui/explore/curveplot.h"
#include "ui/explore/explorepage.h"
#include "ui/schedule/schedulepage.h"
#include "ui/window/application.h"
#include "ui/window/mainwindow.h"
#include "ui/window/workspacedocument.h"

#include <QTest>
#include <QtWidgets>

namespace mpilens::test
{

class Window
{
public:
    Window()
    {
        for (const char* name : {"XDG_DATA_HOME", "XDG_CONFIG_HOME"})
            qputenv(name, sandbox.variables().at(name).c_str());
        qputenv("PATH", MPILENS_BIN_DIR ":" + qgetenv("PATH"));
        application.emplace(Application::OnScreen);
        QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
        window.emplace().show();
        std::ignore = QTest::qWaitForWindowExposed(&*window);
    }

    template <typename Widget>
    Widget& find(const QString& name = {}, const QObject* within = nullptr)
    {
        auto* widget = (within != nullptr ? within : &*window)->findChild<Widget*>(name);
        if (widget == nullptr)
            throw std::runtime_error("no widget named " + name.toStdString());
        return *widget;
    }

    ExplorePage& page() { return window->explore(); }
    const Presentation& presentation() { return page().store().presentation(); }
    void click(const QString& name) { QTest::mouseClick(&find<QAbstractButton>(name), Qt::LeftButton); }
    void type(const QString& name, const QString& text) { find<QLineEdit>(name).setText(text); }

    void choose(const QString& name, const QString& item)
    {
        auto& box = find<QComboBox>(name);
        box.setCurrentIndex(box.findText(item));
        emit box.activated(box.currentIndex());
        emit box.textActivated(item);
        settle();
    }

    /// Triggers the menu item that begins with this text.
    void trigger(const QString& text)
    {
        for (QAction* action : window->findChildren<QAction*>()) {
            if (action->text().remove('&').startsWith(text) && action->isEnabled()) {
                action->trigger();
                settle();
                return;
            }
        }
        throw std::runtime_error("no enabled action " + text.toStdString());
    }

    /// Triggers a menu item, and gives its dialog this file name.
    void triggerWithFile(const QString& text, const std::string& path)
    {
        answerFileDialog(path);
        trigger(text);
    }

    /// Triggers a menu item, lets `fill` work on its dialog, presses this button, and gives the file name asked for.
    void triggerWithDialog(
        const QString& text, const QString& button, const std::string& path, const std::function<void()>& fill = [] {})
    {
        QTimer::singleShot(0, [&] {
            fill();
            answerFileDialog(path);
            click(button);
        });
        trigger(text);
    }

    void answerFileDialog(const std::string& path)
    {
        QTimer::singleShot(0, [this, path] {
            waitUntil([] { return qobject_cast<QFileDialog*>(QApplication::activeModalWidget()) != nullptr; });
            // A suggested file that exists is selected, and would override the name.
            find<QListView>("listView", QApplication::activeModalWidget()).clearSelection();
            find<QLineEdit>("fileNameEdit", QApplication::activeModalWidget()).setText(QString::fromStdString(path));
            qobject_cast<QDialog*>(QApplication::activeModalWidget())->accept();
        });
    }

    /// The question about unsaved changes; null if it is not being asked.
    QMessageBox* questionAboutChanges()
    {
        auto* box = qobject_cast<QMessageBox*>(QApplication::activeModalWidget());
        return box != nullptr && box->objectName() == "unsavedChanges" ? box : nullptr;
    }

    void answerAboutChanges(QMessageBox::StandardButton answer)
    {
        if (questionAboutChanges() == nullptr)
            throw std::runtime_error("nothing was asked about unsaved changes");
        questionAboutChanges()->button(answer)->click();
        settle();
    }

    void drop(const std::vector<std::string>& paths)
    {
        QList<QUrl> urls;
        for (const auto& path : paths)
            urls << QUrl::fromLocalFile(QString::fromStdString(path));
        QMimeData data;
        data.setUrls(urls);
        QDragEnterEvent enter({400, 300}, Qt::CopyAction, &data, Qt::LeftButton, {});
        QDropEvent dropped({400, 300}, Qt::CopyAction, &data, Qt::LeftButton, {});
        QApplication::sendEvent(&*window, &enter);
        QApplication::sendEvent(&*window, &dropped);
        settle();
    }

    /// Waits until nothing is being read or fitted, and the plot is painted.
    void settle()
    {
        QApplication::processEvents();
        waitUntil([&] {
            return !page().opener().busy() && !window->document().busy() && page().store().settled() &&
                   window->schedulePage().store().settled();
        });
        page().plot().repaint();
    }

    /// The measured points in the top panel.
    std::size_t pointsOnPlot()
    {
        std::size_t count = 0;
        if (!page().plot().figure().panels.empty())
            for (const Trace& trace : page().plot().figure().panels.front().traces)
                count += trace.owner >= 0 ? trace.points.size() : 0;
        return count;
    }

    Sandbox sandbox;
    Display display;
    std::optional<Application> application;
    std::optional<MainWindow> window;
};

} // namespace mpilens::test
