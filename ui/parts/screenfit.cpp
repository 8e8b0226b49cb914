#include "ui/parts/screenfit.h"

#include "ui/parts/widgets.h"

#include <QApplication>
#include <QColorDialog>
#include <QFileDialog>
#include <QInputDialog>
#include <QMessageBox>
#include <QScreen>
#include <QScrollArea>
#include <QTimer>
#include <QWindow>

#include <algorithm>

namespace mpilens
{
namespace
{

/// The part of the screen that the window's contents can take.
QRect roomFor(const QWidget& window)
{
    // The window manager gives the frame's size only after the window is shown.
    constexpr QMargins usualFrame(2, 30, 2, 6);
    const QMargins frame = window.windowHandle() != nullptr ? window.windowHandle()->frameMargins() : QMargins();
    return window.screen()->availableGeometry().marginsRemoved(frame.isNull() ? usualFrame : frame);
}

/// Qt's standard dialogs work on their own layouts, which must stay in place.
bool isOwnDialog(const QWidget* window)
{
    return qobject_cast<const QDialog*>(window) != nullptr && qobject_cast<const QMessageBox*>(window) == nullptr &&
           qobject_cast<const QFileDialog*>(window) == nullptr &&
           qobject_cast<const QInputDialog*>(window) == nullptr && qobject_cast<const QColorDialog*>(window) == nullptr;
}

void addScrollBars(QWidget& dialog)
{
    QWidget* focused = dialog.focusWidget();
    auto* content = new QWidget;
    content->setLayout(dialog.layout());
    QWidget* scrolled = scrolledIfNeeded(content);
    dialog.setMinimumSize(0, 0);
    newColumn(&dialog, {scrolled}, {});
    scrolled->show();
    if (focused != nullptr)
        focused->setFocus();
}

bool isFitted(const QWidget& widget)
{
    return widget.windowType() == Qt::Window || widget.windowType() == Qt::Dialog;
}

class ScreenGuard : public QObject
{
public:
    using QObject::QObject;

    bool eventFilter(QObject* watched, QEvent* event) override
    {
        const bool shown = event->type() == QEvent::Show;
        if ((!shown && event->type() != QEvent::Resize) || event->spontaneous() || !watched->isWidgetType())
            return false;
        auto* widget = static_cast<QWidget*>(watched);
        if (!isFitted(*widget))
            return false;
        if (shown)
            fitToScreen(*widget);
        else if (widget->isVisible() && isOwnDialog(widget))
            QTimer::singleShot(0, widget, [widget] { fitToScreen(*widget); });
        return false;
    }
};

void fitAllWindows()
{
    for (QWidget* window : QApplication::topLevelWidgets())
        if (window->isVisible() && isFitted(*window))
            fitToScreen(*window);
}

} // namespace

void fitToScreen(QWidget& window)
{
    const Qt::WindowStates state = window.windowState();
    if (window.isVisible() && state.testAnyFlags(Qt::WindowMaximized | Qt::WindowFullScreen))
        return;
    const QRect room = roomFor(window);
    if (window.minimumSize().boundedTo(room.size()) != window.minimumSize() && window.layout() != nullptr &&
        isOwnDialog(&window))
        addScrollBars(window);
    QRect fitted(window.geometry().topLeft(), window.size().boundedTo(room.size()));
    fitted.moveTo(std::clamp(fitted.x(), room.left(), room.right() + 1 - fitted.width()),
                  std::clamp(fitted.y(), room.top(), room.bottom() + 1 - fitted.height()));
    if (fitted == window.geometry())
        return;
    // A new window that has no position yet is placed by Qt or by the window manager.
    if (window.testAttribute(Qt::WA_Moved) || window.testAttribute(Qt::WA_Mapped))
        window.setGeometry(fitted);
    else if (fitted.size() != window.size())
        window.resize(fitted.size());
    window.setWindowState(state);
}

void keepWindowsOnScreen()
{
    auto* guard = new ScreenGuard(qApp);
    qApp->installEventFilter(guard);
    const auto watch = [guard](QScreen* screen) {
        QObject::connect(screen, &QScreen::availableGeometryChanged, guard, fitAllWindows, Qt::QueuedConnection);
    };
    std::ranges::for_each(QApplication::screens(), watch);
    QObject::connect(qApp, &QApplication::screenAdded, guard, watch);
    QObject::connect(qApp, &QApplication::screenRemoved, guard, fitAllWindows, Qt::QueuedConnection);
}

QWidget* scrolledIfNeeded(QWidget* content)
{
    auto* area = new QScrollArea;
    area->setFrameShape(QFrame::NoFrame);
    area->setFocusPolicy(Qt::NoFocus);
    area->setWidgetResizable(true);
    // A layout with wrapped labels would be given its preferred height. A splitter passes on only the minimum.
    area->setWidget(addPanes(new QSplitter, {content}, {1}));
    return area;
}

} // namespace mpilens
