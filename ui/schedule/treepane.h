// The left half of the Schedule page: the filter, the metric, and the tree whose selection drives the views.
#pragma once

#include "ui/schedule/schedulestore.h"
#include "ui/schedule/treemodel.h"

#include <QWidget>

class QTreeView;

namespace mpilens::schedule
{

class TreePane : public QWidget
{
    Q_OBJECT

public:
    explicit TreePane(ScheduleStore& store);

private:
    void display();

    ScheduleStore& m_store;
    TreeModel* m_model;
    QTreeView* m_view;
    ScheduleViewState m_displayed;
};

} // namespace mpilens::schedule
