// Widgets that are made later join the end of the window's tab order, unless they are moved.
#pragma once

#include <QWidget>

#include <utility>

namespace mpilens::learn
{

/// Moves the widgets of `group` behind `previous`, and returns the last of them.
inline QWidget* tabAfter(QWidget* previous, QWidget* group)
{
    QWidgetList stops;
    for (QWidget* next = group->nextInFocusChain(); next != group; next = next->nextInFocusChain())
        if (group->isAncestorOf(next) && (next->focusPolicy() & Qt::TabFocus) != 0 && next->focusProxy() == nullptr)
            stops << next;
    // QWidget::setTabOrder() ignores a widget that takes no focus.
    while (previous->focusPolicy() == Qt::NoFocus && previous->previousInFocusChain() != group)
        previous = previous->previousInFocusChain();
    for (QWidget* stop : stops)
        QWidget::setTabOrder(std::exchange(previous, stop), stop);
    return previous;
}

} // namespace mpilens::learn
