// Notices changes that another program, such as 'mpilens host add', makes to the saved hosts.
#pragma once

#include <QWidget>

#include <functional>

namespace mpilens
{

struct SavedHost;

bool sameHost(const SavedHost& one, const SavedHost& other);

/// Calls `refresh` whenever `widget` is shown, and once a second while it is visible.
void refreshWhileVisible(QWidget* widget, std::function<void()> refresh);

} // namespace mpilens
