// Makes the tabs under the plot, each in a file of its own.
#pragma once

#include "ui/explore/store.h"

#include <QWidget>

namespace mpilens
{

struct DetailTab {
    QWidget* widget = nullptr;
    /// Called with each new presentation while the tab is in view. Its rows then match store.presentation().
    std::function<void(const Presentation&)> display;
    /// For the tab's title: how many things it lists. Empty if the tab does not count them.
    std::function<std::size_t(const Presentation&)> count = nullptr;
};

/// The current series' fit: its parameters, pieces, breaks and warnings.
DetailTab fitTab();
/// The findings of the current series and its run, by kind. Selecting one explains it, and highlights its sizes.
/// `refresh` is called when the user changes which series count, and must display the tab again.
DetailTab findingsTab(Store& store, const std::function<void()>& refresh);
/// The verdicts against the baseline, with what differs in the environments beside them.
DetailTab compareTab(Store& store);
/// The current redistribution's kernels as box plots at one size, beside who owns what before and after.
DetailTab kernelsTab(const Store& store);
/// Grid's summary of the current I/O run: rates against L with their deviation, and the two tables.
DetailTab ioTab();
/// When each rank entered and left a typical call of the current collective, at one size.
DetailTab arrivalsTab(const Store& store);
/// All open curves that are comparable with the current one, slowest first. Choosing a row plots it beside the most
/// typical.
DetailTab rankingTab(Store& store);

} // namespace mpilens
