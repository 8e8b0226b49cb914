// Keeps windows and dialogs within the screen.
#pragma once

#include <QWidget>

namespace mpilens
{

/// Shrinks and moves a window so that all of it is on its screen.
void fitToScreen(QWidget& window);

/// From now on, every window and dialog is fitted when it is shown, when it grows by itself, and when its screen
/// changes.
void keepWindowsOnScreen();

/// Shows `content` at its own size, with scroll bars only if there is less room than its minimum size.
QWidget* scrolledIfNeeded(QWidget* content);

} // namespace mpilens
