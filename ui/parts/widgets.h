// Makes layouts, buttons and lists the way that every page needs them.
#pragma once

#include <QListWidget>
#include <QPushButton>

namespace mpilens
{

/// A spacing of -1 is the style's own.
template <typename Layout>
Layout* newLayout(QWidget* parent, const QMargins& margins, int spacing = -1)
{
    auto* layout = new Layout(parent);
    layout->setContentsMargins(margins);
    layout->setSpacing(spacing);
    return layout;
}

/// Tests find a widget by `objectName`, and screen readers say `accessibleName`.
inline void nameWidget(QWidget* widget, const QString& objectName, const QString& accessibleName,
                       const QString& tip = {})
{
    widget->setObjectName(objectName);
    widget->setAccessibleName(accessibleName);
    if (!tip.isEmpty())
        widget->setToolTip(tip);
}

/// `role` picks a style, such as "primary". See theme.cpp.
inline QPushButton* newButton(const QString& objectName, const QString& caption, const QString& tip = {},
                              const char* role = nullptr)
{
    auto* button = new QPushButton(caption);
    nameWidget(button, objectName, {}, tip);
    button->setProperty("role", role);
    return button;
}

/// A narrow list from which to pick one size.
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
