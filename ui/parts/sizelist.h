// A narrow list from which to pick one size.
#pragma once

#include <QListWidget>

namespace mpilens
{

inline QListWidget* newSizeList()
{
    auto* list = new QListWidget;
    list->setAccessibleName("Size");
    list->setFrameShape(QFrame::NoFrame);
    list->setFixedWidth(list->fontMetrics().horizontalAdvance("88888888 KiB") + 12);
    list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    return list;
}

} // namespace mpilens
